#pragma once

#include "isa.hpp"
#include "qualifiers.hpp"

namespace kernelfarm::arch {

/// Whether a kernel can be launched to start while the one before it ends.
constexpr bool has_dependent_launch = isa == Isa::sm_90a;

/// Waits until the stream's previous kernel has ended, and lets the next one start its prologue. It must come
/// before the first access to global memory.
KERNELFARM_DEVICE void follow_previous_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

}  // namespace kernelfarm::arch
