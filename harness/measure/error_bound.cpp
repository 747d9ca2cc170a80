#include "measure/error_bound.hpp"

#include <cmath>

namespace kernelfarm {

verifier::Tolerance error_bound(const Workload& workload, const TensorSpec& output,
                                const Arithmetic& arithmetic, const Target& target, bool random_signs) {
  if (workload.tolerance) return *workload.tolerance;
  const auto products = static_cast<double>(workload.reduction);
  const auto partials = static_cast<double>(arithmetic.rounded_partials);
  const double rounding = unit_roundoff(output.format);

  // No partial sum exceeds |expected| + reach * norm. With arbitrary signs that is Cauchy's inequality.
  const double reach = random_signs ? 4 : std::sqrt(products);

  // Each error below is relative to that size. A matrix instruction truncates, so it can lose one fp32 unit
  // each time, always the same way; the narrowest adds four products, of a sum that is on average half grown.
  double summing = (products / 8 + 16) * 0x1p-23;

  // Hopper adds 8-bit products with 14 bits, 128 at a time. With random signs those losses mostly cancel.
  if (target.isa == "sm_90a" && abi::bits_of(workload.inputs[0].format) == 8 && workload.inputs.size() == 2) {
    summing += random_signs ? 0x1p-9 : 0x1p-7;
  }

  // Sums that are rounded to nearest make a random walk, unless they are all alike.
  if (partials > 1) summing += rounding * (random_signs ? 2 * std::sqrt(partials) : partials);

  return {.relative = rounding + summing,
          .per_norm = summing * reach,
          .absolute = abi::decode(output.format, 1) * partials};
}

}  // namespace kernelfarm
