#pragma once

#include "operations/launcher.hpp"
#include "operations/workload.hpp"

namespace kernelfarm {

/// How far a right sum of products can lie from the exact one. `random_signs` says that the products are
/// independent and centred, so that partial sums stay within a few norms.
verifier::Tolerance error_bound(const Workload& workload, const TensorSpec& output,
                                const Arithmetic& arithmetic, const Target& target, bool random_signs);

}  // namespace kernelfarm
