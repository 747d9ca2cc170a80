#include "report/compare/comparison.hpp"

#include <doctest/doctest.h>

#include "../refusal.hpp"
#include "report/formats/formats.hpp"
#include "synthetic_tree.hpp"

namespace kernelfarm {
namespace {

std::vector<Record> small_sweep(double clock_factor = 1) {
  std::vector records{SyntheticTree::baseline("vendor", clock_factor)};
  for (int index = 0; index < 12; ++index) {
    records.push_back(
        SyntheticTree::passed(fmt::format("kernel{}", index), clock_factor * (1 + 0.01 * index)));
  }
  return records;
}

StoredResults stored(const std::vector<Record>& records, const PlayFinals& play = simulated_finals(),
                     const std::string& arch = "sm_90a") {
  const SyntheticTree tree(arch);
  tree.hold(records);
  Report report = tree.report();
  hold_finals(report, {.play = play});
  write_reports(report, tree.paths().report());
  return read_stored_results(tree.paths().root);
}

}  // namespace

TEST_CASE("repeated sweeps show no regression, even at other clocks") {
  std::vector<StoredResults> sweeps;
  sweeps.reserve(5);
  for (unsigned seed = 0; seed < 5; ++seed)
    sweeps.push_back(stored(small_sweep(1 + 0.015 * seed), simulated_finals({}, seed)));
  for (const StoredResults& before : sweeps) {
    for (const StoredResults& after : sweeps) {
      const Comparison comparison = compare_results(before, after, {});
      CHECK(comparison.regressions() == 0);
      CHECK(comparison.winners.at(0).verdict == TimeVerdict::same);
    }
  }
  CHECK(compare_results(sweeps.front(), sweeps.back(), {.absolute = true}).regressions() > 0);
}

TEST_CASE("a kernel slowed by 5% is found") {
  std::vector<Record> records = small_sweep();
  const StoredResults before = stored(records, simulated_finals({}, 1));
  records[2].runs[0].performance->latency_ms *= 1.05;
  const StoredResults after = stored(records, simulated_finals({}, 2));
  const Comparison comparison = compare_results(before, after, {});
  CHECK(comparison.regressions() == 1);
  CHECK(comparison_text(comparison).find("splitk1: kernel1\n") != std::string::npos);
  CHECK(compare_results(before, after, {.threshold = 0.1}).regressions() == 0);
  CHECK(comparison_text(compare_results(after, before, {})).find("0 slower, 1 faster") != std::string::npos);
}

TEST_CASE("a kernel slowed by 5% is found while the clocks swing, and one that was not is the same") {
  // Ratios are against the first baseline by name, which the tree holds last.
  const auto sweep = [](double kernel_ms, unsigned seed) {
    return stored({SyntheticTree::passed("kernel", kernel_ms), SyntheticTree::baseline("vendor_b", 1.2),
                   SyntheticTree::baseline("vendor_a", 1.1)},
                  simulated_finals({}, seed, 0.002, 0.06));
  };
  const auto verdict = [](const StoredResults& before, const StoredResults& after,
                          const CompareOptions& options = {}) {
    return compare_results(before, after, options).winners.at(0).verdict;
  };
  for (unsigned seed = 0; seed < 8; seed += 2) {
    const StoredResults before = sweep(1, seed);
    const StoredResults slowed = sweep(1.05, seed + 1);
    CHECK(verdict(before, slowed) == TimeVerdict::slower);
    CHECK(verdict(slowed, before) == TimeVerdict::faster);
    CHECK(verdict(before, sweep(1, seed + 1)) == TimeVerdict::same);
    CHECK(verdict(before, slowed, {.absolute = true}) == TimeVerdict::unclear);

    // The pairs say nothing of the drift against another baseline.
    StoredResults other = slowed;
    other.contests.begin()->second.runs.erase("vendor_a");
    CHECK(verdict(before, other) == TimeVerdict::unclear);

    const StoredRun& run = before.contests.begin()->second.runs.at("kernel");
    CHECK(run.paired_ms->low <= run.latency_ms->median);
    CHECK(run.paired_ms->high >= run.latency_ms->median);
  }
}

TEST_CASE("verdicts on figures that an H200 gave at its power limit") {
  struct Figures {
    Estimate time;
    Estimate ratio;
  };
  const auto results = [](const Figures& figures) {
    StoredResults measured =
        stored({SyntheticTree::passed("kernel", 1), SyntheticTree::baseline("vendor", 1)});
    auto& runs = measured.contests.begin()->second.runs;
    const double vendor_ms = figures.time.median * figures.ratio.median;
    runs.at("vendor").latency_ms->median = vendor_ms;
    runs.at("kernel").latency_ms = figures.time;
    runs.at("kernel").paired_ms = {vendor_ms / figures.ratio.high, vendor_ms / figures.ratio.low};
    return measured;
  };
  const auto verdict = [&](const Figures& before, const Figures& after) {
    return compare_results(results(before), results(after), {}).winners.at(0).verdict;
  };
  SUBCASE("a slowed kernel whose time fell, since the clocks rose by more") {
    const Figures before{{93.86, 87.85, 94.75, 22}, {1.092, 1.088, 1.093}};
    const Figures slowed{{90.69, 89.44, 95.17, 19}, {1.043, 1.038, 1.047}};
    CHECK(verdict(before, slowed) == TimeVerdict::slower);
    CHECK(verdict(slowed, before) == TimeVerdict::faster);
    // With times that stood still, it can only be the baseline that changed.
    CHECK(verdict({{93.86, 93.8, 93.9, 22}, before.ratio}, {{93.85, 93.8, 93.9, 19}, slowed.ratio}) ==
          TimeVerdict::unclear);
  }
  SUBCASE("one kernel in two sweeps, with six samples each") {
    CHECK(verdict({{94.55, 92.81, 97.25, 6}, {1.018, 1.011, 1.122}},
                  {{99.51, 95.69, 106.38, 6}, {0.987, 0.955, 0.994}}) == TimeVerdict::unclear);
  }
}

TEST_CASE("new failures and costs are compared with no GPU") {
  std::vector records{SyntheticTree::failed("a", Status::no_device, ""),
                      SyntheticTree::failed("b", Status::no_device, "")};
  const StoredResults before = stored(records);
  records[0].compile.resources["registers"] = 128;
  records[0].compile.seconds = 2;
  const Comparison heavier = compare_results(before, stored(records), {});
  CHECK(heavier.costs.size() == 2);
  CHECK(heavier.regressions() == 0);
  CHECK(compare_results(before, stored(records), {.cost_thresholds = {{"registers", 0.1}}}).regressions() ==
        1);
  records[0].compile.resources["spills"] = 4;
  records[1] = SyntheticTree::failed("b", Status::compile_failed, "error: no");
  CHECK(compare_results(before, stored(records), {}).regressions() == 2);
}

TEST_CASE("times of different devices are not compared") {
  std::vector<Record> records = small_sweep();
  const StoredResults before = stored(records);
  CHECK_THROWS_AS(compare_results(before, stored(records, simulated_finals(), "gfx942"), {}), InputError);
  CHECK_THROWS_AS(compare_results(before, stored({SyntheticTree::passed("new", 0)}), {}), InputError);
  for (Record& record : records) record.device->name = "Another GPU";
  CHECK_THROWS_AS(compare_results(before, stored(records), {}), InputError);
  CHECK(compare_results(before, stored(records), {.times = false}).times.empty());
}

TEST_CASE("times by different methods are not compared, and a file that names none is back to back") {
  const SyntheticTree tree;
  tree.set_timing(Timing::spaced);
  tree.hold(small_sweep());
  write_reports(tree.report(), tree.paths().report());
  const StoredResults spaced = read_stored_results(tree.paths().root);
  Json json = read_json(spaced.path);
  json["benchmark_metadata"].erase("timing");
  write_json(spaced.path, json);
  const StoredResults unsaid = read_stored_results(tree.paths().root);
  CHECK_REFUSED(compare_results(unsaid, spaced, {}), "-DKERNELFARM_TIMING=back_to_back");
  CHECK(compare_results(unsaid, spaced, {.times = false}).regressions() == 0);
  CHECK(compare_results(unsaid, stored(small_sweep()), {}).regressions() == 0);
}

TEST_CASE("a final figure is not compared with a screening one") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("kernel", 1)});
  Report report = tree.report();
  write_reports(report, tree.paths().report());
  const StoredResults screened = read_stored_results(tree.paths().root);
  hold_finals(report, {.play = simulated_finals({{"kernel", 2}})});
  write_reports(report, tree.paths().report());
  const Comparison comparison = compare_results(screened, read_stored_results(tree.paths().root), {});
  CHECK(comparison.winners.at(0).change == 0);
}

TEST_CASE("instances that were not run again are named, and are no pass") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("kernel", 1)});
  std::filesystem::remove(tree.paths().record("kernel"));
  write_reports(tree.report(), tree.paths().report());
  const Comparison comparison = compare_results(stored({SyntheticTree::passed("kernel", 1)}),
                                                read_stored_results(tree.paths().root), {});
  CHECK(comparison.untested == std::vector<std::string>{"kernel"});
  CHECK(comparison.regressions() == 1);
}

}  // namespace kernelfarm
