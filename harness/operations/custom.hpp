#pragma once

#include "operations/operation.hpp"

namespace kernelfarm {

/// An operation that a family declares itself: tensors, scalars, costs, a reference kernel and a tolerance.
std::unique_ptr<Operation> make_custom_operation(const OperationInput& input);

}  // namespace kernelfarm
