#include "space/problems.hpp"

#include "../refusal.hpp"
#include "../scratch_folder.hpp"

namespace kernelfarm {
namespace {

ProblemKeys matrix_keys() {
  return ProblemKeys(
      parse_json(R"({"m": {"default": 8, "min": 1, "required": true, "aliases": ["rows"]}, "n": 16,
                                    "mode": {"default": "forward", "choices": ["forward"]}})",
                 "keys"));
}

std::string sizes_in(const std::string& name, const std::string& contents) {
  ScratchFolder folder;
  Words sizes;
  for (const Json& problem : matrix_keys().read_file(folder.write(name, contents))) {
    sizes.push_back(plain_text(problem["m"]) + "x" + plain_text(problem["n"]));
  }
  return joined(sizes, " ");
}

}  // namespace

TEST_CASE("a problem gets every key, in the family's spelling") {
  CHECK(json_text(matrix_keys().normalise({{"MODE", "Forward"}, {"N", "32"}}, "flags")) ==
        R"({"m":8,"n":32,"mode":"forward"})");
  CHECK_REFUSED(matrix_keys().normalise({{"m", 0}}, "flags"), "flags: m: must be at least 1");
  CHECK_REFUSED(matrix_keys().normalise({{"m", 1}, {"rows", 2}}, "flags"), "duplicate key \"m\"");
  CHECK_REFUSED(matrix_keys().normalise({{"mode", "backward"}}, "flags"), "unknown value \"backward\"");
  CHECK(ProblemKeys(Json::object()).normalise({{"size", "4"}}, "flags") == Json{{"size", 4}});
}

TEST_CASE("problem files are JSON in either form") {
  CHECK(
      sizes_in("p.json", R"({"problems": [{"M": 1, "N": 2, "name": "a"}, {"m": 1, "n": 2}, {"rows": 3}]})") ==
      "1x2 3x16");
  CHECK(sizes_in("p", R"([{"M": 1}])") == "1x16");
  CHECK_REFUSED(sizes_in("p.json", R"([{"m": 1}, {"n": 2}])"), "p.json: [1]: the key \"m\" is missing");
  CHECK_REFUSED(sizes_in("p.json", R"([{"m": 1, "q": 2}])"), "unknown key \"q\"");
  CHECK_REFUSED(sizes_in("p.json", "[]"), "it holds no problem");
}

TEST_CASE("problem files are CSV as spreadsheets save it") {
  for (const char* table : {
           "M,N\n4096,2\n3,\n",
           "\xEF\xBB\xBFsep=;\r\nShapes, for May;;\r\n;;\r\n;\"m\";\" N \"\r\n;4.096;2,00\r\n\r\n# "
           "gone\r\n;3;\r\n;;\r\n",
           "name\tn\trows\r\"two\nlines, \"\"quoted\"\"\"\t2.0\t4 096\rb\t16\t'3\rTotal\t18\t4099",
           "#,m,n\n1,\"4,096\",2\n#,m,n\n2,3.00E+00\n",
       }) {
    CAPTURE(table);
    CHECK(sizes_in("p.csv", table) == "4096x2 3x16");
  }
}

TEST_CASE("a table that cannot be read for certain is refused by its line") {
  CHECK_REFUSED(sizes_in("p.csv", "m;n\n1;2\n4.000;2\n"), "p.csv:3: m: \"4.000\" can be read in two ways");
  CHECK_REFUSED(sizes_in("p.csv", "m,n\n4,096,2\n"), "p.csv:2: the row has more cells");
  CHECK_REFUSED(sizes_in("p.csv", "m,n\n1.5,2\n"), "p.csv:2: m: expected an integer");
  CHECK_REFUSED(sizes_in("p.csv", "m,n,M\n1,2,3\n"), "duplicate column");
  CHECK_REFUSED(sizes_in("p.csv", "m,mdoe\n1,forward\n"), "did you mean \"mode\"?");
  CHECK_REFUSED(sizes_in("p.csv", "m,n\n\"1,2\n"), "p.csv:2: a quote is never closed");
  CHECK_REFUSED(sizes_in("p.csv", "1,2\n"), "whose header has the keys");
}

}  // namespace kernelfarm
