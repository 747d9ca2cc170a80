#include "test_family.hpp"

namespace kernelfarm {
namespace {

const Family& tiled_family() {
  static const Family family = toy_family(R"json(
    "parameters": {"layout": "rc", "pipeline": "compv3", "tile": 64, "pad": false, "stages": 2},
    "choices": {"pipeline": ["compv3", "mem", "async"], "layout": ["rc", "cc", "rr"]},
    "applies": {"stages": "pipeline == 'async'"},
    "aliases": {"keys": {"kPad": "pad", "tile_a": "tile", "tile_b": "tile"}, "values": {"pipeline": {"memory": "mem"}},
                "parts": {"layout": ["layout_a", "layout_b"]}, "ignored": ["layout_c"]},
    "derived": {"threads": "2 * tile", "_stages": "pipeline == 'async' ? '_s{stages}' : ''"},
    "problem": {"m": 8, "n": 8},
    "instance_name": "{layout}_{pipeline}_{tile}_{pad:title}{_stages}")json");
  return family;
}

std::string tiles_of(const std::string& values) {
  Selection selection = select_from(tiled_family(), R"({"tile_config": {"tile": )" + values + "}}");
  Words tiles;
  for (const Pick& pick : selection.picks())
    tiles.push_back(plain_text(selection.visit(pick).config()["tile"]));
  return joined(tiles, " ");
}

std::string tiled(const std::string& sweep) { return listed(tiled_family(), sweep); }

}  // namespace

TEST_CASE("values are scalars, lists or ranges, less what is excluded") {
  CHECK(tiles_of("32") == "32");
  CHECK(tiles_of(R"([32, "16", 32, 8.0])") == "32 16 8");
  CHECK(tiles_of(R"({"min": 1, "max": 3})") == "1 2 3");
  CHECK(tiles_of(R"({"min": 64, "max": 256, "step": 256})") == "64");
  CHECK(tiles_of(R"({"Min": "64", "MAX": 256, "step": 64, "exclude": [192]})") == "64 128 256");
  CHECK(tiles_of(R"({"values": [7, 8], "min": 1, "max": 3, "exclude": 8})") == "7");
}

TEST_CASE("a mistyped space is refused by its key") {
  CHECK_REFUSED(tiles_of(R"({"values": [1], "execlude": [1]})"),
                "sweep.json: tile_config.tile: unknown key \"execlude\" (did you mean \"exclude\"?)");
  CHECK_REFUSED(tiles_of(R"({"min": 9, "max": 3})"), "tile_config.tile: min (9) is above max (3)");
  CHECK_REFUSED(tiles_of(R"({"min": 1, "max": 3, "step": 0})"), "tile.step: must be at least 1");
  CHECK_REFUSED(tiles_of(R"({"min": -9223372036854775808, "max": 9223372036854775807})"), "limit of 1000000");
  CHECK_REFUSED(tiles_of(R"({"values": [1], "exclude": [1]})"), "tile.exclude: it leaves no value");
  CHECK_REFUSED(tiles_of("[]"), "is empty");
  CHECK_REFUSED(tiles_of("1.5"), "expected an integer");
  CHECK_REFUSED(tiles_of("18446744073709551615"), "overflow");
  CHECK_REFUSED(tiled(R"({"trait_config": {"pipeline": ["compv33"]}})"),
                "sweep.json: trait_config.pipeline: unknown value \"compv33\" (did you mean \"compv3\"?)");
  CHECK_REFUSED(tiled(R"({"trate_config": {"pad": true}})"), "did you mean \"trait_config\"?");
  CHECK_REFUSED(tiled(R"({"pad": "maybe"})"), "pad: expected true or false");
  CHECK_REFUSED(tiled(R"({"tile": 1, "tile_config": {"Tile": 2}})"), "tile already has other values");
}

TEST_CASE("quoted booleans, letter case and aliases read as the family spells them") {
  CHECK(tiled(R"({"trait_config": {"pad": ["True"]}})") == "rc_compv3_64_True");
  CHECK(tiled(R"({"kPad": ["false", 1], "PIPELINE": " Memory "})") == "rc_mem_64_False rc_mem_64_True");
  CHECK(
      tiled(
          R"({"problem": {"layout_a": ["r", "C"], "layout_b": "c", "layout_c": "r", "tile_a": 8, "tile_b": 8}})") ==
      "rc_compv3_8_False cc_compv3_8_False");
  CHECK_REFUSED(tiled(R"({"layout_a": "r"})"), "\"layout_b\" is missing");
  CHECK(tiled(R"({"problem": {"description": "text"}, "multi_d_config": {"ops": ["Relu"]}})") == tiled("{}"));
}

TEST_CASE("objects set several parameters together") {
  CHECK(tiled(R"({"pairs": [{"tile": 1, "pad": true}, {"pad": false, "tile": [2, 3]}]})") ==
        "rc_compv3_1_True rc_compv3_2_False rc_compv3_3_False");
  CHECK_REFUSED(tiled(R"({"pairs": [{"tile": 1, "pad": true}, {"tile": 2}]})"), "pairs[1]: every object");
  const Family grouped =
      toy_family(R"("parameters": {"pair": [{"a": 1, "b": 2}, {"a": 1, "b": 3}], "c": [4, 5]})");
  CHECK(listed(grouped) == "toy_1_2_4 toy_1_2_5 toy_1_3_4 toy_1_3_5");
  CHECK(listed(grouped, R"({"b": 9, "c": 0})") == "toy_1_9_0");
}

TEST_CASE("a parameter that does not apply is neither multiplied nor recorded") {
  Selection selection = select_from(tiled_family(), R"({"pipeline": ["mem", "async"], "stages": [3, 4]})");
  CHECK(joined(names_in(selection), " ") == "rc_mem_64_False rc_async_64_False_s3 rc_async_64_False_s4");
  CHECK_FALSE(selection.visit(selection.picks()[0]).config().contains("stages"));
  CHECK(selection.visit(selection.picks()[2]).config()["stages"] == 4);
  CHECK(selection.visit(selection.picks()[2]).derived() == Json{{"threads", 128}});
  CHECK(tiled(R"({"both": [{"pipeline": "mem", "stages": [3, 4]}]})") == "rc_mem_64_False");
}

TEST_CASE("a file may be a union of spaces, add rules, and pin derived values") {
  CHECK(
      tiled(
          R"({"tile": [1, 2], "spaces": [{}, {"tile": [2, 3]}, {"pad": true, "rules": {"small": "tile < 2"}}]})") ==
      "rc_compv3_1_False rc_compv3_2_False rc_compv3_3_False rc_compv3_1_True");
  CHECK(tiled(R"({"tile": [32, 64, 128], "threads": "256"})") == "rc_compv3_128_False");
}

TEST_CASE("a sweep file may bring its problems") {
  const SweepFile file =
      sweep_from_text(tiled_family(), R"({"test_params": {"problem_sizes": [{"M": "4"}]}})");
  CHECK(json_text(file.problems) == R"([{"m":4,"n":8}])");
}

}  // namespace kernelfarm
