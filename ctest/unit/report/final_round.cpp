#include <doctest/doctest.h>

#include "report/formats/formats.hpp"
#include "runtime/device/device.hpp"
#include "synthetic_tree.hpp"

namespace kernelfarm {

TEST_CASE("the summary measures against the first baseline, and against the fastest") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("ours", 1), SyntheticTree::baseline("vendor", 2),
             SyntheticTree::baseline("vendor_2", 1.5), SyntheticTree::baseline("vendor_3", 1.2),
             SyntheticTree::baseline("vendor_4", 1.8)});
  Report report = tree.report();
  REQUIRE(hold_finals(report, {.play = simulated_finals()}));
  const std::string text = summary(report);
  CHECK(text.find("speed of vendor, ") != std::string::npos);
  CHECK(text.find("speed of vendor_3, ") != std::string::npos);
  CHECK(text.find("vendor_2") == std::string::npos);
  CHECK(text.find("vendor_4") == std::string::npos);
}

TEST_CASE("finals overrule screening, name ties, and give the ratio to a baseline that never wins") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("burst", 0.85), SyntheticTree::passed("steady", 1),
             SyntheticTree::passed("twin", 1), SyntheticTree::baseline("vendor", 0.5),
             SyntheticTree::baseline("other_type", 0.5, "bf16")});
  SUBCASE("the baselines were screened") {}
  SUBCASE("the baselines have no record") {
    for (const char* name : {"vendor", "other_type"}) std::filesystem::remove(tree.paths().record(name));
  }
  Report report = tree.report();
  REQUIRE(hold_finals(report, {.play = simulated_finals({{"burst", 1.05}, {"vendor", 0.8}})}));
  const Json results = parse_json(results_json(report), "results");
  const Json& contest = results["winners_by_group"].at(0);
  CHECK(contest["winner"]["figure"] == "final");
  CHECK(contest["winner"]["tflops"].get<double>() == doctest::Approx(1).epsilon(0.005));
  CHECK(contest["tied_with"] == Json::array({contest["winner"]["name"] == "twin" ? "steady" : "twin"}));
  REQUIRE(contest["baselines"].size() == 1);
  CHECK(contest["baselines"][0]["ratio"].get<double>() == doctest::Approx(0.8).epsilon(0.005));
  CHECK(summary(report).find("times the speed of vendor") != std::string::npos);
  CHECK(summary(report).find("a tie with") != std::string::npos);
}

TEST_CASE("rough figures rule nobody out of the finals") {
  const SyntheticTree tree;
  std::vector<Record> records{SyntheticTree::passed("fastest", 1)};
  std::map<std::string, double> true_ms;
  for (const char* name : {"a", "b", "c", "d"}) {
    records.emplace_back(SyntheticTree::passed(name, 0.5)).runs[0].rough = true;
    true_ms[name] = 1.1;
  }
  SUBCASE("the fastest had its bursts") {}
  SUBCASE("its figure is rough too") { records[0].runs[0].rough = true; }
  tree.hold(records);
  Report report = tree.report();
  REQUIRE(hold_finals(report, {.play = simulated_finals(true_ms)}));
  CHECK(report.record(*report.contests.at(0).winner()).name == "fastest");
}

TEST_CASE("finals that had no room for all are played again with a larger budget") {
  const SyntheticTree tree;
  std::vector<Record> records(11);
  for (std::size_t number = 0; number < records.size(); ++number)
    records[number] = SyntheticTree::passed(fmt::format("kernel{}", number), 5);
  tree.hold(records);
  const auto finals = [&](double budget_seconds) {
    Report report = tree.report();
    hold_finals(report, {{budget_seconds}, simulated_finals(), tree.paths().report() / "finals.json"});
    return report.contests.at(0).finals.value();
  };
  CHECK(finals(0.1).left_out == 3);
  CHECK(finals(0.1).reused);
  CHECK(finals(1).left_out == 0);
  CHECK(finals(0.1).left_out == 0);
}

TEST_CASE("a finalist that fails is ranked on no problem") {
  const SyntheticTree tree;
  std::vector records{SyntheticTree::passed("flaky", 1), SyntheticTree::passed("sound", 2)};
  for (Record& record : records) {
    record.runs.push_back(record.runs[0]);
    record.runs[1].key = "second";
  }
  tree.hold(records);
  Report report = tree.report();
  const auto play = [](const Results& results, const auto& entries, const Run& run, const auto& options) {
    return simulated_finals({{"flaky", run.key == "second" ? 0 : 1}})(results, entries, run, options);
  };
  CHECK_FALSE(hold_finals(report, {.play = play}));
  for (const Contest& contest : report.contests) CHECK(report.record(*contest.winner()).name == "sound");
  CHECK(summary(report).find("1 crashed: second: in the finals") != std::string::npos);
}

TEST_CASE("stored finals serve only while their binaries do") {
  const SyntheticTree tree;
  Record kernel = SyntheticTree::passed("kernel", 1);
  const Path store = tree.paths().report() / "finals.json";
  const auto finals = [&](const FinalsOptions& options) {
    tree.hold({kernel});
    Report report = tree.report();
    CHECK(hold_finals(report, options));
    return report.contests.at(0).finals;
  };
  CHECK_FALSE(finals({.play = simulated_finals(), .store = store})->reused);
  CHECK(finals({.play = simulated_finals(), .store = store})->reused);
  CHECK(finals({.play = nullptr, .store = store})->reused);
  CHECK_FALSE(finals({.play = simulated_finals(), .store = store, .rerun = true})->reused);
  kernel.compile.hash = "second";
  CHECK_FALSE(finals({.play = nullptr, .store = store}).has_value());
}

TEST_CASE("finals are reused while their entrants are unchanged, and when those return") {
  const SyntheticTree tree;
  std::vector<Record> records;
  for (int number = 1; number <= 6; ++number)
    records.push_back(SyntheticTree::passed(fmt::format("kernel{}", number), number));
  const auto reused = [&](const std::vector<Record>& selection) {
    tree.hold(selection);
    Report report = tree.report();
    hold_finals(report, {.play = simulated_finals(), .store = tree.paths().report() / "finals.json"});
    return report.contests.at(0).finals.value().reused;
  };
  CHECK_FALSE(reused(records));
  CHECK(reused({records.begin(), records.end() - 1}));
  CHECK_FALSE(reused({records.begin() + 1, records.end()}));
  CHECK(reused(records));
}

TEST_CASE("a baseline that fails on one problem keeps its ratios on the others") {
  const SyntheticTree tree;
  Record vendor = SyntheticTree::on_problems("vendor", {2, 2, 2});
  vendor.baseline = true;
  vendor.status = vendor.runs[0].status = Status::hung;
  tree.hold({SyntheticTree::on_problems("ours", {1, 1, 1}), vendor});
  const auto play = [](const Results& results, const auto& entries, const Run& run, const auto& options) {
    return simulated_finals({{"vendor", run.key == "problem1" ? 0 : 2}})(results, entries, run, options);
  };
  const Path store = tree.paths().report() / "finals.json";
  for (const PlayFinals& finals : {PlayFinals(play), PlayFinals()}) {
    Report report = tree.report();
    hold_finals(report, {.play = finals, .store = store});
    const Json winners = parse_json(results_json(report), "results")["winners_by_group"];
    CHECK(winners[0]["first_baseline"].is_null());
    CHECK(winners[1]["first_baseline"].is_null());
    CHECK(winners[1]["winner"]["figure"] == "final");
    CHECK(winners[2]["winner"]["baseline_ratio"].get<double>() == doctest::Approx(2).epsilon(0.01));
  }
}

TEST_CASE("finals that may not mark the records keep a failure in their own store") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("flaky", 1), SyntheticTree::passed("sound", 2)});
  const ScratchFolder elsewhere;
  for (const PlayFinals& play : {simulated_finals({{"flaky", 0}}), PlayFinals()}) {
    Report report = tree.report();
    CHECK(report.results.entries.at(0).outcome() == "ok");
    CHECK_FALSE(hold_finals(
        report, {.play = play, .store = elsewhere.path() / "finals.json", .marks_records = false}));
    CHECK(report.record(*report.contests.at(0).winner()).name == "sound");
    CHECK(report.contests[0].winner()->final_ms.has_value());
  }
}

TEST_CASE("with no GPU screening figures stand, but a broken one is a failure") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("kernel", 1), SyntheticTree::baseline("vendor", 1)});
  Report report = tree.report();
  CHECK(hold_finals(report, {.play = [](const auto&...) -> FinalsOutcome { throw NoDevice("no GPU"); }}));
  CHECK(summary(report).find("(screening)") != std::string::npos);
  CHECK(summary(report).find("times the speed") == std::string::npos);
  CHECK_FALSE(
      hold_finals(report, {.play = [](const auto&...) -> FinalsOutcome { throw DeviceError("error 999"); }}));
  CHECK(summary(report).find("error 999") != std::string::npos);
}

TEST_CASE("a failure in the finals goes into the record") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::passed("flaky", 1), SyntheticTree::passed("sound", 2)});
  Report report = tree.report();
  CHECK_FALSE(hold_finals(
      report, {.play = simulated_finals({{"flaky", 0}}), .store = tree.paths().report() / "finals.json"}));
  CHECK(tree.report().results.entries.at(0).outcome() == "crashed");
}

}  // namespace kernelfarm
