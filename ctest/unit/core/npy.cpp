#include "core/npy.hpp"

#include <doctest/doctest.h>

#include "../refusal.hpp"

namespace kernelfarm {
namespace {

using namespace std::string_literals;

NpyArray npy_of(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran_order = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran_order + ", 'shape': " + shape + ", }\n";
  return parse_npy("\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data, "a.npy");
}

TEST_CASE("a .npy file is read in every type and byte order") {
  CHECK(npy_of("<f4", "(2,)", "\0\0\x80\x3F\0\0\x20\xC0"s).values == std::vector{1.0, -2.5});
  CHECK(npy_of(">f4", "(1,)", "\x3F\x80\0\0"s).values == std::vector{1.0});
  CHECK(npy_of("<f2", "(2,)", "\0\x3C\1\0"s).values == std::vector{1.0, 0x1p-24});
  CHECK(npy_of("<f8", "()", "\0\0\0\0\0\0\xE0\x3F"s).values == std::vector{0.5});
  CHECK(npy_of("|u1", "(1L, 2L)", "\xFF\x7F").values == std::vector{255.0, 127.0});
  CHECK(npy_of("<i2", "(1,)", "\xFE\xFF").values == std::vector{-2.0});
  CHECK(npy_of("<f4", "(0, 3)", "").values.empty());
}

TEST_CASE("a .npy file in Fortran order comes back in C order") {
  CHECK(npy_of("|u1", "(2, 3)", "\1\4\2\5\3\6", "True").values == std::vector<double>{1, 2, 3, 4, 5, 6});
  CHECK(npy_of("|u1", "(2, 2, 2)", "\1\5\3\7\2\6\4\10", "True").values ==
        std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8});
}

TEST_CASE("a written .npy file has an aligned header, and reads back") {
  for (const NpyArray& array : {NpyArray{{3}, {1, -0.5, 65504}}, NpyArray{{2, 1, 1}, {0, 3}}}) {
    const std::string bytes = npy_bytes(array);
    CHECK((bytes.size() - 4 * array.values.size()) % 64 == 0);
    CHECK(parse_npy(bytes, "").shape == array.shape);
    CHECK(parse_npy(bytes, "").values == array.values);
  }
}

TEST_CASE("a bad .npy file is refused with its name and the cause") {
  CHECK_REFUSED(parse_npy("PK\3\4 an archive of arrays", "a.npy"), "a.npy: not a .npy file");
  CHECK_REFUSED(parse_npy(npy_bytes({{1}, {1}}).substr(0, 40), "a.npy"), "ends inside its header");
  CHECK_REFUSED(npy_of("<c8", "(1,)", "12345678"), "'<c8' is not a real number");
  CHECK_REFUSED(npy_of("<f4", "(2,)", "1234567"), "7 bytes of data are too few for shape (2,)");
  CHECK_REFUSED(npy_of("<f4", "(4294967296, 4294967296)", ""), "too few");
  CHECK_REFUSED(npy_of("<f4", "(-1,)", ""), "something other than sizes");
  CHECK_REFUSED(npy_of("<f4", "[1]", "1234"), "not a tuple");
}

}  // namespace
}  // namespace kernelfarm
