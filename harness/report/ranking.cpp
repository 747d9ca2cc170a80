#include "report/ranking.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/error.hpp"

namespace kernelfarm {
namespace {

/// The least is the best. Where the metric is not known (a kernel with no FLOPs), time decides.
auto order_of(const Report& report, const Placing& placing) {
  const Performance figures = placing.performance.value_or(Performance());
  double rate = 0;
  if (report.metric == Metric::tflops) rate = figures.tflops;
  if (report.metric == Metric::bandwidth_gb_s) rate = figures.bandwidth_gb_s;
  return std::tuple(!placing.final_ms, !placing.performance, -rate, figures.latency_ms,
                    std::string_view(report.record(placing).name));
}

}  // namespace

Metric metric_named(const std::string& name) {
  if (name == "tflops") return Metric::tflops;
  if (name == "time_ms") return Metric::time_ms;
  if (name == "bandwidth_gb_s") return Metric::bandwidth_gb_s;
  throw InputError("--metric: unknown value \"" + name + "\" (use tflops, time_ms or bandwidth_gb_s)");
}

const Placing* Contest::winner() const {
  return ranking.empty() || (programs && !ranking.front().performance) ? nullptr : &ranking.front();
}

Report rank_results(Results results, Metric metric) {
  Report report{std::move(results), metric};
  std::map<std::tuple<std::string_view, std::string_view, bool>, std::size_t> places;
  for (std::size_t entry = 0; entry < report.results.entries.size(); ++entry) {
    const Record& record = report.results.entries[entry].record;
    const bool program = record.kind == "program";
    for (std::size_t index = 0; index < record.runs.size(); ++index) {
      const Run& run = record.runs[index];
      const auto [place, is_new] = places.try_emplace({run.group, run.key, program}, places.size());
      if (is_new) report.contests.push_back({run.group, run.key, program});
      if (run.status != Status::ok || !(program || (run.verification && run.verification->passed))) continue;
      const bool timed = run.performance && run.performance->latency_ms > 0;
      Contest& contest = report.contests[place->second];
      (record.baseline ? contest.baselines : contest.ranking)
          .push_back({entry, index, timed ? run.performance : std::nullopt});
    }
  }
  for (Contest& contest : report.contests) rank_again(report, contest);
  std::ranges::stable_sort(report.contests, {},
                           [](const Contest& contest) { return std::tie(contest.programs, contest.group); });
  return report;
}

void rank_again(const Report& report, Contest& contest) {
  const auto failed = [&](const Placing& placing) { return is_failure(report.record(placing).status); };
  std::erase_if(contest.ranking, failed);
  std::erase_if(contest.baselines, failed);
  std::ranges::sort(contest.ranking, {}, [&](const Placing& placing) { return order_of(report, placing); });
  std::ranges::sort(contest.baselines, {},
                    [&](const Placing& placing) -> std::string_view { return report.record(placing).name; });
}

std::optional<double> speed_ratio(const Placing& placing, const Placing& baseline) {
  if (!placing.final_ms || !baseline.final_ms) return std::nullopt;
  return baseline.final_ms->median / placing.final_ms->median;
}

std::vector<std::span<const Contest>> contests_by_group(const Report& report) {
  std::vector<std::span<const Contest>> groups;
  for (auto first = report.contests.begin(); first != report.contests.end();) {
    const auto last = std::find_if(first, report.contests.end(), [&](const Contest& contest) {
      return contest.group != first->group || contest.programs != first->programs;
    });
    groups.emplace_back(first, last);
    first = last;
  }
  return groups;
}

std::map<std::string, const Contest*> best_contests(const Report& report) {
  const auto order = [&](const Contest& contest) {
    return std::pair(contest.programs, order_of(report, *contest.winner()));
  };
  std::map<std::string, const Contest*> best;
  for (const Contest& contest : report.contests) {
    if (contest.winner() == nullptr) continue;
    const Contest*& holder = best[contest.key];
    if (holder == nullptr || order(contest) < order(*holder)) holder = &contest;
  }
  return best;
}

}  // namespace kernelfarm
