// kernelfarm-compile: what Ninja runs in place of a compiler. An instance that does not compile is a result,
// so only a fault of the machine, such as a full disk, gives a non-zero exit.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <exception>

#include "compile/build.hpp"
#include "compile/compilation_results.hpp"
#include "compile/compiler.hpp"
#include "compile/diagnostics.hpp"
#include "compile/inspection.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"

namespace kernelfarm {
namespace {

constexpr const char* usage = R"(usage, in a build tree:
  kernelfarm-compile instance NAME RECIPE...   builds an instance and writes its status
  kernelfarm-compile support FOLDER RECIPE     builds code that the harness needs
  kernelfarm-compile results DEPFILE           writes report/compilation_results.json)";

double compile_timeout(const Tree& tree, const Instance& instance) {
  double seconds = 0;
  for (const std::string& sweep : instance.sweeps)
    seconds = std::max(seconds, tree.sweep(sweep).compile_timeout);
  return seconds;
}

std::string failure_reason(const Build& build, double timeout_seconds) {
  if (build.status == Status::compile_timeout) {
    return fmt::format("the compile took over {} s (KERNELFARM_COMPILE_TIMEOUT raises the limit)",
                       timeout_seconds);
  }
  if (build.status == Status::compile_killed) {
    return "the compiler was killed, as when memory runs out; the next build tries again "
           "(KERNELFARM_COMPILE_MEMORY runs fewer at once)";
  }
  return build.log.empty() ? "the compiler failed with no message" : summarize_errors(build.log);
}

CompileResult judge_build(const Tree& tree, const Instance& instance, const Recipe& recipe,
                          const Build& build) {
  CompileResult result{.status = build.status, .seconds = build.cpu_seconds};
  if (build.status == Status::ok) {
    inspect_object(instance, build.object, build.log, result);
  } else {
    result.error =
        recipe.missing.empty() ? failure_reason(build, compile_timeout(tree, instance)) : recipe.missing;
  }
  const Path binary = tree.paths().folder(instance.name) / recipe.binary;
  if (result.status == Status::ok) {
    result.binary = binary.lexically_relative(tree.paths().root);
    result.hash = sha256(read_file(binary));
    if (!build.library_times.empty()) result.libraries = sha256(build.library_times);
  } else {
    std::filesystem::remove(binary);
    result.hash = sha256(result.error);
  }
  return result;
}

int compile_instance(const std::string& name, const Recipe& recipe) {
  const Tree tree(".");
  const TreePaths& paths = tree.paths();
  const Path folder = paths.folder(name);
  const Path shortcut = paths.root / "bin" / ("benchmark_" + name);
  // A launcher that outlived a killed Ninja may still be at work here.
  const FileHandle lock = lock_file(folder);
  for (const Path& old : {paths.status(name), paths.built(name), folder / recipe.binary, shortcut})
    std::filesystem::remove(old);
  remove_compilation_entry(tree, name);

  const Instance instance = tree.instance(name);
  const Build build = recipe.missing.empty()
                          ? build_binary(recipe, folder, compile_timeout(tree, instance))
                          : Build{.status = Status::no_device, .dependencies = {folder / recipe.source}};
  const CompileResult result = judge_build(tree, instance, recipe, build);
  write_file_atomically(paths.compile_log(name), build.log);
  write_file_atomically(folder / "status.d", depfile_text(paths.built(name), build.dependencies));
  if (recipe.missing.empty()) store_compilation_entry(tree, instance, result);
  if (result.status == Status::ok) std::filesystem::create_symlink("kernelfarm", shortcut);
  const Path links = paths.built(name).parent_path();
  std::filesystem::create_directories(links);  // Make, unlike Ninja, does not
  std::filesystem::create_symlink(paths.status(name).lexically_relative(links), paths.built(name));
  // Last, because Ninja takes this file to mean that the others are there.
  write_json(paths.status(name), result);

  refresh_compilation_results(tree);
  if (is_failure(result.status))
    fmt::print(stderr, "{}: {}: {}\n", name, status_name(result.status), result.error);
  return exit_done;
}

int compile_support(const Path& folder, const Recipe& recipe) {
  std::filesystem::create_directories(folder);
  const FileHandle lock = lock_file(folder);
  const Build build = build_binary(recipe, folder, Sweep().compile_timeout);
  write_file_atomically(folder / "binary.d", depfile_text(recipe.binary, build.dependencies));
  if (build.status == Status::ok) return exit_done;
  fmt::print(stderr, "{}{}: {}\n", build.log, recipe.source, status_name(build.status));
  return exit_failed;
}

/// The depfile makes Ninja run this after any compile, and spares CMake a rule with every instance in it.
int finish_results(const Path& depfile) {
  const Tree tree(".");
  write_compilation_results(tree);
  Dependencies statuses{tree.paths().index()};
  for (const std::string& name : tree.instance_names()) statuses.insert(tree.paths().built(name));
  const Path stamp = std::filesystem::absolute(depfile).replace_extension("stamp");
  write_file_atomically(depfile, depfile_text(stamp, statuses));
  write_file_atomically(stamp, "");
  return exit_done;
}

int launch(const Words& arguments) {
  if (const auto status = serve_cache_miss(arguments)) return *status;
  if (arguments.size() == 2 && arguments[0] == "results") return finish_results(arguments[1]);
  if (arguments.size() < 3) throw InputError(usage);
  const Recipe recipe = Recipe::read({arguments.begin() + 2, arguments.end()});
  if (arguments[0] == "instance") return compile_instance(arguments[1], recipe);
  if (arguments[0] == "support") return compile_support(arguments[1], recipe);
  throw InputError(usage);
}

}  // namespace
}  // namespace kernelfarm

int main(int count, char** words) {
  try {
    return kernelfarm::launch({words + 1, words + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kernelfarm-compile: %s\n", error.what());
    return kernelfarm::exit_failed;
  }
}
