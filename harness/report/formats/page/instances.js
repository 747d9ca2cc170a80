const instancesView = (changes) => ({ at: "instances", find: "", sort: "", page: "", status: "", problem: "", cause: "", open: "", ...changes });

// A problem's ranking, with the winner's row open. The parameters' panel follows.
const contestView = (contest) =>
  instancesView({ problem: contest.id, open: contest.winner && rowId(contest.winner), ...(contest.winner?.ms && { measure: contest.id }) });

function figureKind(row) {
  if (row.ms === undefined) return null;
  return row.low ? (row.tied && row.contest.ties > 0 ? "final, tied" : "final") : "screening";
}

const numberColumn = (key, title, value, text = String, descending = true) =>
  ({ key, title, kind: "number", value, descending, lines: (row) => [["", (value(row) ?? null) !== null && text(value(row))]] });

const instanceColumns = [
  { key: "name", title: "Instance", always: true, kind: "instance", value: (row) => row.instance.name,
    lines: (row) => [["name", row.instance.name], ["faint small", row.instance.baseline && "baseline"], ["warn small", row.whyUnranked]],
    // For the keyboard: its click reaches the row.
    firstLine: (row, text) => html("button", { class: "plain", "aria-expanded": false }, text) },
  { key: "problem", title: "Problem", kind: "problem", value: (row) => row.contest?.index,
    lines: (row) => [["small", row.contest?.key], ["faint small", row.contest?.group]] },
  { key: "status", title: "Status", value: (row) => row.outcome, lines: (row) => [[outcomeKind(row.outcome), row.outcome]] },
  numberColumn("rank", "Rank", (row) => row.rank || null, String, false),
  { key: "ratio", title: "Ratio", kind: "number", value: (row) => row.ratio, lines: (row) => [[row.verdict, row.ratio && ratioText(row.ratio)]] },
  numberColumn("ms", "ms", (row) => row.ms, figureText, false),
  numberColumn("tflops", "TFLOP/s", (row) => row.tflops, figureText),
  { key: "figure", title: "Figure", kind: "unbroken", value: figureKind, lines: (row) => [["", figureKind(row)]] },
  numberColumn("registers", "Registers", (row) => row.instance.registers),
  numberColumn("spills", "Spills", (row) => row.instance.spills),
  numberColumn("scratch", "Scratch bytes", (row) => row.instance.scratch),
  numberColumn("compile", "Compile seconds", (row) => row.instance.seconds, (value) => value.toFixed(2)),
];

function rowDetails(report, row, span) {
  const name = row.instance.name;
  const command = row.command.replace("\n", () => name) ||
    `cmake --build . --target ${name} && ctest --output-on-failure -R '^${name.replace(/[.+]/g, "\\$&")}$'`;
  const part = (title, text) => text && [html("span", { class: "faint small" }, title), html("pre", { class: "message" }, breakable(text))];
  return html("tr", { class: "details" }, html("td", { colspan: span }, html("div", {},
    part("Reason", row.reason),
    part("95% interval of the median, ms", row.low && `${row.low} to ${row.high}`),
    part("Type string", row.instance.typeString),
    part("Parameters", parametersText(report, row.instance)),
    part("To reproduce, in the build tree", command))));
}

function instancesSection(report) {
  const outcomes = new Set(report.counts.map(([outcome]) => outcome));
  for (const row of report.rows) outcomes.add(row.outcome);
  const status = choice("status", "Status", [["", "Every status"], ...[...outcomes].map((outcome) => [outcome, outcome])], { page: "" });
  const problem = choice("problem", "Problem",
    [["", "Every problem"], ...report.contests.map((contest) => [contest.id, `${contest.group}, ${contest.key}`])], { page: "" });
  const chosenCause = () => report.causes[Number(view.get("cause")) - 1];
  const causeButton = html("button", { onclick: () => view.set({ cause: "", page: "" }) });
  view.watch(["cause"], () => {
    causeButton.hidden = !chosenCause();
    causeButton.textContent = `Only one cause of ${chosenCause()?.status} ✕`;
  });

  let drawn = [];
  let details = null;
  function showDetails() {
    const open = view.get("open");
    details?.remove();
    for (const [row, node] of drawn) {
      node.querySelector("button").setAttribute("aria-expanded", rowId(row) === open);
      if (rowId(row) === open) node.after((details = rowDetails(report, row, node.cells.length)));
    }
  }

  const table = dataTable({
    prefix: "", label: "Filter", hint: "Filter: 4096, hung, tile_m=128", rows: report.rows, columns: instanceColumns,
    firstSort: "rank", filterKeys: ["status", "problem", "cause"], controls: [status, problem, causeButton],
    filter() {
      const [outcome, contest, cause] = [status.value, report.contests[problem.selectedIndex - 1], chosenCause()];
      return (row) => (!outcome || row.outcome === outcome) && (!contest || row.contest === contest) && (!cause || row.cause === cause);
    },
    unseenTexts: (row) => [row.reason, parametersText(report, row.instance), row.instance.shapes],
    rowAttributes: (row) => ({ class: "opens", onclick: () => view.set({ open: view.get("open") === rowId(row) ? "" : rowId(row) }) }),
    onDraw(rows, nodes) {
      drawn = rows.map((row, index) => [row, nodes[index]]);
      showDetails();
    },
  });
  view.watch(["open"], showDetails);
  return section("instances", "Every instance",
    "Choose a heading to sort, and a row for its error, parameters and command. Only finalists have a ratio to the baseline.", table);
}

