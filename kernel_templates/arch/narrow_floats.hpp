#pragma once

#include "instructions.hpp"

namespace kernelfarm {
namespace arch {

/// A 16-bit float in memory. Arithmetic on it is done in fp32, and storing rounds to nearest even.
template <Element Type>
struct NarrowFloat {
  unsigned short bits;

  NarrowFloat() = default;
  KERNELFARM_DEVICE NarrowFloat(float value) : bits(static_cast<unsigned short>(pack_pair<Type>(value, 0))) {}

  KERNELFARM_DEVICE operator float() const {
#if defined(__CUDACC__)
    float value = __uint_as_float(static_cast<unsigned>(bits) << 16);
    if constexpr (Type == Element::fp16) asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    if constexpr (Type == Element::fp16) return __builtin_bit_cast(_Float16, bits);
    return __builtin_bit_cast(float, static_cast<unsigned>(bits) << 16);
#endif
  }
};

}  // namespace arch

// NOLINTBEGIN(readability-identifier-naming): spelt like the built-in types that they stand beside
using half = arch::NarrowFloat<arch::Element::fp16>;
using bfloat16 = arch::NarrowFloat<arch::Element::bf16>;
// NOLINTEND(readability-identifier-naming)

}  // namespace kernelfarm
