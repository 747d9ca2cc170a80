#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kernelfarm {

/// What a code object says that it is. kernel_templates/abi/descriptor.hpp writes it.
class Descriptor {
 public:
  using Entries = std::vector<std::pair<std::string, std::string>>;

  /// Needs no GPU. Nothing when the binary carries no descriptor.
  static std::optional<Descriptor> find_in(std::string_view binary);

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }

  /// These throw std::runtime_error when the key is missing.
  [[nodiscard]] const std::string& text(std::string_view key) const;
  [[nodiscard]] int number(std::string_view key) const;

  [[nodiscard]] int number_or(std::string_view key, int otherwise) const;
  [[nodiscard]] bool flag(std::string_view key) const { return has(key) && text(key) == "true"; }

  /// "family<key=value, ...>"
  [[nodiscard]] std::string type_string() const;

 private:
  [[nodiscard]] const std::string* find(std::string_view key) const;

  Entries entries_;
};

}  // namespace kernelfarm
