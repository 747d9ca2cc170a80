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
