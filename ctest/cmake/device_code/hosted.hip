#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#include "multiply.hpp"
#endif

__global__ void run(float* values) {
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
  __syncthreads();
  multiply<2>(values + threadIdx.x);
#endif
}

int main() {
  run<<<1, 64>>>(nullptr);
  return 77;
}
