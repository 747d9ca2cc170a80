#pragma once

#include <set>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace kernelfarm {

using Dependencies = std::set<std::string>;

/// The prerequisites of a Make rule as compilers write it.
Dependencies parse_depfile(std::string_view text);

std::string depfile_text(const std::string& target, const Dependencies& dependencies);

/// The files that the last compile in `folder` read, as the compiler spelt them.
Dependencies files_read_by_compiler(const Path& folder);

}  // namespace kernelfarm
