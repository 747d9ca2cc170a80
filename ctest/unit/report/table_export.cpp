#include "report/export/table_export.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <set>

#include "../runtime/described_kernels.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "report/export/set_cover.hpp"
#include "report/export/table_file.hpp"
#include "synthetic_tree.hpp"

namespace kernelfarm {
namespace {

/// A kernel with one time for each problem.
Record tuned_kernel(const SyntheticTree& tree, const std::string& name, bool padded,
                    const std::vector<double>& times, int tile = 64) {
  Record record = SyntheticTree::passed(name, 1);
  const std::string code = cubin_header(90) + described_code(tile, padded) + "name=" + name + '\n';
  write_file_atomically(tree.paths().root / record.compile.binary, code);
  record.arch = "sm_90a";
  record.config.update({{"tile_m", tile}, {"pad_m", padded}});
  record.compile.hash = sha256(code);
  record.runs.clear();
  for (const double time : times) {
    const std::size_t size = 1024 * (record.runs.size() + 1);
    Run& run = record.runs.emplace_back(SyntheticTree::passed(name, time).runs[0]);
    run.problem = {{"m", size}, {"n", size}, {"k", size}, {"split_k", 1}};
    run.key = std::to_string(size);
  }
  return record;
}

std::set<std::string> kernel_names(const ExportedTable& exported) {
  std::set<std::string> names;
  for (const TableKernel& kernel : exported.table.kernels) names.insert(kernel.name);
  return names;
}

}  // namespace

TEST_CASE("a table holds the winners and a fallback, or the fewest kernels within a margin") {
  const SyntheticTree tree;
  std::vector records{
      tuned_kernel(tree, "first", false, {1, 2}),       tuned_kernel(tree, "second", false, {2, 1}),
      tuned_kernel(tree, "both", false, {1.01, 1.015}), tuned_kernel(tree, "padded", true, {3, 3}),
      tuned_kernel(tree, "slow_padded", true, {4, 4}),  tuned_kernel(tree, "vendor", true, {0.1, 0.1})};
  records.back().baseline = true;
  tree.hold(records);
  const Report report = tree.report();
  const ExportedTable winners = export_table(report);
  CHECK(kernel_names(winners) == std::set<std::string>{"first", "second", "padded"});
  CHECK(winners.table.fallbacks.at("gemm fp16 rcr") == "padded");
  CHECK(winners.table.problems.at(1).choices.at(0).kernel == "second");
  CHECK(kernel_names(export_table(report, {.within = 0.02})) == std::set<std::string>{"both", "padded"});
  CHECK(export_table(report, {.within = 0.012}).table.kernels.size() == 3);
  CHECK(export_table(report, {.all = true}).table.kernels.size() == 5);
  CHECK(export_table(report, {.datatype = "bf16"}).table.kernels.empty());

  write_table(tree.paths().root / "table/dispatch.json", winners.table);
  CHECK(bundle_table(read_table(tree.paths().root / "table/dispatch.json")) == bundle_table(winners.table));
  write_file_atomically(tree.paths().root / records[0].compile.binary, "replaced");
  CHECK_THROWS_AS(export_table(report), InputError);
}

TEST_CASE("each problem keeps its best kernel for odd shapes, however far behind") {
  const SyntheticTree tree;
  tree.hold({tuned_kernel(tree, "whole_tiles", false, {1, 1}), tuned_kernel(tree, "small", true, {2, 8}),
             tuned_kernel(tree, "large", true, {6, 2}), tuned_kernel(tree, "neither", true, {7, 9})});
  CHECK(kernel_names(export_table(tree.report())) == std::set<std::string>{"whole_tiles", "small", "large"});
}

TEST_CASE("a runner-up is kept if its tiles fit the shapes between the tuned ones better") {
  const SyntheticTree tree;
  const auto exported = [&](const std::vector<double>& times) {
    const auto behind = [&](double factor) {
      std::vector<double> slower = times;
      for (double& time : slower) time *= factor;
      return slower;
    };
    tree.hold(
        {tuned_kernel(tree, "large", true, times, 256), tuned_kernel(tree, "twin", true, behind(1.01), 256),
         tuned_kernel(tree, "small", true, behind(1.02), 128), tuned_kernel(tree, "slow", true, behind(9))});
    return kernel_names(export_table(tree.report()));
  };
  CHECK(exported({1}) == std::set<std::string>{"large"});
  CHECK(exported({1, 4, 12, 30}) == std::set<std::string>{"large", "small"});
}

TEST_CASE("problems that differ in a key of any type keep their own winners") {
  const SyntheticTree tree;
  const Json operation =
      Json::parse(R"({"tensors": {"y": {"type": "fp32", "shape": ["rows"], "output": true}}})");
  write_json(tree.paths().sweep("sweep"), Sweep{.name = "sweep", .family = "masked", .operation = operation});
  const Json values = Json::array({true, false, "wide", 0.5, 0.25, Json::array({1, 2})});
  std::vector<Record> records;
  for (std::size_t best = 0; best < values.size(); ++best) {
    std::vector<double> times(values.size(), 2);
    times[best] = 1;
    Record& record = records.emplace_back(tuned_kernel(tree, fmt::format("best_{}", best), false, times));
    record.kind = "module";
    for (std::size_t index = 0; index < values.size(); ++index)
      record.runs[index].problem = {{"rows", 8}, {"mode", values[index]}};
  }
  tree.hold(records);
  const DispatchTable table = export_table(tree.report()).table;
  REQUIRE(table.problems.size() == values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    CHECK(table.problems[index].sizes == ProblemSizes{{"rows", 8}});
    CHECK(table.problems[index].settings == ProblemSettings{{"mode", json_text(values[index])}});
    CHECK(table.problems[index].choices.at(0).kernel == records[index].name);
  }
}

TEST_CASE("unverified kernels come last, whatever their group's name") {
  const SyntheticTree tree;
  std::vector records{tuned_kernel(tree, "unchecked", false, {1}), tuned_kernel(tree, "checked", false, {2})};
  records[0].status = records[0].runs[0].status = Status::unverified;
  records[0].runs[0].group = "gemm (unverified)";
  tree.hold(records);
  const DispatchTable table = export_table(tree.report(), {.unverified = true}).table;
  CHECK(table.kernels.at(0).name == "checked");
  CHECK(table.kernels.at(1).name == "unchecked");
}

TEST_CASE("a time on padded rows is not ranked against one on packed rows") {
  const SyntheticTree tree;
  std::vector records{tuned_kernel(tree, "padded_rows", false, {1, 4}),
                      tuned_kernel(tree, "packed_rows", false, {2, 3})};
  for (Record& record : records) {
    record.runs[0].problem = record.runs[1].problem;
    record.runs[0].problem["stride_a"] = 4096;
    record.runs[0].key = record.runs[1].key + "_stridea4096";
  }
  tree.hold(records);
  const DispatchTable table = export_table(tree.report()).table;
  CHECK(table.problems.at(0).choices.at(0).kernel == "packed_rows");
  CHECK(table.problems.at(1).sizes.at("stride_a") == 4096);
}

TEST_CASE("export warns of a lone shard, of no finals and of no fallback, and refuses a merge with a gap") {
  const SyntheticTree tree("sm_90a", "0/2");
  tree.hold({tuned_kernel(tree, "whole_tiles", false, {1})});
  const std::vector<std::string> warnings = export_table(tree.report()).warnings;
  CHECK(warnings.at(0).ends_with("shard 1/2 is missing"));
  CHECK(warnings.at(1).find("no current finals") != std::string::npos);
  CHECK(warnings.at(2).find("no fallback") != std::string::npos);
  CHECK_THROWS_AS(export_table(rank_results(load_results({tree.paths().root, tree.paths().root / "lost"}))),
                  InputError);
}

TEST_CASE("export warns of finals that left instances out, or that shared the GPU") {
  const SyntheticTree tree;
  tree.hold({tuned_kernel(tree, "padded", true, {1})});
  Report report = tree.report();
  REQUIRE(hold_finals(report, {.play = simulated_finals()}));
  CHECK(export_table(report).warnings.empty());
  report.contests.at(0).finals = {.device = "Test GPU", .shared = true, .left_out = 2};
  const std::vector<std::string> warnings = export_table(report).warnings;
  CHECK(warnings.at(0).starts_with("the finals of 1 problem had no room"));
  CHECK(warnings.at(1).starts_with("the finals of 1 problem shared the GPU"));
}

TEST_CASE("export counts and names the instances that are untested") {
  const SyntheticTree tree;
  tree.hold({tuned_kernel(tree, "tested", true, {2}), tuned_kernel(tree, "untested", true, {1})});
  std::filesystem::remove(tree.paths().record("untested"));
  CHECK(export_table(tree.report())
            .warnings.at(0)
            .ends_with("1 of 2 instances is not_run (not tested yet): untested"));
}

TEST_CASE("a cover is as small as the smallest of all subsets") {
  constexpr unsigned members = 9;
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::vector<std::size_t>> needs(12);
    std::vector<unsigned> masks;
    for (std::vector<std::size_t>& need : needs) {
      masks.push_back(1U << random() % members | 1U << random() % members | 1U << random() % members);
      for (unsigned member = 0; member < members; ++member) {
        if ((masks.back() >> member & 1) != 0) need.push_back(member);
      }
    }
    const auto covers = [&](unsigned set) {
      return std::ranges::all_of(masks, [&](unsigned mask) { return (mask & set) != 0; });
    };
    int fewest = members;
    for (unsigned set = 0; set < 1U << members; ++set)
      fewest = covers(set) ? std::min(fewest, std::popcount(set)) : fewest;
    unsigned found = 0;
    for (const std::size_t member : smallest_cover(needs).members) found |= 1U << member;
    REQUIRE(covers(found));
    REQUIRE(std::popcount(found) == fewest);
  }
}

}  // namespace kernelfarm
