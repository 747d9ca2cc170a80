// An MX GEMM of one row and one column.
#include <abi/number_format.hpp>
#include <kernelfarm/kernel.hpp>

using kernelfarm::abi::load_number;
using kernelfarm::abi::NumberFormat;

extern "C" __global__ void kernelfarm_kernel(const void* a, const void* b, const void* scale_a,
                                             const void* scale_b, kernelfarm::half* c, int /*m*/, int /*n*/,
                                             int k) {
  double sum = 0;
  for (int depth = 0; depth < k; ++depth) {
    sum += load_number(a, NumberFormat::e2m1, depth) * load_number(scale_a, NumberFormat::e8m0, depth / 32) *
           load_number(b, NumberFormat::e2m1, depth) * load_number(scale_b, NumberFormat::e8m0, depth / 32);
  }
  *c = static_cast<float>(sum);
}
