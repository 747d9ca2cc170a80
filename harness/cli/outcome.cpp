#include "cli/outcome.hpp"

#include <fmt/core.h>

#include "cli/run_flags.hpp"

namespace kernelfarm {
namespace {

bool switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != 0 && parse_switch(variable, value);
}

}  // namespace

std::string performance_text(const std::optional<Performance>& performance) {
  if (!performance) return "not timed";
  return fmt::format("{:.6g} ms, {:.6g} TFlops, {:.6g} GB/s", performance->latency_ms, performance->tflops,
                     performance->bandwidth_gb_s);
}

std::string outcome_text(const Record& record) {
  std::string text = fmt::format(
      "{}: {}{}\n", record.name, status_name(record.status),
      record.reused ? " (record reused: nothing has changed; KERNELFARM_RERUN measures again)" : "");
  if (record.runs.empty() || record.status == Status::no_device) return text + record.reason + "\n";
  for (const Run& run : record.runs) {
    text += fmt::format("Problem: {}: {}{}{}\n", run.key, status_name(run.status),
                        run.reason.empty() ? "" : ": ", run.reason);
    if (run.verification)
      text += fmt::format("Verification: {}\n", run.verification->passed ? "PASS" : "FAIL");
    if (run.status == Status::unverified) text += "Verification: none, as the family has no reference\n";
    if (is_pass(run.status)) text += fmt::format("Perf: {}\n", performance_text(run.performance));
    if (is_failure(run.status)) text += fmt::format("Reproduce: {}\n", run.reproduce);
  }
  return text;
}

bool requires_gpu(const Tree& tree) {
  return tree.settings().require_gpu || switched_on("KERNELFARM_REQUIRE_GPU");
}

bool wants_rerun(const Tree& tree) { return tree.settings().rerun || switched_on("KERNELFARM_RERUN"); }

bool wants_untimed_zeros() { return switched_on("KERNELFARM_UNTIMED_ZEROS"); }

bool has_idle_caller() { return switched_on("KERNELFARM_IDLE_CALLER"); }

std::string without_ctest_tags(std::string text) {
  for (const char* tag : {"<CTest", "<DartMeasurement"}) {
    for (auto at = text.find(tag); at != std::string::npos; at = text.find(tag, at)) text.insert(at + 1, " ");
  }
  return text;
}

ExitStatus exit_status_of(const Record& record, bool require_gpu) {
  if (record.status == Status::no_device && require_gpu) {
    fmt::print(stderr, "KERNELFARM_REQUIRE_GPU is set, so the lack of a GPU is a failure\n");
    return exit_failed;
  }
  if (is_pass(record.status)) return exit_done;
  return is_skip(record.status) ? exit_skipped : exit_failed;
}

}  // namespace kernelfarm
