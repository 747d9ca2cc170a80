#pragma once

#include <string>
#include <string_view>

#include "core/process.hpp"

namespace kernelfarm {

/// The first three `error:` lines of a log, or else its first three lines. At most 500 characters.
std::string summarize_errors(std::string_view log);

/// Whether a signal or a lack of memory ended the compiler, or one of the programs that it runs.
bool compiler_was_killed(const ProcessResult& result);

bool mentions_full_disk(std::string_view log);

}  // namespace kernelfarm
