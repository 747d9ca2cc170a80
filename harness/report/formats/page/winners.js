const winnersView = (changes) => ({ at: "winners", group: "", "winners.find": "", "winners.page": "", ...changes });

// A loss grows to the left of parity and a gain to the right, on a logarithmic scale that ends at `reach` and its inverse.
function ratioBar({ ratio, verdict }, reach) {
  const width = 50 * Math.min(Math.abs(Math.log(ratio) / Math.log(reach)), 1);
  return html("span", { class: "parity" }, html("span", { class: `fill ${verdict}`, style: `left:${ratio < 1 ? 50 - width : 50}%;width:${width}%` }));
}

function winnerColumns(report) {
  const ratios = report.contests.filter((contest) => contest.rivals.length).map((contest) => contest.rivals[0].ratio);
  const reach = Math.min(4, Math.max(1.25, largest(ratios), 1 / smallest(ratios)));
  const verdictLine = (rival) => `${ratioText(rival.ratio)} ${rival.verdict}`;
  return [
    { key: "problem", title: "Problem", always: true, kind: "problem", value: (contest) => contest.index,
      lines: (contest) => [["", contest.key || "(no sizes)"], ["faint small", contest.group]],
      firstLine: (contest, text) => html("a", linkTo(contestView(contest)), text) },
    { key: "ratio", title: "Ratio", always: report.contests.some((contest) => contest.winner?.ms !== undefined), kind: "ratio",
      value: (contest) => contest.rivals[0]?.ratio,
      lines: ({ winner, rivals: [first, fastest], whyNoRatio }) => (first
        ? [[`verdict ${first.verdict}`, verdictLine(first)], [`small ${fastest?.verdict}`, fastest && `${verdictLine(fastest)} against the fastest`]]
        : [["faint small message", winner && `No ratio: ${whyNoRatio}`]]),
      firstLine: ({ rivals: [first] }, text) => (first ? [html("strong", {}, text), ratioBar(first, reach)] : text) },
    { key: "winner", title: "Winner", always: true, value: (contest) => contest.winner?.instance.name,
      lines: ({ winner, telling, ties, warnings, whyNoRatio }) => [
        ["inline", winner ? telling : `None: ${whyNoRatio}`], ["inline unbroken small faint", ties > 0 && `tied with ${countText(ties)} more`],
        [telling ? "name faint" : "name", winner?.instance.name], ["small warn", warnings.join("; ")]] },
    { key: "ms", title: "ms", kind: "number", value: (contest) => contest.winner?.ms,
      lines: ({ winner }) => (winner?.ms === undefined ? [] : [
        ["", figureText(winner.ms)], winner.low ? ["faint small wide-only", `${figureText(winner.low)} to ${figureText(winner.high)}`] : ["faint small", "screening"]]) },
    { key: "baseline", title: "Baseline ms", kind: "number wide-only", value: (contest) => contest.rivals[0]?.ms,
      lines: ({ rivals: [first, fastest] }) => [["", figureText(first?.ms)], ["faint small", fastest && `fastest ${figureText(fastest.ms)}`]] },
    { key: "tflops", title: "TFLOP/s", kind: "number wide-only", descending: true, value: (contest) => contest.winner?.tflops || null,
      lines: ({ winner }) => [["", figureText(winner?.tflops || null)]] },
  ];
}

function winnersSection(report) {
  if (!report.contests.some((contest) => contest.winner)) return null;
  const groups = choice("group", "Group", [["", "Every group"], ...report.groups.map(({ name }) => [name, name])], { "winners.page": "" });
  const lead = report.contests.some((contest) => contest.winner?.ms !== undefined)
    ? "The fastest verified instance of each problem, by the parameters that tell it from the rest. Final times are medians of interleaved rounds, with 95% intervals."
    : "Nothing was timed: each is the first kernel by name that passed.";
  return section("winners", "Winners", lead, dataTable({
    prefix: "winners.", label: "Filter the winners", hint: "Filter: 4096, slower, tied", rows: report.contests, columns: winnerColumns(report),
    filterKeys: ["group"], filter: () => (contest) => !groups.value || contest.group === groups.value, controls: report.groups.length > 1 && groups,
    unseenTexts: ({ winner, rivals }) => [...(winner ? [parametersText(report, winner.instance), winner.instance.shapes] : []), ...rivals.map((rival) => rival.name)],
  }));
}

