#pragma once

#include "../arch/isa.hpp"
#include "../arch/qualifiers.hpp"

#define KERNELFARM_DESCRIPTOR_MARK "kernelfarm descriptor 1\n"

namespace kernelfarm::abi {

constexpr int descriptor_bytes = 1024;

/// Lines of `key=value`, built at compile time from the types and constants that the kernel really uses.
/// The harness launches from them, and fails an instance where one disagrees with its parameters.
struct DescriptorText {
  char bytes[descriptor_bytes] = KERNELFARM_DESCRIPTOR_MARK;
  int size = sizeof(KERNELFARM_DESCRIPTOR_MARK) - 1;

  KERNELFARM_SHARED_CODE constexpr void text(const char* key, const char* value) {
    append(key);
    append("=");
    append(value);
    append("\n");
  }

  KERNELFARM_SHARED_CODE constexpr void flag(const char* key, bool value) {
    text(key, value ? "true" : "false");
  }

  KERNELFARM_SHARED_CODE constexpr void number(const char* key, unsigned value) {
    char digits[11] = {};
    int first = 10;
    do {
      digits[--first] = static_cast<char>('0' + value % 10);
      value /= 10;
    } while (value != 0);
    text(key, digits + first);
  }

  /// The keys `<stem>_m`, `<stem>_n` and `<stem>_k`.
  KERNELFARM_SHARED_CODE constexpr void extents(const char* stem, unsigned m, unsigned n, unsigned k) {
    append(stem);
    number("_m", m);
    append(stem);
    number("_n", n);
    append(stem);
    number("_k", k);
  }

  /// How to launch a kernel that must have matrix instructions.
  KERNELFARM_SHARED_CODE constexpr void matrix_kernel(const char* family, unsigned threads,
                                                      unsigned shared_bytes) {
    text("family", family);
    number("threads", threads);
    number("shared_bytes", shared_bytes);
    number("dynamic_shared_bytes", arch::shared_memory_is_dynamic ? shared_bytes : 0);
    flag("matrix", true);
  }

  KERNELFARM_SHARED_CODE constexpr void append(const char* more) {
    while (*more != 0) bytes[size++] = *more++;
  }
};

}  // namespace kernelfarm::abi

/// Puts a constant expression of type DescriptorText into the code object.
#define KERNELFARM_DESCRIPTOR(...) \
  extern "C" KERNELFARM_EXPORTED_CONSTANT kernelfarm::abi::DescriptorText kernelfarm_descriptor = __VA_ARGS__;
