#pragma once

#include <string>

#include "compile/depfile.hpp"
#include "compile/recipe.hpp"
#include "core/status.hpp"

namespace kernelfarm {

struct Build {
  Status status = Status::ok;
  double cpu_seconds = 0;
  std::string log;
  std::string object;         ///< the compiler's output, before any link
  Dependencies dependencies;  ///< absolute paths; a change to one calls for another build
  std::string library_times;  ///< of the files that it links, which are too large to hash
};

/// Follows a recipe in `folder`, and leaves its binary there on success. Throws when the disk is full, as
/// that is no fault of the source.
Build build_binary(const Recipe& recipe, const Path& folder, double timeout_seconds);

}  // namespace kernelfarm
