#pragma once

#include <string_view>

#include "core/tree.hpp"

namespace kernelfarm {

/// Fills in the resources and type string of a compiled instance, and fails one that is not what its
/// parameters say or that lacks the matrix instructions that it claims.
void inspect_object(const Instance& instance, std::string_view object, std::string_view log,
                    CompileResult& result);

}  // namespace kernelfarm
