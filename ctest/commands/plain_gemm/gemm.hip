// One thread an element.
#include <kernelfarm/kernel.hpp>

using kernelfarm::half;

enum class Fault { none, wrong, nan, crashes, hangs };
constexpr Fault fault = Fault::{{FAULT}};

extern "C" __global__ void kernelfarm_kernel(const half* a, const half* b, half* c, int k, int stride_a, int stride_b,
                                             int stride_c) {
  float sum = fault == Fault::wrong ? 1 : 0;
  for (int depth = 0; depth < k; ++depth) sum += a[blockIdx.x * stride_a + depth] * b[threadIdx.x * stride_b + depth];
  if (fault == Fault::nan && threadIdx.x == 0) sum = __builtin_nanf("");
  for (volatile bool endless = fault == Fault::hangs; endless;) continue;
  c[fault == Fault::crashes ? 1 << 30 : blockIdx.x * stride_c + threadIdx.x] = sum;
}
