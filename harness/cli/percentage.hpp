#pragma once

#include <string>

namespace kernelfarm {

/// "2%" and "2" both give 0.02. Throws InputError, which names `option`.
double parse_percentage(const std::string& text, const std::string& option);

}  // namespace kernelfarm
