#pragma once

#include <string>
#include <string_view>

#include "core/json.hpp"

namespace kernelfarm {

/// The value of an expression over the integers, booleans and strings in the object `values`.
/// Throws InputError, whose message starts with `origin`.
Json evaluate_expression(std::string_view text, const Json& values, const std::string& origin);

}  // namespace kernelfarm
