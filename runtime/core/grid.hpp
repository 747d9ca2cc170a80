#pragma once

#include <limits>

namespace kernelfarm {

/// AMD counts a grid's threads in 32 bits.
inline bool exceeds_grid(double workgroups, int threads) {
  return workgroups * threads > std::numeric_limits<unsigned>::max();
}

}  // namespace kernelfarm
