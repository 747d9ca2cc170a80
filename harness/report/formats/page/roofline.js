// Data-sheet peaks: dense 16-bit matrix TFLOP/s, and memory GB/s. The first match counts.
const devicePeaks = [
  [/H100 PCIe/, 756, 2000], [/H100 NVL/, 835, 3900], [/H100/, 989, 3350], [/H200 NVL/, 835, 4800], [/\bH200/, 989, 4800],
  [/A100.*40GB/, 312, 1555], [/A100.*PCIe/, 312, 1935], [/A100/, 312, 2039], [/MI300X/, 1307, 5300], [/MI325X/, 1307, 6000],
];

const rooflineFrame = { width: 600, height: 380, left: 52, right: 588, top: 12, bottom: 338, radius: 10 };

// More labels than this would cover the chart.
const mostLabels = 99;

function logAxis(values, from, to) {
  const low = Math.log10(smallest(values) / 1.6);
  const high = Math.log10(largest(values) * 1.6);
  const ticks = [];
  for (let power = Math.floor(low); power <= high; ++power) {
    for (const step of high - low > 3 ? [1] : [1, 2, 5]) ticks.push(step * 10 ** power);
  }
  return { low: 10 ** low, high: 10 ** high, ticks: ticks.filter((tick) => tick >= 10 ** low && tick <= 10 ** high),
    at: (value) => from + ((Math.log10(value) - low) / (high - low)) * (to - from) };
}

// For each point, the nearest place in the frame where its label covers no other label, no point and none of the roof.
function labelPlaces(points, roofPoints) {
  const { left, right, top, bottom, radius } = rooflineFrame;
  const places = [];
  const isClear = (place, others, gap) => others.every(({ x, y }) => Math.hypot(x - place.x, y - place.y) >= gap);
  const isFree = (place) => place.x > left + radius && place.x < right - radius && place.y > top + radius && place.y < bottom - radius &&
    isClear(place, places, 2 * radius + 3) && isClear(place, points, radius + 7) && isClear(place, roofPoints, radius + 1);
  for (const point of points) {
    let place = point;
    // A spiral, which the golden angle fills evenly.
    for (let step = 0; step < 10000 && !isFree(place); ++step) {
      const [distance, angle] = [radius + 12 + 5 * Math.sqrt(step), 0.8 + 2.4 * step];
      place = { x: point.x + distance * Math.cos(angle), y: point.y + distance * Math.sin(angle) };
    }
    places.push(place);
  }
  return places;
}

const pointKind = (contest) => contest.rivals[0]?.verdict ?? "passed";

function pointText({ winner, rivals: [first] }) {
  return `${figureText(winner.tflops)} TFLOP/s${first ? `, ${ratioText(first.ratio)} ${first.verdict}` : ""}`;
}

function rooflineChart(contests, peakTflops, peakBandwidth) {
  const { width, height, left, right, top, bottom, radius } = rooflineFrame;
  const ridge = (1000 * peakTflops) / peakBandwidth;
  const roof = (intensity) => Math.min(peakTflops, (intensity * peakBandwidth) / 1000);
  const rates = contests.flatMap(({ winner, rivals: [first] }) => [winner.tflops, first?.tflops || winner.tflops]);
  const x = logAxis([ridge / 2, ridge * 2, ...contests.map((contest) => contest.intensity)], left, right);
  const y = logAxis([peakTflops, roof(x.low), ...rates], bottom, top);
  const points = contests.map((contest) => ({ x: x.at(contest.intensity), y: y.at(contest.winner.tflops) }));
  const roofPoints = Array.from({ length: 101 }, (_, percent) => x.low * (x.high / x.low) ** (percent / 100))
    .map((intensity) => ({ x: x.at(intensity), y: y.at(roof(intensity)) }));
  const places = labelPlaces(points.slice(0, mostLabels), roofPoints);
  const line = (kind, from, to) => svg("line", { class: kind, x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  const baselineMark = ({ rivals: [first] }, index) => first?.tflops > 0 &&
    svg("path", { class: "baseline-mark", d: `M${points[index].x - 6} ${y.at(first.tflops)}h12m-6 0V${points[index].y}` });
  const link = (contest, attributes, ...children) => svg("a", { ...attributes, ...linkTo(contestView(contest)) },
    svg("title", {}, `${contest.key}: ${pointText(contest)}`), children);
  // The keyboard stops once at a problem: at its label if it has one.
  const dot = (contest, index) => link(contest, { class: pointKind(contest), tabindex: places[index] ? -1 : 0 },
    places[index] && line("leader", points[index], places[index]), svg("circle", { class: "dot", cx: points[index].x, cy: points[index].y, r: 4 }));
  const label = (place, index) => link(contests[index], { class: `point ${pointKind(contests[index])}` },
    line("trace", points[index], place), svg("circle", { class: "trace", cx: points[index].x, cy: points[index].y, r: 7 }),
    svg("circle", { class: "label", cx: place.x, cy: place.y, r: radius }),
    svg("text", { x: place.x, y: place.y + 4, "text-anchor": "middle" }, String(index + 1)));
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Roofline" },
    x.ticks.map((tick) => [line("grid-line", { x: x.at(tick), y: top }, { x: x.at(tick), y: bottom }),
      svg("text", { x: x.at(tick), y: bottom + 16, "text-anchor": "middle" }, figureText(tick))]),
    y.ticks.map((tick) => [line("grid-line", { x: left, y: y.at(tick) }, { x: right, y: y.at(tick) }),
      svg("text", { x: left - 6, y: y.at(tick) + 4, "text-anchor": "end" }, figureText(tick))]),
    svg("text", { x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, "FLOPs for each byte of the operands"),
    svg("text", { transform: `translate(12 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, "TFLOP/s"),
    svg("polyline", { class: "roof", points: [x.low, ridge, x.high].map((at) => `${x.at(at)},${y.at(roof(at))}`).join(" ") }),
    contests.map(baselineMark), contests.map(dot), places.map(label));
}

function rooflineKey(contests) {
  const entry = (contest, index) => html("li", {}, html("span", { class: `badge ${pointKind(contest)}` }, String(index + 1)),
    html("a", linkTo(contestView(contest)), breakable(contest.key)), html("span", { class: "number faint" }, pointText(contest)));
  return html("ol", { class: "key small" }, contests.slice(0, mostLabels).map(entry),
    contests.length > mostLabels && html("li", { class: "faint" }, `and ${counted(contests.length - mostLabels, "dot")} with no number`));
}

function rooflineSection(report) {
  const groups = groupBy(report.contests.filter((contest) => contest.intensity > 0), (contest) => contest.group);
  if (!groups.size) return null;
  const sheet = devicePeaks.find(([pattern]) => pattern.test(report.devices[0] ?? ""));
  const group = choice("roofline", "Roofline group", [...groups.keys()].map((name) => [name, name]), { tflops: "" });
  const [tflops, bandwidth] = ["tflops", "bandwidth"].map((key) => field(key, { type: "number", step: "any", min: 0 }));
  const chart = html("div", { class: "roofline" });
  view.watch(["roofline", "tflops", "bandwidth"], () => {
    const contests = groups.get(group.value);
    const highest = (key) => figureText(largest(contests.map((contest) => contest.winner[key])));
    tflops.placeholder = sheet ? sheet[1] * (/\b(fp8|bf8|fp4)\b/.test(group.value) ? 2 : 1) : highest("tflops");
    bandwidth.placeholder = sheet ? sheet[2] : highest("bandwidth");
    const peak = (input) => Number(input.value > 1e-6 && input.value < 1e9 ? input.value : input.placeholder);
    refill(chart, rooflineChart(contests, peak(tflops), peak(bandwidth)), rooflineKey(contests));
  });
  const roofs = sheet ? "the data sheet's matrix and memory peaks" : "the winners' highest figures, until you enter the GPU's peaks";
  return section("roofline", "Roofline", `A dot is a winner, and the dash above or below it is its baseline. Point at a number to trace it to its dot. The roof is ${roofs}.`,
    html("div", { class: "controls" }, group, html("label", {}, tflops, " TFLOP/s"), html("label", {}, bandwidth, " GB/s")), chart);
}

