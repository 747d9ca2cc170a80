#pragma once

// Comes first in a generated header, after KERNELFARM_ISA is set. It prepares the kernel's source for a
// translation unit that also has host code.

#if __cplusplus < 202002L
#error "this header needs C++20: add -std=c++20"
#endif
#if !defined(__CUDACC__) && !defined(__HIP__)
#error "this header holds a GPU kernel: compile it with hipcc, clang -x hip or nvcc"
#endif

// Kernels declare little of the runtime themselves, so its header must come before them.
#if defined(__CUDACC__)
#include <cuda.h>
#include <cuda_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif

#define KERNELFARM_LINKAGE static
#include "../abi/descriptor.hpp"
#include "../arch/isa.hpp"

#undef KERNELFARM_DESCRIPTOR
#define KERNELFARM_DESCRIPTOR(...) \
  constexpr kernelfarm::abi::DescriptorText kernelfarm_descriptor = __VA_ARGS__;

static_assert(kernelfarm::arch::compiled_for(kernelfarm::arch::isa),
              "this header was generated for another GPU target than the one being compiled for");
