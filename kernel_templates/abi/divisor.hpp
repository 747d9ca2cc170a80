#pragma once

#include "../arch/qualifiers.hpp"

namespace kernelfarm::abi {

/// Division by a value that the host knows, as a multiplication: GPUs have no integer divider.
/// Exact for numerators in [0, 2^31).
struct Divisor {
  int value = 1;
  unsigned multiplier = 1U << 31;
  int shift = 31;

  static constexpr Divisor of(int value) {
    int shift = 31;
    while ((1LL << (shift - 31)) < value) ++shift;
    const unsigned long long wide = value;
    return {value, static_cast<unsigned>(((1ULL << shift) + wide - 1) / wide), shift};
  }

  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr int divide(int numerator) const {
    return static_cast<int>(static_cast<unsigned long long>(static_cast<unsigned>(numerator)) * multiplier >>
                            shift);
  }

  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr int remainder(int numerator) const {
    return numerator - divide(numerator) * value;
  }
};

}  // namespace kernelfarm::abi
