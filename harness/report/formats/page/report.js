// Turns the columns that page_data.cpp writes into objects.
function readReport() {
  const report = JSON.parse(document.getElementById("data").textContent);
  const texts = report.texts;
  report.instances = report.instances.map(([name, baseline, registers, spills, scratch, seconds, typeString, shapes], index) =>
    ({ index, name, baseline, registers, spills, scratch, seconds, typeString, shapes }));
  // An id stands in the address. It is made of names, so that it also fits the tree's next report.
  report.contests.forEach((contest, index) => Object.assign(contest, { index, id: `${contest.group} ${contest.key}`, winner: null }));
  report.rows = report.rows.map(([instance, contest, outcome, reason, whyUnranked, command, cause, rank, ms, tflops, bandwidth, low, high, tied, ratio, verdict]) =>
    ({ instance: report.instances[instance], contest: report.contests[contest], outcome: texts[outcome], reason: texts[reason],
      whyUnranked: texts[whyUnranked], command: texts[command], cause: report.causes[cause], rank, ms, tflops, bandwidth, low, high, tied,
      ratio, verdict: texts[verdict] }));
  for (const row of report.rows) {
    if (row.rank === 1) row.contest.winner = row;
    if (row.cause) row.cause.firstRow ??= row;
  }
  return report;
}

const rowId = (row) => `${row.instance.name} ${row.contest?.key ?? ""}`.trim();

// "family=gemm_universal tile_m=128 ..."
function parametersText(report, instance) {
  instance.parameters ??= report.parameters.filter(({ places }) => places[instance.index] >= 0)
    .map(({ name, values, places }) => `${name}=${values[places[instance.index]]}`).join(" ");
  return instance.parameters;
}

