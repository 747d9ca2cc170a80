#include "core/csv.hpp"

#include <doctest/doctest.h>

namespace kernelfarm {
namespace {

TEST_CASE("a CSV cell is quoted only where it must be") {
  CHECK(csv_cell("compv3") == "compv3");
  CHECK(csv_cell(true) == "true");
  CHECK(csv_cell(nullptr).empty());
  CHECK(csv_cell("4, 32, 1") == R"("4, 32, 1")");
  CHECK(csv_cell(R"(say "no")") == R"("say ""no""")");
  CHECK(csv_cell("two\nlines") == "\"two\nlines\"");
  CHECK(csv_cell(Json::array({1, 2})) == R"("[1,2]")");
}

TEST_CASE("text that looks like a formula stays text, and a negative number a number") {
  for (const std::string text : {"=cmd", "+1", "-1", "@SUM(A1)", "\t=1"}) CHECK(csv_cell(text) == "'" + text);
  CHECK(csv_cell("=1,2") == R"("'=1,2")");
  CHECK(csv_cell(-1.5) == "-1.5");
}

}  // namespace
}  // namespace kernelfarm
