"""Uses the pages of sample_reports.hpp, which lie in the current folder, as a reader would."""

import itertools
import math
import unittest
from pathlib import Path

from browser import Browser

ROWS = "#instances tbody tr.opens"
FILTER = "#instances input[type=search]"
CUBE = "gemm fp16 rcr, m1024_n1024_k1024"

page: Browser


def setUpModule() -> None:
    global page
    page = Browser()
    unittest.addModuleCleanup(page.close)


def matches(table: str = "instances") -> int:
    position = page.text(f"#{table} .position")
    return 0 if position == "No row matches" else int(position.split()[-1].replace(",", ""))


def colour(selector: str, part: str = "color") -> tuple[int, ...]:
    return tuple(map(int, page.each(selector, rf"getComputedStyle(node).{part}.match(/\d+/g)")[0]))


class Page(unittest.TestCase):
    def tearDown(self) -> None:
        errors, page.errors = page.errors, []
        self.assertEqual(errors, [])

    def test_a_loss_leads_and_looks_like_one(self) -> None:
        page.open("losses.html")
        self.assertEqual(page.each("section", "node.id")[0], "overall")
        self.assertIn("conv fp16 0.49 slower against vendor Slower on 64 of 64 problems", page.text(".card"))
        self.assertLess(page.boxes(".card")[0]["bottom"], page.boxes(".count")[0]["top"])
        for loss in (".headline strong", "#winners .verdict strong"):
            red, green, _ = colour(loss)
            self.assertGreater(red, 2 * green)
        self.assertEqual(colour(".count"), colour("body"))

    def test_each_group_has_its_mean_or_the_reason_for_none(self) -> None:
        page.open("suite.html")
        self.assertEqual(page.each(".headline"), ["1.01 faster"] * 2)
        self.assertIn("against vendor_bf16", page.text(".card"))
        self.assertIn("No ratio for gemm fp8 rcr: the sweep has no baseline", page.text("#overall"))
        self.assertIn("No ratio: the sweep has no baseline", page.text("#winners tbody tr:last-child"))

    def test_parameters_point_to_the_winner(self) -> None:
        page.open("suite.html")
        page.choose("Measure", CUBE)
        panel = f".parameter:nth-child({page.each('.parameter h3').index('tile_n') + 1})"
        values = [text.split() for text in page.each(f"{panel} .value")]
        self.assertEqual(values[1:], [["80", "91%", "90%"], ["128", "★", "100%", "50%"]])
        self.assertEqual(values[0][:2], ["64", "79.6%"])
        self.assertIn(values[0][2], ("52.5%", "52.6%"))
        bars, numbers = page.boxes(f"{panel} .fill"), page.boxes(f"{panel} .fill + span")
        whole = max(bar["width"] for bar in bars)
        for bar, number, text in zip(bars, numbers, page.each(f"{panel} .fill + span"), strict=True):
            self.assertAlmostEqual(100 * bar["width"] / whole, float(text.rstrip("%")), delta=0.5)
            self.assertAlmostEqual(number["left"], bar["right"], delta=8)
        for scheme, kind in itertools.product(("light", "dark"), ("most", "usual")):
            page.set_screen(1280, scheme)
            self.assertEqual(
                colour(f".swatch.{kind}", "backgroundColor"), colour(f".fill.{kind}", "backgroundColor")
            )

    def test_the_address_holds_the_view(self) -> None:
        def everything() -> object:
            return page.each("section"), page.each("input, select", "node.value")

        page.open("suite.html")
        untouched = everything()
        page.type(FILTER, "stages=5")
        page.choose("Status", "ok")
        page.click("#instances th button", "TFLOP/s")
        page.click("#instances button", "Next")
        page.click(ROWS)
        page.click("#winners th button", "Ratio")
        page.choose("Measure", CUBE)
        page.choose("Roofline group", "fp8")
        page.type("#roofline label:first-of-type input", "1500")
        chosen, address = everything(), page.value("location.hash")
        self.assertNotEqual(chosen, untouched)
        self.assertEqual(page.text("#instances .position"), "101 to 144 of 144")
        page.reload()
        self.assertEqual(everything(), chosen)
        page.leave()
        page.come_back()
        self.assertEqual(everything(), chosen)
        page.click(".count", "hung")
        self.assertEqual(matches(), 3)
        page.value("new Promise((done) => { addEventListener('hashchange', () => done()); history.back(); })")
        self.assertEqual(everything(), chosen)
        page.open("suite.html", address)
        self.assertEqual(everything(), chosen)
        page.open(
            "suite.html", "#sort=-x&page=-9&cause=77&status=x&problem=%&measure=x&roofline=x&at=x&open=x"
        )
        self.assertEqual(everything(), untouched)

    def test_the_filter_finds_what_is_on_screen(self) -> None:
        page.open("suite.html")
        for words, count in {
            "4096": 128,
            "HUNG": 36,
            "tied": 72,
            "tile_n=12": 0,
            "datatype=fp": 0,
            "60 seconds": 3,
            "(": 0,
        }.items():
            page.type(FILTER, words)
            with self.subTest(words):
                self.assertEqual(matches(), count)
        found = "['tile=64x64x32', 'tile=64x640'].map((text) => wordTest('tile=64x64').test(text))"
        self.assertEqual(page.value(found), [True, False])
        page.type(FILTER, "tile_n=80 fp8")
        self.assertEqual(matches(), 24)
        first = page.text(ROWS)
        page.type(FILTER, first)
        self.assertEqual(page.text(ROWS), first)

    def test_a_cause_leads_to_the_runs_that_failed(self) -> None:
        page.open("suite.html")
        page.click("#causes a", "hung")
        self.assertEqual(page.each(f"{ROWS} td:nth-child(3)"), ["hung"] * 3)
        self.assertRegex(page.text(".details"), "no result within 60 seconds.*-problem=m1408_n1408_k1408")
        self.assertLess(page.boxes(".details")[0]["top"], 900)
        page.click("#causes a", "compile_failed")
        self.assertIn("<img src=x>", page.text(".details"))
        self.assertFalse(page.value("Boolean(window.broken || document.images.length)"))

    def test_the_three_worst_of_64(self) -> None:
        page.open("losses.html")
        page.click("#winners th button", "Ratio")
        self.assertEqual([key.split("_")[0] for key in page.each("#winners td a")[:3]], ["n28", "n55", "n18"])
        page.each("#winners .scrolls", "node.scrollTop = 1500")
        self.assertAlmostEqual(
            page.boxes("#winners th")[0]["top"], page.boxes("#winners .scrolls")[0]["top"], delta=1
        )
        page.type("#winners input", "n55_")
        self.assertEqual(matches("winners"), 1)
        page.click("#instances th button", "Ratio")
        self.assertRegex(page.text(ROWS), r"^conv_\d n28_.* 0\.13 ")

    def test_a_suite_s_winners_are_all_in_view_and_times_are_whole_on_a_narrow_screen(self) -> None:
        page.open("suite.html", width=640)
        page.choose("Group", "fp16")
        self.assertEqual(matches("winners"), 12)
        self.assertEqual(page.each("#winners .scrolls", "node.scrollHeight - node.clientHeight"), [0])
        times = page.boxes("#instances th")[page.each("#instances th").index("ms")]
        self.assertLess(times["right"], page.boxes("#instances .scrolls")[0]["right"])

    def test_roofline_points_have_labels_that_lie_apart_and_lead_to_their_problem(self) -> None:
        for name, count, third in (("suite.html", 12, "m8192_n8192"), ("losses.html", 64, "n3_")):
            page.open(name)
            self.assertEqual(page.each(".point text", "Number(node.textContent)"), list(range(1, count + 1)))
            self.assertRegex(page.text(".key li:nth-child(3)"), f"^3 {third}")
            for one, other in itertools.combinations(page.boxes(".point .label"), 2):
                self.assertGreater(math.dist((one["x"], one["y"]), (other["x"], other["y"])), one["width"])
            page.click(".point text", "3")
            self.assertTrue(all(third in row for row in page.each(ROWS)))

    def test_a_roofline_label_is_not_drawn_as_a_point_and_traces_its_dot(self) -> None:
        page.open("losses.html")
        self.assertEqual(colour(".point .label", "fill"), colour("#roofline", "backgroundColor"))
        roof = "document.querySelector('.roof')"
        along = f"Array.from({{length: 1000}}, (_, length) => {roof}.getPointAtLength(length))"
        self.assertNotIn(True, page.each(".label", f"{along}.some((point) => node.isPointInFill(point))"))
        page.each("#roofline", "node.focus()")
        self.tab_to(".point")
        (ring,) = (box for box in page.boxes("circle.trace") if box["width"] > 0)
        dot = page.boxes(".dot")[0]
        for start, size in (("x", "width"), ("y", "height")):
            self.assertAlmostEqual(ring[start] + ring[size] / 2, dot[start] + dot[size] / 2, delta=1)

    def test_the_keyboard_reaches_winners_causes_points_and_rows(self) -> None:
        page.open("suite.html")
        for part, target, rows in (("winners", "td a", 11), ("causes", "a", 3), ("roofline", ".point", 11)):
            page.each(f"#{part}", "node.focus()")
            self.tab_to(f"#{part} {target}")
            page.press("Enter")
            self.assertEqual((page.value("document.activeElement.id"), matches()), ("instances", rows))
        self.tab_to("td button")
        self.assertEqual(len(page.each(".details")), 1)
        page.press("Enter")
        self.assertEqual(page.each(".details"), [])

    def tab_to(self, selector: str) -> None:
        for _ in range(20):
            page.press("Tab")
            if page.value(f"document.activeElement.matches('{selector}')"):
                return
        self.fail(f"Tab does not reach {selector}")

    def test_all_text_is_legible(self) -> None:
        complaints = Path(__file__).with_name("legibility.js").read_text()
        page.open("suite.html")
        page.click("#winners td a")
        for width, scheme in itertools.product((1280, 640), ("light", "dark")):
            page.set_screen(width, scheme)
            self.assertEqual(page.value(complaints), [], (width, scheme))

    def test_the_bars_of_all_sweeps_have_one_scale(self) -> None:
        page.open("suite.html")
        widths = dict(
            zip(page.each("#space .bar"), (bar["width"] for bar in page.boxes("#space .fill")), strict=True)
        )
        self.assertAlmostEqual(widths["4"], widths["648"] * 4 / 648, delta=0.5)

    def test_the_title_names_the_report(self) -> None:
        page.open("losses.html")
        self.assertRegex(page.value("document.title"), r"^resnet on Test GPU, \d{4}-")
        page.open("no_gpu.html")
        self.assertTrue(page.value("document.title").startswith("</title><b>&amp; on"))
        self.assertIn("Nothing ran", page.text(".caveat"))

    def test_20000_instances(self) -> None:
        page.open("large.html")
        self.assertEqual(page.text("#instances .position"), "1 to 100 of 20,001")
        self.assertLess(page.value("document.querySelectorAll('*').length"), 10000)
        page.click("#instances th button", "ms")
        page.click("#instances th button", "ms")
        self.assertIn("_64x128x64_s2_", page.text(ROWS))
        page.type(FILTER, "tile_m=256 stages=6")
        self.assertEqual(matches(), 1333)
        for words, count in {"tile=256x32x32 stages=6": 1333, "tile=32x32x32": 0}.items():
            page.type(FILTER, words)
            self.assertEqual(matches(), count)
        page.click("#causes a")
        self.assertEqual(matches(), 400)
        # The time of the page's own thread, which a busy machine does not lengthen.
        page.call("Performance.enable", timeDomain="threadTicks")
        page.reload()
        page.type(FILTER, "screening")
        metrics = {
            metric["name"]: metric["value"] for metric in page.call("Performance.getMetrics")["metrics"]
        }
        print(f"20,000 instances: loaded and filtered in {metrics['TaskDuration']:.2f} s")
        self.assertLess(metrics["TaskDuration"], 2)


if __name__ == "__main__":
    unittest.main()
