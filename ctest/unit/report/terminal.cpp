#include <doctest/doctest.h>

#include "report/formats/formats.hpp"
#include "report/formats/parameters.hpp"
#include "report/formats/text_layout.hpp"
#include "runtime/core/spelling.hpp"
#include "sample_reports.hpp"

namespace kernelfarm {
namespace {

/// With each run of spaces and line breaks as one space. Checks that every line fits.
std::string words_on_screen(const std::string& text) {
  std::string words;
  for (const std::string& line : split_list(text, "\n")) {
    CHECK_MESSAGE(line.size() <= 100, line);
    for (const std::string& word : split_list(line, " ")) words += word + ' ';
  }
  return words;
}

void check_shown(const std::string& words, const std::string& part) {
  CHECK_MESSAGE(words.find(part) != std::string::npos, part, " is not in: ", words);
}

}  // namespace

TEST_CASE("the terminal has a row a problem, then the overall figure and the next command") {
  const SyntheticTree tree;
  const Report report = samples::gemm_suite(tree);
  const std::string words = words_on_screen(write_reports(report, tree.paths().report()));
  check_shown(words, "m1024_n1024_k1024_splitk1 tile_n=128 stages=5 cluster_m=1 301.8 0.007116 1.000 m1000_");
  check_shown(words, "On 12 problems: no ratio, as the sweep has no baseline");
  check_shown(words, "gemm fp16 rcr: 1.013 against vendor_fp16 (lowest 0.909, slower on 5 of 12)");
  CHECK(words.ends_with(" kernelfarm export " + Tree(tree.paths().root).paths().root.string() + ' '));
  CHECK(words_on_screen(read_file(tree.paths().report() / "terminal.txt")) == words);

  check_shown(read_file(tree.paths().report() / "summary.txt"),
              report.record(*report.contests[0].winner()).name);
  const Json mean = read_json(tree.paths().report() / "results.json")["ratios_by_group"][1];
  CHECK(mean["geometric_mean"].get<double>() == doctest::Approx(1.0126).epsilon(1e-4));
  CHECK(mean["lowest_problem_key"] == "m128_n128_k16384_splitk1");
}

TEST_CASE("long keys lose what all share, and parameters that do not fit are left out whole") {
  const SyntheticTree tree;
  const std::string words = words_on_screen(terminal_tables(samples::losses(tree)));
  check_shown(words, "conv fp16, all with c256 k256 g1 i28x28 f3x3 s1x1 p1x1 d1x1 Problem");
  check_shown(words, "=128 ... 0.12200 0.263 n29 ");
  check_shown(words, "0.490 against vendor (lowest 0.263, slower on 64 of 64)");
}

TEST_CASE("a group has one mean, though its baseline has an instance for each kind of problem") {
  const SyntheticTree tree;
  std::vector records{SyntheticTree::on_problems("ours", {1, 1}), SyntheticTree::baseline("vendor_narrow", 4),
                      SyntheticTree::baseline("vendor_wide", 0.5)};
  for (const std::size_t problem : {0, 1}) {
    records[1 + problem].family = "a_vendor_s_library_with_a_name_that_leaves_no_room";
    records[1 + problem].runs[0].key = records[0].runs[problem].key;
  }
  const std::string text = terminal_tables(samples::report_of(tree, records, "sweep"));
  CHECK_MESSAGE(text.ends_with("faster\n  gemm fp16 rcr: 1.414 against " + records[1].family +
                               "\n    (lowest 0.500, slower on 1 of 2)\n"),
                text);
}

TEST_CASE("a remark whose figures vary is said once") {
  const SyntheticTree tree;
  Report report = samples::report_of(
      tree, {SyntheticTree::on_problems("ours", {1, 1}), SyntheticTree::on_problems("other", {2, 2})},
      "sweep");
  report.contests.at(0).finals->drift = -0.04;
  report.contests.at(1).finals->drift = 0.05;
  check_shown(words_on_screen(terminal_tables(report)),
              "On 2 problems: times drifted by -4.0% (on the first of them) ");
}

TEST_CASE("the axes of a shape are one parameter") {
  const SyntheticTree tree;
  std::vector records{SyntheticTree::passed("a", 1), SyntheticTree::passed("b", 2),
                      SyntheticTree::passed("c", 2)};
  for (Record& record : records) record.config["tile_n"] = 64;
  records[1].config["tile_m"] = records[2].config["tile_n"] = 32;
  check_shown(words_on_screen(terminal_tables(samples::report_of(tree, records, "sweep"))),
              " tile=128x64 a 1.0 1.000 ");
}

TEST_CASE("a shape reads m, n, k in whatever order they are declared, and is never named family") {
  const SyntheticTree tree;
  std::vector records{SyntheticTree::passed("a", 1), SyntheticTree::passed("b", 2)};
  records[0].config = {{"tile_k", 8}, {"tile_n", 64}, {"tile_m", 16}, {"family_m", 1}, {"family_n", 3}};
  records[1].config = {{"tile_k", 4}, {"tile_n", 32}, {"tile_m", 16}, {"family_m", 1}, {"family_n", 3}};
  check_shown(words_on_screen(terminal_tables(samples::report_of(tree, records, "sweep"))),
              " tile=16x64x8 a ");
  CHECK(shapes_text(records[0].config) == "tile=16x64x8");
}

TEST_CASE("a missing ratio has its cause") {
  const SyntheticTree tree;
  Record vendor = SyntheticTree::baseline("vendor", 1);
  const auto shown = [&] {
    return words_on_screen(
        terminal_tables(samples::report_of(tree, {SyntheticTree::passed("a", 1), vendor}, "sweep")));
  };
  vendor.status = vendor.runs[0].status = Status::unsupported;
  vendor.runs[0].reason = "no algorithm";
  check_shown(shown(), "no ratio, as the baseline vendor is unsupported: no algorithm");
  vendor.runs.clear();
  vendor.status = Status::compile_failed;
  vendor.reason = "module.cpp:1: error: no header";
  check_shown(shown(), "no ratio, as the baseline vendor is compile_failed: no header");
  tree.hold({SyntheticTree::passed("a", 1), SyntheticTree::baseline("vendor", 1)});
  check_shown(words_on_screen(terminal_tables(tree.report())), "no ratio, as the finals were not run");
}

TEST_CASE("with no GPU the terminal shows what compiled, and where to run it") {
  const SyntheticTree tree("gfx950");
  tree.hold({SyntheticTree::failed("a", Status::no_device, "no GPU"),
             SyntheticTree::failed("b", Status::compile_failed, "error: no")});
  const std::string words = words_on_screen(write_reports(tree.report(), tree.paths().report()));
  check_shown(words, "Sweep Instances Compiled Failed Most registers With spills sweep 2 1 1 96 0 ");
  check_shown(words, "on a machine with a gfx950 GPU, to verify and time the kernels: ctest --test-dir /");
}

TEST_CASE("with no emulator the report says that, and asks for no GPU") {
  const SyntheticTree tree("emu-gfx942");
  tree.hold({SyntheticTree::failed("a", Status::no_device, "built without Boost.Context")});
  const std::string words = words_on_screen(write_reports(tree.report(), tree.paths().report()));
  check_shown(words, "Nothing ran: no emulator was built (built without Boost.Context)");
  CHECK(words.find("emu-gfx942 GPU") == std::string::npos);
}

TEST_CASE("a shard may be empty") {
  const SyntheticTree tree;
  tree.hold({});
  check_shown(words_on_screen(write_reports(tree.report(), tree.paths().report())),
              "the tree has no instances");
}

TEST_CASE("text is cut between letters, a name between its parts, and a command between words") {
  CHECK(shortened("ääääääääääää", 12) == "ä...äää");
  CHECK(shortened("gemm_universal_fp16_128x256x64_s4", 20) == "gemm...128x256x64_s4");
  CHECK(shortened("gemm_universal_fp16_128x256x64_s4", 19) == "gemm...s4");
  const std::string path(60, 'p');
  CHECK(wrapped_command({"run", path, "a " + path}) == "  run " + path + " \\\n    'a " + path + "'\n");
}

}  // namespace kernelfarm
