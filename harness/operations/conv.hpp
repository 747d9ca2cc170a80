#pragma once

#include "operations/operation.hpp"

namespace kernelfarm {

/// A forward convolution. The tensors are a (the input, NHWGC), b (the weights, GKYXC) and c (the output,
/// NHWGK). A problem with a depth puts D before H, and Z before Y.
std::unique_ptr<Operation> make_conv(const OperationInput& input);

}  // namespace kernelfarm
