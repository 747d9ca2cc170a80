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

TimeVerdict winner_verdict(const StoredResults& before, const StoredResults& after,
                           const CompareOptions& options = {}) {
  return compare_results(before, after, options).winners.at(0).verdict;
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
  const auto sweep = [](double kernel_ms, unsigned seed, double vendor_ms = 1.1) {
    return stored({SyntheticTree::passed("kernel", kernel_ms), SyntheticTree::baseline("vendor_b", 1.2),
                   SyntheticTree::baseline("vendor_a", vendor_ms)},
                  simulated_finals({}, seed, 0.002, 0.06));
  };
  for (unsigned seed = 0; seed < 8; seed += 2) {
    const StoredResults before = sweep(1, seed);
    const StoredResults slowed = sweep(1.05, seed + 1);
    CHECK(winner_verdict(before, slowed) == TimeVerdict::slower);
    CHECK(winner_verdict(slowed, before) == TimeVerdict::faster);
    CHECK(winner_verdict(before, sweep(1, seed + 1)) == TimeVerdict::same);
    CHECK(winner_verdict(before, slowed, {.absolute = true}) == TimeVerdict::unclear);
    CHECK(winner_verdict(before, sweep(1, seed + 1, 1.1 / 1.05)) == TimeVerdict::unclear);

    // The pairs say nothing of the drift against another baseline.
    StoredResults other = slowed;
    other.contests.begin()->second.runs.erase("vendor_a");
    CHECK(winner_verdict(before, other) == TimeVerdict::unclear);
  }
}

TEST_CASE("verdicts on figures that an H200 gave") {
  struct Figures {
    Estimate time;
    Estimate ratio;
    double screening = 1;  ///< this and the next relative to the earlier sweep
    double vendor_screening = 1;
  };
  const auto results = [](const Figures& figures) {
    StoredResults measured =
        stored({SyntheticTree::passed("kernel", 1), SyntheticTree::baseline("vendor", 1)});
    auto& runs = measured.contests.begin()->second.runs;
    runs.at("vendor").latency_ms->median = figures.time.median * figures.ratio.median;
    runs.at("vendor").screening_ms = figures.vendor_screening;
    runs.at("kernel").screening_ms = figures.screening;
    runs.at("kernel").latency_ms = figures.time;
    runs.at("kernel").baseline_ratio = figures.ratio.median;
    runs.at("kernel").ratio_interval = {figures.ratio.low, figures.ratio.high};
    return measured;
  };
  const StoredResults before = results({{93.86, 87.85, 94.75, 22}, {1.092, 1.088, 1.093}});
  Figures after{{90.69, 89.44, 95.17, 19}, {1.043, 1.038, 1.047}, 1.036, 1.002};
  SUBCASE("a slowed kernel whose time fell, since the clocks rose by more") {
    CHECK(winner_verdict(before, results(after)) == TimeVerdict::slower);
    CHECK(winner_verdict(results(after), before) == TimeVerdict::faster);
  }
  SUBCASE("the same times, from a file with no intervals of ratios") {
    StoredResults released = before;
    for (auto& [name, run] : released.contests.begin()->second.runs) run.ratio_interval.reset();
    CHECK(winner_verdict(results(after), released) == TimeVerdict::unclear);
    CHECK(winner_verdict(released, results(after)) == TimeVerdict::unclear);
  }
  SUBCASE("the same times, had the library become faster") {
    after.screening = 1.021;  // by drift
    after.vendor_screening = 1.021 / 1.05;
    const Comparison comparison = compare_results(before, results(after), {});
    CHECK(comparison.regressions() == 0);
    CHECK(comparison.notices.at(0).ends_with("use --absolute"));
  }
  SUBCASE("the same times, had the library become faster only under the power limit") {
    after.screening = 1.002;
    CHECK(winner_verdict(before, results(after)) == TimeVerdict::unclear);
    CHECK(winner_verdict(results(after), before) == TimeVerdict::unclear);
  }
  SUBCASE("the same times, had both bursts drifted together") {
    after.screening = 1.021;
    after.vendor_screening = 1.019;
    CHECK(winner_verdict(before, results(after)) == TimeVerdict::unclear);
  }
  SUBCASE("the same times, had the kernel no earlier screening figure") {
    StoredResults earlier = before;
    earlier.contests.begin()->second.runs.at("kernel").screening_ms = 0;
    CHECK(winner_verdict(earlier, results(after)) == TimeVerdict::unclear);
  }
  SUBCASE("a burst must move by 2%, whatever the threshold") {
    after.vendor_screening = 1;
    after.screening = 1.019;
    CHECK(winner_verdict(before, results(after), {.threshold = 0.01}) == TimeVerdict::unclear);
    after.screening = 1.021;
    CHECK(winner_verdict(before, results(after)) == TimeVerdict::slower);
  }
  SUBCASE("a ratio that stayed clears only a kernel that screens as it did") {
    after.ratio = {1.092, 1.088, 1.093};
    CHECK(winner_verdict(before, results(after)) == TimeVerdict::unclear);
    after.screening = 1.002;
    CHECK(winner_verdict(before, results(after)) == TimeVerdict::same);
    // The intervals allow 0.5%, and as much again is added to each.
    CHECK(winner_verdict(before, results(after), {.threshold = 0.01}) == TimeVerdict::unclear);
  }
  SUBCASE("the same times, where bursts or ratios cannot be compared") {
    StoredResults other = results(after);
    StoredContest& contest = other.contests.begin()->second;
    SUBCASE("another screening method") { other.screening_methods = {"another"}; }
    SUBCASE("a rough figure") { contest.runs.at("kernel").screening_rough = true; }
    SUBCASE("a rough figure of the baseline") { contest.runs.at("vendor").screening_rough = true; }
    SUBCASE("ratios against another baseline") { contest.runs.at("vendor").baseline_ratio = 0.9; }
    SUBCASE("another winner") {
      contest.winner = "rival";
      contest.runs["rival"] = contest.runs.at("kernel");
    }
    StoredResults earlier = before;
    if (other.screening_methods != before.screening_methods) earlier.screening_methods = {"one"};
    CHECK(winner_verdict(earlier, other) == TimeVerdict::unclear);
    CHECK(winner_verdict(other, earlier) == TimeVerdict::unclear);
  }
  SUBCASE("one kernel in two sweeps, with six samples each") {
    CHECK(winner_verdict(results({{94.55, 92.81, 97.25, 6}, {1.018, 1.011, 1.122}}),
                         results({{99.51, 95.69, 106.38, 6}, {0.987, 0.955, 0.994}})) ==
          TimeVerdict::unclear);
  }
  SUBCASE("calm times decide, though a hiccup of the baseline widened the ratio") {
    CHECK(winner_verdict(results({{11.25, 11.21, 11.26, 6}, {1.136, 1.129, 1.229}}),
                         results({{11.81, 11.77, 13.93, 6}, {1.082, 1.075, 1.170}})) == TimeVerdict::slower);
  }
}

TEST_CASE("a ratio's interval is against the first baseline that has a figure, and outlives its finals") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("kernel", 1), SyntheticTree::baseline("vendor_a", 3),
             SyntheticTree::baseline("vendor_b", 2)});
  const auto kernel_after = [&](const PlayFinals& play) {
    Report report = tree.report();
    hold_finals(report,
                {.play = play, .store = tree.paths().report() / "finals.json", .marks_records = false});
    write_reports(report, tree.paths().report());
    return read_stored_results(tree.paths().root).contests.begin()->second.runs.at("kernel");
  };
  double ratio = 3;
  std::map<std::string, double> true_ms;
  SUBCASE("both baselines run") {}
  SUBCASE("the first fails") {
    true_ms["vendor_a"] = 0;
    ratio = 2;
  }
  const Interval played = kernel_after(simulated_finals(true_ms)).ratio_interval.value();
  CHECK(played.low < played.high);
  CHECK(played.low == doctest::Approx(ratio).epsilon(0.01));
  const Interval reused = kernel_after(nullptr).ratio_interval.value();
  CHECK(reused.low == played.low);
  CHECK(reused.high == played.high);
}

TEST_CASE("an interval that does not hold its ratio is not used, and a value of another type is named") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("kernel", 1), SyntheticTree::baseline("vendor", 2)});
  Report report = tree.report();
  hold_finals(report, {.play = simulated_finals()});
  const auto interval_with = [&](const char* key, const Json& value) {
    Json json = parse_json(results_json(report), "results");
    json["kernel_results"][0][key] = value;
    if (value == "absent") json["kernel_results"][0].erase(key);
    write_json(tree.paths().report() / "results.json", json);
    return read_stored_results(tree.paths().root).contests.begin()->second.runs.at("kernel").ratio_interval;
  };
  CHECK(interval_with("baseline_ratio_low", 1).has_value());
  for (const char* key : {"baseline_ratio_low", "baseline_ratio", "baseline_ratio_high"}) {
    for (const Json& value : {Json(), Json(0), Json(-1)}) CHECK_FALSE(interval_with(key, value).has_value());
    CHECK_REFUSED(interval_with(key, "2"),
                  fmt::format("results.json: kernel: {}: type must be number", key).c_str());
  }
  CHECK_FALSE(interval_with("baseline_ratio_low", 3).has_value());
  CHECK_REFUSED(interval_with("problem", "absent"), "results.json: kernel: key 'problem' not found");
  CHECK_REFUSED(interval_with("name", 2), "results.json: name: type must be string");
  CHECK_REFUSED(interval_with("status", 2), "results.json: kernel: status: type must be string");
  CHECK_REFUSED(interval_with("resources", {{"spills", "2"}}),
                "results.json: kernel: spills: type must be number");
}

TEST_CASE("results say which screening figures are rough") {
  std::vector<Record> records = small_sweep();
  records[1].runs[0].rough = true;
  const auto runs = stored(records).contests.begin()->second.runs;
  CHECK(runs.at("kernel0").screening_rough);
  CHECK_FALSE(runs.at("kernel1").screening_rough);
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
