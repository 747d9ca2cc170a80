#include "compile/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "compile/depfile.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"

// ccache takes neither `nvcc -cubin` nor the depfile of a device-only HIP compile. So it is shown this
// program as a plain compiler whose version is the hash of the real command. In depend mode it runs no
// preprocessor, and keys the result on that version, the source, and the files that the depfile names.

namespace kernelfarm {
namespace {

constexpr std::size_t log_limit = 64 << 10;
constexpr const char* recipes_variable = "KERNELFARM_CACHE_MISS_RECIPES";
constexpr std::string_view seconds_mark = "kernelfarm compile seconds: ";

ProcessOptions step_options(const Path& folder, double timeout_seconds) {
  // Temporary files go where the next compile clears them, and messages are in the language that we parse.
  return {.timeout_seconds = timeout_seconds,
          .output_limit = log_limit,
          .merge_errors = true,
          .directory = folder,
          .environment = {fmt::format("TMPDIR={}", scratch::folder), "LC_ALL=C"}};
}

ProcessResult run_through_ccache(const Recipe& recipe, const Path& folder, double timeout_seconds) {
  std::string version = recipe.identity;
  for (const std::string& word : recipe.compile_command()) version += '\n' + word;
  std::string files;
  for (const Path& file : recipe.files) files += file.string() + '\n';

  ProcessOptions options = step_options(folder, timeout_seconds);
  options.environment = {fmt::format("{}={}", recipes_variable, files),
                         "CCACHE_COMPILERCHECK=string:" + sha256(version),
                         "CCACHE_COMPILERTYPE=other",
                         "CCACHE_DEPEND=1",
                         "CCACHE_DIRECT=1",
                         "CCACHE_CPP2=1",
                         "CCACHE_BASEDIR=",
                         "CCACHE_PREFIX="};
  return run_process({recipe.ccache, executable_path(), "-x", "c++", "-MD", "-MF", scratch::depfile, "-c",
                      recipe.source, "-o", scratch::object},
                     options);
}

}  // namespace

ProcessResult run_step(const Words& command, const Path& folder, double timeout_seconds) {
  return run_process(command, step_options(folder, timeout_seconds));
}

ProcessResult run_compiler(const Recipe& recipe, const Path& folder, double timeout_seconds) {
  if (!recipe.ccache.empty()) {
    ProcessResult result = run_through_ccache(recipe, folder, timeout_seconds);
    if (result.timed_out || result.signal != 0) return result;
    if (result.output.starts_with(seconds_mark)) {
      result.cpu_seconds = std::strtod(result.output.c_str() + seconds_mark.size(), nullptr);
      result.output.erase(0, result.output.find('\n') + 1);
      return result;
    }
    // ccache itself failed, which says nothing about the instance.
  }
  return run_step(recipe.compile_command(), folder, timeout_seconds);
}

std::optional<int> serve_cache_miss(const Words& arguments) {
  const char* variable = std::getenv(recipes_variable);
  if (variable == nullptr) return std::nullopt;
  // Refusing to preprocess makes ccache compile without caching.
  if (std::ranges::count(arguments, "-E") > 0) return exit_failed;

  std::vector<Path> files;
  std::istringstream lines(variable);
  for (std::string file; std::getline(lines, file);) files.emplace_back(file);
  const ProcessResult result = run_step(Recipe::read(files).compile_command(), {}, 0);
  const Dependencies dependencies = files_read_by_compiler({});
  if (!dependencies.empty())
    write_file_atomically(scratch::depfile, depfile_text(scratch::object, dependencies));
  fmt::print(stderr, "{}{}\n{}", seconds_mark, result.cpu_seconds, result.output);
  if (result.signal == 0) return result.exit_status;
  fmt::print(stderr, "error: the compiler died due to signal {}\n", result.signal);
  return exit_failed;
}

}  // namespace kernelfarm
