#pragma once

#include "operations/operation.hpp"

namespace kernelfarm {

/// C = A B. The tensors are a, b, (with `block_scaled`) scale_a and scale_b, and c.
std::unique_ptr<Operation> make_gemm(const OperationInput& input, bool block_scaled);

}  // namespace kernelfarm
