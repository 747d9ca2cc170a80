#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

namespace kernelfarm {

/// Nothing when the value would reach past the end.
template <class Value>
std::optional<Value> value_at(std::string_view bytes, std::uint64_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Value)) return std::nullopt;
  Value value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// The parts of a 64-bit ELF file that resource figures come from. It views the bytes that it was found in.
struct ElfImage {
  int machine = 0;
  std::vector<std::string_view> code;
  std::vector<std::string_view> notes;
};

/// The file itself, then the device code that a host object carries inside it.
std::vector<ElfImage> find_elf_images(std::string_view bytes);

}  // namespace kernelfarm
