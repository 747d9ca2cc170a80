// Appended to a report of 20,000 instances, this uses the page as a reader would, and leaves its verdict in the title.
const readyMs = performance.now();
const problems = [];
const expect = (what, holds) => holds || problems.push(what);
const one = (selector) => document.querySelector(selector);
const firstRow = () => one("#instances tbody tr");
const heading = (title) => [...document.querySelectorAll("#instances th button")].find((button) => button.textContent === title);
function type(text) {
  one("input[type=search]").value = text;
  one("input[type=search]").dispatchEvent(new Event("input"));
}

for (const id of ["winners", "roofline", "space", "parameters", "causes"]) expect(`section ${id}`, one(`#${id}`));
expect("all rows are counted", one("#position").textContent === "1 to 50 of 20,002");
expect("the winner comes first", firstRow().cells[0].textContent === one("#winners .name").textContent);
expect("a ratio to the baseline", Number(one("#winners .ratio strong").textContent) > 1);
expect("the roofline has numbers", one("#roofline circle") && !one("#roofline svg").innerHTML.includes("NaN"));
expect("the strongest parameter leads", one("#parameters h3").textContent === "tile_m");
expect("a rule's count", one("#space").textContent.includes("removed by rule fits_lds70,000"));

heading("ms").click();
heading("ms").click();
expect("sorting puts the slowest first", firstRow().cells[0].textContent.includes("_64x128x64_s2_"));
type("tile_m=256 stages=6");
expect("filtering by parameters", one("#position").textContent.endsWith("of 1,333"));
firstRow().click();
expect("the command that reproduces a row", one(".details").textContent.includes(`run ${firstRow().cells[0].textContent} -m=64`));
one("#causes tr").click();
expect("filtering by cause", one("#position").textContent.endsWith("of 400"));
one("header button").click();
one("select[aria-label=Status]").value = "wrong";
type("hostile");
firstRow().click();
expect("markup stays text", one(".details pre").textContent.includes("<img src=x") && !one("img") && !window.broken);

document.title = problems.length ? `failed: ${problems.join("; ")}` : `passed, ready after ${Math.round(readyMs)} ms`;
