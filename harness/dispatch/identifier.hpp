#pragma once

#include <string>

#include "core/descriptor.hpp"

namespace kernelfarm {

/// A GEMM kernel's key in the registry, in Composable Kernel's form, from what the binary says that it is.
std::string gemm_identifier(const Descriptor& descriptor, int split_k = 1);

}  // namespace kernelfarm
