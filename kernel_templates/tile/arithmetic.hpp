#pragma once

#include "../arch/qualifiers.hpp"

namespace kernelfarm::tile {

KERNELFARM_SHARED_CODE constexpr int smaller(int left, int right) { return left < right ? left : right; }
KERNELFARM_SHARED_CODE constexpr int larger(int left, int right) { return left > right ? left : right; }
KERNELFARM_SHARED_CODE constexpr int ceil_div(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}
KERNELFARM_SHARED_CODE constexpr int round_up(int value, int multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// The largest power of two that divides `value`, up to `limit`.
KERNELFARM_SHARED_CODE constexpr int power_of_two_in(int value, int limit) {
  return smaller(value & -value, limit);
}

/// The largest divisor of `value` that is at most `limit`, or 1.
KERNELFARM_SHARED_CODE constexpr int divisor_up_to(int value, int limit) {
  int divisor = larger(limit, 1);
  while (value % divisor != 0) --divisor;
  return divisor;
}

/// `Type` is `IfTrue` or `IfFalse`. Kernels include no standard header.
template <bool Condition, class IfTrue, class IfFalse>
struct Choice {
  using Type = IfTrue;
};
template <class IfTrue, class IfFalse>
struct Choice<false, IfTrue, IfFalse> {
  using Type = IfFalse;
};

}  // namespace kernelfarm::tile
