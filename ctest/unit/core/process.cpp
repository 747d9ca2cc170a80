#include "core/process.hpp"

#include <doctest/doctest.h>

#include <csignal>
#include <string>

namespace kernelfarm {
namespace {

ProcessResult run_shell(const std::string& script, const ProcessOptions& options = {}) {
  return run_process({"sh", "-c", script}, options);
}

bool process_exists(const std::string& id) { return ::kill(std::stoi(id), 0) == 0; }

TEST_CASE("a process reports its streams and its exit status") {
  const ProcessResult result = run_shell("echo out; echo err >&2; cat; exit 3");
  CHECK(result.output == "out\n");
  CHECK(result.errors == "err\n");
  CHECK(result.exit_status == 3);
  CHECK(run_shell("echo out; echo err >&2", {.merge_errors = true}).output == "out\nerr\n");
  CHECK(run_shell("kill -9 $$").signal == SIGKILL);
}

TEST_CASE("a process gets its folder and environment") {
  const ProcessResult result = run_shell("echo $PWD $HOME", {.directory = "/", .environment = {"HOME=x"}});
  CHECK(result.output == "/ x\n");
}

TEST_CASE("a missing program is named") {
  const ProcessResult result = run_process({"/no/such/program"});
  CHECK(result.exit_status == 127);
  CHECK(result.errors.starts_with("/no/such/program"));
}

TEST_CASE("output past the limit is dropped") {
  const ProcessResult result = run_shell("head -c 5000000 /dev/zero", {.output_limit = 1000});
  CHECK(result.succeeded());
  CHECK(result.output.size() == 1000);
}

TEST_CASE("no child outlives the call") {
  const ProcessResult late = run_shell("sleep 600 & echo $!; wait", {.timeout_seconds = 1});
  CHECK(late.timed_out);
  CHECK_FALSE(process_exists(late.output));

  const ProcessResult detached = run_shell("setsid sleep 600 & echo $!; sleep 0.1");
  CHECK(detached.succeeded());
  CHECK_FALSE(process_exists(detached.output));
}

}  // namespace
}  // namespace kernelfarm
