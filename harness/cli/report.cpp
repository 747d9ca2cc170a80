#include <fmt/core.h>

#include <cstdlib>

#include "cli/outcome.hpp"
#include "cli/subcommands.hpp"
#include "compile/compilation_results.hpp"
#include "core/error.hpp"
#include "measure/worker/worker_link.hpp"
#include "report/formats/formats.hpp"
#include "report/ranking/final_round.hpp"

namespace kernelfarm {

int report_command(const Arguments& arguments) {
  std::vector<std::string> roots;
  std::string output;
  std::string metric = "tflops";
  bool no_finals = false;
  FinalsOptions finals;
  CommandLine line("report", "Re-times the finalists beside the vendor library, and writes the reports.",
                   "  kernelfarm report build/sweep\n"
                   "  kernelfarm report build/sweep --rerun --finals-seconds 5\n"
                   "  kernelfarm report shards/0 shards/1 shards/2 --output-dir merged");
  line.add("BUILD_DIR", roots, "A build tree, or the shards of one sweep").required();
  line.add("--output-dir", output, "Where the reports go (default: report/ in the first tree)");
  line.add("--metric", metric, "What is best: tflops (default), time_ms or bandwidth_gb_s");
  line.add("--finals-seconds", finals.tournament.budget_seconds,
           "The time for one problem's finals (default 0.5)");
  line.add("--rerun", finals.rerun, "Run the finals again even where nothing has changed");
  line.add("--no-finals", no_finals,
           "Use no GPU: keep earlier finals that are current, else screening figures");
  if (const char* seconds = std::getenv("KERNELFARM_FINALS_SECONDS");
      seconds != nullptr && *seconds != '\0') {
    char* end = nullptr;
    finals.tournament.budget_seconds = std::strtod(seconds, &end);
    if (*end != '\0')
      throw InputError(fmt::format("KERNELFARM_FINALS_SECONDS: \"{}\" is not a number", seconds));
  }
  if (!line.parse(arguments)) return exit_done;
  constexpr double longest_finals = 3600;
  if (const double budget = finals.tournament.budget_seconds; !(budget > 0 && budget <= longest_finals)) {
    throw InputError(fmt::format(
        "--finals-seconds, or KERNELFARM_FINALS_SECONDS, must be above 0 and at most {}", longest_finals));
  }

  Report report = rank_results(load_results({roots.begin(), roots.end()}), metric_named(metric));
  const Tree& first = report.results.trees.front();
  const Path folder = output.empty() ? first.paths().report() : Path(output);
  std::error_code refusal;
  std::filesystem::create_directories(folder, refusal);
  if (refusal)
    throw InputError(
        fmt::format("{}: cannot be the folder of the reports: {}", folder.string(), refusal.message()));
  // The workers' cached inputs would take the memory that the finals need.
  for (const Tree& tree : report.results.trees) stop_workers(tree);
  // A report that goes elsewhere leaves the trees as they are: they may be read-only.
  finals.marks_records = std::filesystem::equivalent(folder, first.paths().report(), refusal);
  if (finals.marks_records && roots.size() == 1) write_compilation_results(first);
  finals.store = folder / "finals.json";
  finals.rerun = finals.rerun || wants_rerun(first);
  finals.play = no_finals ? nullptr : finals_on_device(has_idle_caller() ? 1 : 0);
  const bool sound = hold_finals(report, finals);
  if (!sound && !finals.marks_records) {
    report.notices.push_back(
        fmt::format("What failed in the finals is not marked in the tree: export it with --report-dir {}.",
                    folder.string()));
  }
  fmt::print("{}", without_ctest_tags(write_reports(report, folder)));
  // One shard alone is partial by design. Failures in screening have already failed their own tests.
  const bool lost_shard = report.results.merged && !report.results.gaps.empty();
  return sound && !lost_shard && !report.results.awaits_search ? exit_done : exit_failed;
}

}  // namespace kernelfarm
