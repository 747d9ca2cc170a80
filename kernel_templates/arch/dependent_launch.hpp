#pragma once

#include "isa.hpp"
#include "qualifiers.hpp"

// On sm_90a a kernel that is launched to overlap the one before it starts early. Elsewhere these do nothing.
namespace kernelfarm::arch {

constexpr bool has_dependent_launch = isa == Isa::sm_90a;

/// Lets the next kernel start once every workgroup of this one has called it.
KERNELFARM_DEVICE void release_next_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Must come before the first access to global memory.
KERNELFARM_DEVICE void wait_for_previous_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

}  // namespace kernelfarm::arch
