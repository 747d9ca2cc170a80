#pragma once

#include <span>

#include "operations/verifier.hpp"
#include "operations/workload.hpp"

namespace kernelfarm {

/// `workload` and `inputs` hold a and b, and for MX their scales.
void compute_gemm_reference(Verifier& verifier, const Workload& workload,
                            std::span<const verifier::TensorView> inputs, const verifier::Expectation& c);

}  // namespace kernelfarm
