#include "compile/diagnostics.hpp"

#include <doctest/doctest.h>

#include <csignal>

namespace kernelfarm {
namespace {

TEST_CASE("a log is summarized by its first three errors") {
  CHECK(summarize_errors("In file a:\na: error: 1\nnote\nptxas error   : 2\nb: error: 3\nc: error: 4\n") ==
        "a: error: 1\nptxas error   : 2\nb: error: 3");
  CHECK(summarize_errors("\nno such word\nhere\n") == "no such word\nhere");
  CHECK(summarize_errors("").empty());
}

TEST_CASE("a summary is cut between characters") {
  std::string log = "error: ";
  for (int count = 0; count < 400; ++count) log += "é";
  CHECK(summarize_errors(log).size() == 499);
}

TEST_CASE("a killed compiler is told from a failed one") {
  const auto failed_with = [](const char* log) { return ProcessResult{.exit_status = 1, .output = log}; };
  CHECK(compiler_was_killed({.signal = SIGKILL}));
  CHECK(compiler_was_killed({.exit_status = 137}));
  CHECK(compiler_was_killed(failed_with("g++: fatal error: Killed signal terminated program cc1plus")));
  CHECK(compiler_was_killed(failed_with("clang++: error: unable to execute command: Killed")));
  CHECK(compiler_was_killed(failed_with("nvcc error   : 'cicc' died due to signal 9 (Kill signal)")));
  CHECK_FALSE(compiler_was_killed(failed_with("error: static assertion failed: Killed by a signal")));
  CHECK_FALSE(compiler_was_killed({.exit_status = 255, .output = "ptxas fatal   : Ptx assembly aborted"}));
}

}  // namespace
}  // namespace kernelfarm
