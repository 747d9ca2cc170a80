#include "core/descriptor.hpp"

#include <fmt/core.h>

#include <charconv>
#include <stdexcept>

#include "abi/descriptor.hpp"

namespace kernelfarm {

std::optional<Descriptor> Descriptor::find_in(std::string_view binary) {
  constexpr std::string_view mark = KERNELFARM_DESCRIPTOR_MARK;
  Descriptor longest;
  // An unoptimised host build also holds the bare mark, as a string literal.
  for (auto start = binary.find(mark); start != std::string_view::npos;
       start = binary.find(mark, start + 1)) {
    std::string_view rest = binary.substr(start + mark.size(), abi::descriptor_bytes);
    rest = rest.substr(0, rest.find('\0'));
    Entries entries;
    for (auto end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
      const auto equals = rest.find('=');
      if (equals > end) break;
      entries.emplace_back(rest.substr(0, equals), rest.substr(equals + 1, end - equals - 1));
      rest.remove_prefix(end + 1);
    }
    if (entries.size() > longest.entries_.size()) longest.entries_ = std::move(entries);
  }
  if (longest.entries_.empty()) return std::nullopt;
  return longest;
}

const std::string* Descriptor::find(std::string_view key) const {
  for (const auto& [name, value] : entries_) {
    if (name == key) return &value;
  }
  return nullptr;
}

const std::string& Descriptor::text(std::string_view key) const {
  if (const std::string* value = find(key)) return *value;
  throw std::runtime_error(fmt::format("the kernel's descriptor has no \"{}\"", key));
}

int Descriptor::number(std::string_view key) const {
  const std::string& digits = text(key);
  int value = 0;
  const char* end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    throw std::runtime_error(fmt::format("the kernel's descriptor has {}={}, not a number", key, digits));
  }
  return value;
}

int Descriptor::number_or(std::string_view key, int otherwise) const {
  return has(key) ? number(key) : otherwise;
}

std::string Descriptor::type_string() const {
  std::string arguments;
  for (const auto& [name, value] : entries_) {
    if (name != "family") arguments += fmt::format("{}{}={}", arguments.empty() ? "" : ", ", name, value);
  }
  return fmt::format("{}<{}>", has("family") ? text("family") : "kernel", arguments);
}

}  // namespace kernelfarm
