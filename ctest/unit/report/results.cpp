#include <doctest/doctest.h>

#include "../refusal.hpp"
#include "core/hash.hpp"
#include "report/formats/formats.hpp"
#include "synthetic_tree.hpp"

namespace kernelfarm {

TEST_CASE("nothing stale is ranked") {
  const SyntheticTree tree;
  const Record fast = SyntheticTree::passed("fast", 1);
  tree.hold({fast, SyntheticTree::passed("slow", 2)});
  const TreePaths& paths = tree.paths();
  const auto winner = [&] {
    const Report report = tree.report();
    return report.record(*report.contests.at(0).winner()).name;
  };
  REQUIRE(winner() == "fast");
  SUBCASE("the binary changed") {
    CompileResult rebuilt = fast.compile;
    rebuilt.hash = "second";
    write_json(paths.status("fast"), rebuilt);
    CHECK(tree.report().results.entries[0].outcome() == "not_run");
  }
  SUBCASE("it no longer compiles") {
    write_json(paths.status("fast"), CompileResult{.status = Status::compile_failed});
    CHECK(tree.report().results.entries[0].outcome() == "compile_failed");
  }
  SUBCASE("it is being built again") {
    std::filesystem::remove(paths.status("fast"));
    CHECK(tree.report().results.entries[0].outcome() == "not_built");
  }
  SUBCASE("its instance names no sweep") { write_json(paths.instance("fast"), Json::object()); }
  SUBCASE("its record has a number for an object") {
    Record damaged = read_json(paths.record("fast"));
    damaged.compile.resources = 7;
    write_json(paths.record("fast"), damaged);
  }
  SUBCASE("it left the space") { write_file_atomically(paths.index(), "slow\n"); }
  SUBCASE("its record was cut short") { std::filesystem::resize_file(paths.record("fast"), 200); }
  CHECK(winner() == "slow");
}

TEST_CASE("a dropped problem is not ranked, and a new one leaves the instance untested") {
  const SyntheticTree tree;
  tree.hold({SyntheticTree::on_problems("fast", {1, 1}), SyntheticTree::on_problems("slow", {2, 2})});
  Sweep sweep = Tree(tree.paths().root).sweep("sweep");
  sweep.problems.erase(sweep.problems.begin());
  write_json(tree.paths().sweep("sweep"), sweep);
  REQUIRE(tree.report().contests.size() == 1);
  CHECK(tree.report().contests[0].key == "problem1");
  sweep.problems.push_back({{"m", 7}});
  write_json(tree.paths().sweep("sweep"), sweep);
  CHECK(tree.report().contests.empty());
  CHECK(tree.report().results.entries[0].record.reason == "not tested on 1 of its 2 problems");
}

TEST_CASE("a record whose fingerprint covers its whole list of problems counts, as back to back") {
  const SyntheticTree tree;
  Record record = SyntheticTree::passed("kernel", 1);
  tree.hold({record});
  record.fingerprint =
      sha256(R"(["sm_90a","ok","first","",)" + json_text(record.config) + R"(,{},"gemm","",[{"m":64}]])");
  write_json(tree.paths().record("kernel"), record);
  CHECK(tree.report().results.entries[0].outcome() == "ok");
  tree.set_timing(Timing::spaced);
  CHECK(tree.report().results.entries[0].outcome() == "not_run");
}

TEST_CASE("every format names the instances that have no result, and why") {
  const SyntheticTree tree;
  std::vector<Record> records;
  for (const char* name : {"sound", "unbuilt", "untested", "torn", "hollow", "nameless"})
    records.push_back(SyntheticTree::passed(name, 1));
  tree.hold(records);
  std::filesystem::remove(tree.paths().status("unbuilt"));
  std::filesystem::remove(tree.paths().record("untested"));
  std::filesystem::resize_file(tree.paths().record("torn"), 100);
  write_json(tree.paths().record("hollow"), Json::object());
  std::filesystem::resize_file(tree.paths().instance("nameless"), 10);
  const Report report = tree.report();
  for (const std::string& text :
       {summary(report), results_json(report), best_kernels(report), index_html(report)}) {
    for (const char* line : {"): unbuilt", "1 of 6 instances is not_run (not tested yet): untested",
                             "2 of 6 instances are not_run (results/torn.json is damaged): torn, hollow",
                             "(its instance.json is missing or damaged): nameless"})
      CHECK_MESSAGE(text.find(line) != std::string::npos, line);
  }
  CHECK(results_csv(report).find("results/hollow.json is damaged") != std::string::npos);
}

TEST_CASE("a wrong value in a tree's file is named by the file and its keys") {
  const SyntheticTree tree;
  const TreePaths& paths = tree.paths();
  write_json(paths.sweep("sweep"), Json::parse(R"({"rules": [{"name": "fits", "removed": "many"}]})"));
  CHECK_REFUSED(Tree(paths.root).sweep("sweep"),
                "sweep.json: rules: removed: type must be number, but is string");
  write_json(paths.sweep("sweep"), Json{{"problem_keys", 7}});
  CHECK_REFUSED(Tree(paths.root).sweep("sweep"),
                "sweep.json: problem_keys: type must be object, but is number");
  write_json(paths.settings(), Json::array());
  CHECK_REFUSED(Tree(paths.root), "tree.json: type must be object, but is array");
  write_json(paths.settings(), Json{{"arch", 90}});
  CHECK_REFUSED(Tree(paths.root), "tree.json: arch: type must be string, but is number");
  write_json(paths.settings(), Json{{"arch", "hopper"}});
  CHECK_REFUSED(Tree(paths.root), "tree.json: arch: unknown GPU target \"hopper\"");
  write_json(paths.settings(), Json{{"timing", "warm"}});
  CHECK_REFUSED(Tree(paths.root), "tree.json: timing: \"warm\" is not spaced or back_to_back");
}

TEST_CASE("shards merge, and a missing or unfinished one is named") {
  const SyntheticTree first("sm_90a", "0/3");
  const SyntheticTree last("sm_90a", "2/3");
  first.hold({SyntheticTree::passed("a", 2), SyntheticTree::baseline("vendor", 1)});
  last.hold(
      {SyntheticTree::passed("b", 1), SyntheticTree::passed("c", 1), SyntheticTree::baseline("vendor", 1)});
  std::filesystem::remove(last.paths().record("c"));
  const Report report =
      rank_results(load_results({first.paths().root, first.paths().root / "lost", last.paths().root}));
  CHECK(report.results.entries.size() == 4);
  CHECK(report.record(*report.contests.at(0).winner()).name == "b");
  for (const std::string& text :
       {summary(report), results_json(report), best_kernels(report), index_html(report)}) {
    CHECK(text.find("shard 1/3 is missing") != std::string::npos);
    CHECK(text.find("shard 2/3 in " + last.paths().root.string() + " is unfinished") != std::string::npos);
  }
}

TEST_CASE("trees that are no shards of one sweep are refused") {
  const SyntheticTree first("sm_90a", "0/2");
  const auto merge = [&](const SyntheticTree& other) {
    return load_results({first.paths().root, other.paths().root});
  };
  CHECK_REFUSED(merge(SyntheticTree("gfx942", "1/2")), "targets differ");
  CHECK_REFUSED(merge(SyntheticTree("sm_90a", "1/3")), "shard counts differ");
  CHECK_REFUSED(merge(first), "given twice");
  const SyntheticTree other("sm_90a", "1/2");
  other.set_timing(Timing::spaced);
  CHECK_REFUSED(merge(other), "KERNELFARM_TIMING differ");
  other.set_timing(Timing::back_to_back);
  write_json(other.paths().sweep("sweep"), Sweep{.name = "sweep", .points = 7});
  CHECK_REFUSED(merge(other), "another space");
  Sweep other_sample = Tree(first.paths().root).sweep("sweep");
  ++other_sample.names_digest;
  write_json(other.paths().sweep("sweep"), other_sample);
  CHECK_REFUSED(merge(other), "sample");
}

TEST_CASE("whole trees merge only where an instance in both is the same, on the same problems") {
  const SyntheticTree first;
  const SyntheticTree other;
  const auto merge = [&] { return load_results({first.paths().root, other.paths().root}); };
  first.hold({SyntheticTree::passed("a", 1)});
  other.hold({SyntheticTree::passed("a", 2)});
  CHECK(merge().entries.size() == 1);
  other.hold({SyntheticTree::passed("a", 2, "bf16")});
  CHECK_REFUSED(merge(), "both hold a, with different");
  other.hold({SyntheticTree::on_problems("a", {1, 2})});
  CHECK_REFUSED(merge(), "both hold a, with different");
}

}  // namespace kernelfarm
