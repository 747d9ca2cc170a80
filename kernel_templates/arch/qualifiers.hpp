#pragma once

// KERNELFARM_SHARED_CODE marks functions that the host and the kernels both call.
// KERNELFARM_EXPORTED_CONSTANT marks data that stays in the code object though no kernel reads it.
#if defined(__CUDACC__)
#define KERNELFARM_SHARED_CODE __host__ __device__ __forceinline__
#define KERNELFARM_EXPORTED_CONSTANT __device__ const
#elif defined(__HIP__)
#define KERNELFARM_SHARED_CODE __attribute__((host, device, always_inline)) inline
#define KERNELFARM_EXPORTED_CONSTANT __attribute__((device, used)) const
#else
#define KERNELFARM_SHARED_CODE inline
#define KERNELFARM_EXPORTED_CONSTANT __attribute__((used, visibility("default"))) const
#endif

// The harness finds entry points by name. A generated header keeps them to its translation unit instead.
#if !defined(KERNELFARM_LINKAGE)
#define KERNELFARM_LINKAGE extern "C"
#endif

// KERNELFARM_DEVICE marks functions that only kernels call.
// KERNELFARM_KERNEL(threads, groups) starts an entry point, of which `groups` must fit on a compute unit.
// KERNELFARM_UNROLL(n) and KERNELFARM_UNROLL_ALL precede a loop. Emulated builds keep their loops.
#define KERNELFARM_PRAGMA(text) _Pragma(#text)
#if defined(__CUDACC__)
#define KERNELFARM_DEVICE __device__ __forceinline__
#define KERNELFARM_KERNEL(threads, groups) \
  KERNELFARM_LINKAGE __global__ __launch_bounds__(threads, groups) void
#elif defined(__HIP__)
#define KERNELFARM_DEVICE __attribute__((device, always_inline)) inline
#define KERNELFARM_KERNEL(threads, groups)                                                 \
  KERNELFARM_LINKAGE __attribute__((global, amdgpu_flat_work_group_size(threads, threads), \
                                    amdgpu_waves_per_eu(((threads) * (groups) + 255) / 256))) void
#else
#define KERNELFARM_DEVICE inline
#define KERNELFARM_KERNEL(threads, groups) extern "C" __attribute__((visibility("default"))) void
#endif

#if defined(__CUDACC__) || defined(__HIP__)
#define KERNELFARM_UNROLL(count) KERNELFARM_PRAGMA(unroll count)
#define KERNELFARM_UNROLL_ALL KERNELFARM_PRAGMA(unroll)
#else
#define KERNELFARM_UNROLL(count)
#define KERNELFARM_UNROLL_ALL
#endif
