#include <doctest/doctest.h>

#include "../refusal.hpp"
#include "report/formats.hpp"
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
  SUBCASE("it left the space") { write_file_atomically(paths.index(), "slow\n"); }
  SUBCASE("its record was cut short") { std::filesystem::resize_file(paths.record("fast"), 200); }
  CHECK(winner() == "slow");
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
  write_json(other.paths().sweep("sweep"), Sweep{.name = "sweep", .points = 7});
  CHECK_REFUSED(merge(other), "another space");
  Sweep other_sample = Tree(first.paths().root).sweep("sweep");
  ++other_sample.names_digest;
  write_json(other.paths().sweep("sweep"), other_sample);
  CHECK_REFUSED(merge(other), "sample");
}

}  // namespace kernelfarm
