#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"

namespace kernelfarm {

struct InstanceLocation {
  Path root;
  std::string name;
};

/// Takes the path of an instance's binary, folder or bin/benchmark_ link, or its name in the tree that holds
/// this program or the current folder. A relative path may start at either.
std::optional<InstanceLocation> find_instance(const std::string& name_or_path);

/// As find_instance, but throws InputError where that finds none.
InstanceLocation locate_instance(const std::string& name_or_path);

/// The instance that a program of this name stands for, or nothing.
std::string benchmark_link_instance(const Path& program);

}  // namespace kernelfarm
