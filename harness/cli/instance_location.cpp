#include "cli/instance_location.hpp"

#include "core/error.hpp"
#include "core/tree.hpp"

namespace kernelfarm {

std::string benchmark_link_instance(const Path& program) {
  constexpr std::string_view prefix = "benchmark_";
  const std::string name = program.filename();
  return name.starts_with(prefix) ? name.substr(prefix.size()) : "";
}

std::optional<InstanceLocation> find_instance(const std::string& name_or_path) {
  std::vector<Path> candidates{std::filesystem::absolute(name_or_path)};
  for (const Path& inside : {executable_path(), std::filesystem::current_path()}) {
    if (const std::optional<Path> root = Tree::find_root(inside)) {
      candidates.insert(candidates.end(), {TreePaths{*root}.folder(name_or_path), *root / name_or_path});
    }
  }
  for (const Path& candidate : candidates) {
    std::error_code unusable;
    const std::optional<Path> root =
        std::filesystem::exists(candidate, unusable) ? Tree::find_root(candidate) : std::nullopt;
    if (!root) continue;
    const Path path = candidate.lexically_normal();
    for (const std::string& name :
         {path.filename().string(), path.parent_path().filename().string(), benchmark_link_instance(path)}) {
      if (std::filesystem::exists(TreePaths{*root}.instance(name), unusable))
        return InstanceLocation{*root, name};
    }
  }
  return std::nullopt;
}

InstanceLocation locate_instance(const std::string& name_or_path) {
  if (const std::optional<InstanceLocation> location = find_instance(name_or_path)) return *location;
  throw InputError(name_or_path +
                   ": not an instance of a build tree (instances/index.txt there lists their names)");
}

}  // namespace kernelfarm
