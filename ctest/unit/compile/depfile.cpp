#include "compile/depfile.hpp"

#include <doctest/doctest.h>

namespace kernelfarm {
namespace {

TEST_CASE("depfiles are read as gcc, clang and nvcc write them") {
  const Dependencies expected{"source.cu", "/a b/c.hpp"};
  CHECK(parse_depfile("object.o: source.cu \\\n /a\\ b/c.hpp\n") == expected);
  CHECK(parse_depfile("object.o : source.cu \\\n    /a\\ b/c.hpp\n\n/a\\ b/c.hpp:\n") == expected);
  CHECK(parse_depfile("").empty());
}

TEST_CASE("any path survives a depfile") {
  const Dependencies paths{"/with space/a.hpp", "/ünï/#1/$x.hpp", "/a:b"};
  CHECK(parse_depfile(depfile_text("/a tree/status.json", paths)) == paths);
}

}  // namespace
}  // namespace kernelfarm
