#pragma once

#include <stdexcept>
#include <string>

#include "../abi/descriptor.hpp"

namespace kernelfarm::launch {

/// Reads the descriptor of a kernel that is compiled into this program, as the harness reads a code object's.
class DescriptorView {
 public:
  explicit DescriptorView(const abi::DescriptorText& descriptor) : lines_(descriptor.bytes) {}

  [[nodiscard]] bool has(const std::string& key) const {
    return lines_.find('\n' + key + '=') != std::string::npos;
  }

  [[nodiscard]] std::string text(const std::string& key) const {
    if (!has(key)) throw std::runtime_error("the kernel's descriptor has no " + key);
    const std::size_t start = lines_.find('\n' + key + '=') + key.size() + 2;
    return lines_.substr(start, lines_.find('\n', start) - start);
  }

  [[nodiscard]] int number(const std::string& key) const { return std::stoi(text(key)); }
  [[nodiscard]] int number_or(const std::string& key, int otherwise) const {
    return has(key) ? number(key) : otherwise;
  }
  [[nodiscard]] bool flag(const std::string& key) const { return has(key) && text(key) == "true"; }

 private:
  std::string lines_;
};

}  // namespace kernelfarm::launch
