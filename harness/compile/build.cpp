#include "compile/build.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "compile/compiler.hpp"
#include "compile/diagnostics.hpp"

namespace kernelfarm {
namespace {

constexpr double longest_scan_seconds = 30;
constexpr std::uintmax_t nearly_full_bytes = 4 << 20;

/// An empty folder for the length of one build.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent) : path_(parent / scratch::folder) {
    std::filesystem::remove_all(path_);
    std::filesystem::create_directories(path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

 private:
  Path path_;
};

/// Adds a step's outcome to the build. A step that leaves no `output` has failed, whatever it says.
void record_step(const ProcessResult& step, const Path& output, Build& build) {
  build.cpu_seconds += step.cpu_seconds;
  build.log += step.output;
  if (step.timed_out) {
    build.status = Status::compile_timeout;
  } else if (!step.succeeded()) {
    build.status = compiler_was_killed(step) ? Status::compile_killed : Status::compile_failed;
  } else if (!std::filesystem::exists(output)) {
    build.status = Status::compile_failed;
    build.log += "error: the compiler wrote no output\n";
  }
}

Dependencies find_dependencies(const Recipe& recipe, const Path& folder, Status status,
                               double timeout_seconds) {
  // Ninja runs a command again for as long as one of its inputs is missing.
  const std::string always = folder / "build_again";
  if (status == Status::compile_killed) return {always};

  const bool timed_out = status == Status::compile_timeout;
  if (timed_out || !std::filesystem::exists(folder / scratch::depfile)) {
    run_step(recipe.scan_command(), folder, std::min(timeout_seconds, longest_scan_seconds));
  }
  Dependencies dependencies;
  for (const std::string& file : files_read_by_compiler(folder)) dependencies.insert(folder / file);
  if (timed_out) dependencies.insert(recipe.timeout_stamp);
  // No list means a missing header, which could appear anywhere.
  if (dependencies.empty()) dependencies.insert(always);
  return dependencies;
}

}  // namespace

Build build_binary(const Recipe& recipe, const Path& folder, double timeout_seconds) {
  const ScratchFolder scratch_folder(folder);
  const auto start = std::chrono::steady_clock::now();
  Build build;
  Path product = folder / scratch::object;
  record_step(run_compiler(recipe, folder, timeout_seconds), product, build);
  const bool compiled = build.status == Status::ok;
  if (compiled) build.object = read_file(product);
  if (compiled && !recipe.linker.empty()) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    product = folder / scratch::linked;
    record_step(run_step(recipe.link_command(), folder, std::max(timeout_seconds - spent.count(), 1.0)),
                product, build);
  }

  if (build.status == Status::ok) {
    std::filesystem::rename(product, folder / recipe.binary);
  } else if (mentions_full_disk(build.log) || std::filesystem::space(folder).available < nearly_full_bytes) {
    throw std::runtime_error(folder.string() + ": the disk is full; free some space and build again");
  }
  build.dependencies = find_dependencies(recipe, folder, build.status, timeout_seconds);
  for (const Path library : recipe.libraries) {
    if (!library.is_absolute() || std::filesystem::is_directory(library)) continue;
    build.dependencies.insert(library);
    std::error_code missing;
    build.library_times +=
        std::to_string(std::filesystem::last_write_time(library, missing).time_since_epoch().count()) + " ";
  }
  return build;
}

}  // namespace kernelfarm
