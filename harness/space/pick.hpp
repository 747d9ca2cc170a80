#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kernelfarm {

/// A point that passed the rules: enough to name it and to return to it.
struct Pick {
  std::size_t space = 0;
  std::vector<std::uint32_t> rows;
  std::string name;
  std::uint64_t name_hash = 0;
  std::uint64_t config_hash = 0;
};

}  // namespace kernelfarm
