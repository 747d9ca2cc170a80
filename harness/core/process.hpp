#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace kernelfarm {

struct ProcessOptions {
  double timeout_seconds = 0;            ///< of wall time; 0 is no limit
  std::size_t output_limit = 1 << 20;    ///< bytes kept of each stream; the rest is read and dropped
  bool merge_errors = false;             ///< standard error joins `output`
  Path directory;                        ///< empty is the current one
  std::vector<std::string> environment;  ///< "NAME=value", added to ours
};

struct ProcessResult {
  int exit_status = 0;  ///< 127 when the program could not be started
  int signal = 0;       ///< what ended it, or 0
  bool timed_out = false;
  double cpu_seconds = 0;
  std::string output;
  std::string errors;

  [[nodiscard]] bool succeeded() const { return exit_status == 0 && signal == 0 && !timed_out; }
};

/// Runs a program, with no shell and no input. No process of its tree outlives the call, or this process.
ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options = {});

}  // namespace kernelfarm
