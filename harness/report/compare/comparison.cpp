#include "report/compare/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/error.hpp"

namespace kernelfarm {
namespace {

/// Where the true time lies. Figures with no 95% interval of their own get what they can be off by.
Estimate trusted_interval(Estimate time) {
  constexpr double screening_doubt = 1.2;
  constexpr double few_samples_doubt = 1.05;
  double doubt = time.samples == 0 ? screening_doubt : few_samples_doubt;
  if (time.samples >= samples_for_an_interval) doubt = 1;
  time.low /= doubt;
  time.high *= doubt;
  return time;
}

const Estimate* time_in(const StoredContest& contest, const std::string& name) {
  const auto run = contest.runs.find(name);
  return run != contest.runs.end() && run->second.latency_ms ? &*run->second.latency_ms : nullptr;
}

/// Two figures of one kind for the same work: both final, or else both from screening. Nothing if there are
/// none.
std::optional<std::pair<Estimate, Estimate>> like_times(const StoredRun& before, const StoredRun& after,
                                                        bool screened_alike) {
  const bool other_work =
      !before.tensors.empty() && !after.tensors.empty() && before.tensors != after.tensors;
  if (other_work || before.device != after.device) return std::nullopt;
  if (before.latency_ms->samples > 0 && after.latency_ms->samples > 0)
    return std::pair(*before.latency_ms, *after.latency_ms);
  const auto screening = [](const StoredRun& run) {
    const double time = run.latency_ms->samples > 0 ? run.screening_ms : run.latency_ms->median;
    return Estimate{time, time, time, 0};
  };
  const std::pair times(screening(before), screening(after));
  return screened_alike && times.first.median > 0 && times.second.median > 0 ? std::optional(times)
                                                                             : std::nullopt;
}

/// The later screening figure over the earlier one. Nothing unless both are from bursts.
std::optional<double> burst_change(const StoredRun& before, const StoredRun& after) {
  const auto has_burst = [](const StoredRun& run) { return run.screening_ms > 0 && !run.screening_rough; };
  if (!has_burst(before) || !has_burst(after)) return std::nullopt;
  return after.screening_ms / before.screening_ms;
}

/// A baseline ran in the same rounds as the finalists, so its change is taken to be the machine's.
struct MachineChange {
  double factor = 1;
  std::optional<double> burst;  ///< its burst_change, where both runs took their ratios against it
};

MachineChange machine_change(const StoredContest& before, const StoredContest& after) {
  for (const std::string& baseline : before.baselines) {
    const Estimate* old_time = time_in(before, baseline);
    const Estimate* new_time = time_in(after, baseline);
    if (old_time != nullptr && new_time != nullptr && old_time->samples > 0 && new_time->samples > 0) {
      const StoredRun& old_run = before.runs.at(baseline);
      const StoredRun& new_run = after.runs.at(baseline);
      const bool paired = old_run.baseline_ratio == 1 && new_run.baseline_ratio == 1;
      return {new_time->median / old_time->median, paired ? burst_change(old_run, new_run) : std::nullopt};
    }
  }
  return {};
}

TimeChange judge(const Estimate& old_time, const Estimate& new_time, double machine, double threshold) {
  const Estimate before = trusted_interval(old_time);
  const Estimate after = trusted_interval(new_time);
  const double ratio = after.median / before.median / machine;
  const double least = after.low / before.high / machine;
  const double most = after.high / before.low / machine;
  // Among hundreds of instances some intervals part by chance, so they must part by a margin.
  const double apart = 1 + threshold / 3;
  TimeVerdict verdict = TimeVerdict::unclear;
  if (most <= 1 + threshold && 1 / least <= 1 + threshold) verdict = TimeVerdict::same;
  if (ratio > 1 + threshold && least > apart) verdict = TimeVerdict::slower;
  if (1 / ratio > 1 + threshold && 1 / most > apart) verdict = TimeVerdict::faster;
  return {.verdict = verdict, .old_ms = before.median, .new_ms = after.median, .change = ratio - 1};
}

/// A final time with the interval of its ratio, which lacks the drift that it shared with the baseline.
Estimate without_drift(const StoredRun& run, Interval ratio) {
  // Kernels answer differently to the clocks, so a ratio moves a little between runs.
  constexpr double ratio_doubt = 1.005;
  Estimate time = *run.latency_ms;
  time.low = time.median * run.baseline_ratio / ratio.high / ratio_doubt;
  time.high = time.median * run.baseline_ratio / ratio.low * ratio_doubt;
  return time;
}

TimeVerdict burst_verdict(double change) {
  constexpr double noise = 1.02;
  if (change > noise) return TimeVerdict::slower;
  return 1 / change > noise ? TimeVerdict::faster : TimeVerdict::same;
}

/// Judges one kernel by its ratio to the baseline, which stays narrow while the clocks wander.
TimeVerdict verdict_by_ratio(const StoredRun& before, const StoredRun& after, const MachineChange& machine,
                             double threshold) {
  const std::optional<double> burst = burst_change(before, after);
  if (!burst || !machine.burst || !before.ratio_interval || !after.ratio_interval)
    return TimeVerdict::unclear;
  const TimeVerdict verdict = judge(without_drift(before, *before.ratio_interval),
                                    without_drift(after, *after.ratio_interval), machine.factor, threshold)
                                  .verdict;
  // A ratio also moves with the library. Bursts are too short to meet a power limit, so they tell whether the
  // kernel changed.
  const bool bursts_agree = burst_verdict(*machine.burst) == TimeVerdict::same &&
                            burst_verdict(*burst) == verdict &&
                            burst_verdict(*burst / *machine.burst) == verdict;
  return bursts_agree ? verdict : TimeVerdict::unclear;
}

void compare_times(Comparison& comparison, const std::string& title, const StoredContest& before,
                   const StoredContest& after, const CompareOptions& options, bool screened_alike) {
  const MachineChange machine = options.absolute ? MachineChange() : machine_change(before, after);
  if (std::abs(machine.factor - 1) > options.threshold) {
    comparison.notices.push_back(
        fmt::format("{}: the baseline's time changed by {:+.1f}%, which is put down to the machine. "
                    "If the library changed, use --absolute",
                    title, 100 * (machine.factor - 1)));
  }
  const auto add = [&](std::vector<TimeChange>& changes, const std::string& old_name,
                       const std::string& new_name) {
    if (time_in(before, old_name) == nullptr || time_in(after, new_name) == nullptr) return;
    const StoredRun& old_run = before.runs.at(old_name);
    const StoredRun& new_run = after.runs.at(new_name);
    const auto times = like_times(old_run, new_run, screened_alike);
    if (!times) {
      ++comparison.unlike_times;
      return;
    }
    TimeChange& change =
        changes.emplace_back(judge(times->first, times->second, machine.factor, options.threshold));
    // Such a verdict may only show that the baseline changed.
    const bool moved_against_verdict =
        change.verdict == (change.new_ms > change.old_ms ? TimeVerdict::faster : TimeVerdict::slower);
    if (moved_against_verdict) change.verdict = TimeVerdict::unclear;
    // Under a power limit a time's own interval is several percent wide, and settles little.
    if (change.verdict == TimeVerdict::unclear && old_name == new_name && screened_alike)
      change.verdict = verdict_by_ratio(old_run, new_run, machine, options.threshold);
    change.contest = title;
    change.name = old_name == new_name ? new_name : fmt::format("{} (was {})", new_name, old_name);
  };
  add(comparison.winners, before.winner, after.winner);
  for (const auto& [name, run] : after.runs) {
    if (!after.baselines.contains(name)) add(comparison.times, name, name);
  }
}

void find_lost_problems(Comparison& comparison, const std::string& title, const StoredContest& before,
                        const StoredContest& after) {
  for (const auto& [name, run] : after.runs) {
    const auto old_run = before.runs.find(name);
    if (run.status == Status::unsupported && old_run != before.runs.end() &&
        old_run->second.status == Status::ok) {
      comparison.new_failures.push_back(fmt::format("{} no longer supports {}: {}", name, title, run.reason));
    }
  }
}

void compare_costs(Comparison& comparison, const std::string& name, const StoredInstance& before,
                   const StoredInstance& after, const CompareOptions& options) {
  for (const auto& [cost, value] : after.costs) {
    const auto old_value = before.costs.find(cost);
    if (old_value == before.costs.end() || old_value->second == value) continue;
    const auto limit = options.cost_thresholds.find(cost);
    const bool regression =
        limit != options.cost_thresholds.end() && value > old_value->second * (1 + limit->second);
    // CPU time varies by a third from run to run.
    constexpr double notable_factor = 1.5;
    constexpr double notable_seconds = 0.25;
    const auto [less, more] = std::minmax(value, old_value->second);
    if (cost != "compile_seconds" || regression || more > less * notable_factor + notable_seconds) {
      comparison.costs.push_back({name, cost, old_value->second, value, regression});
    }
  }
}

void compare_instances(Comparison& comparison, const StoredResults& before, const StoredResults& after,
                       const CompareOptions& options) {
  for (const auto& [name, instance] : after.instances) {
    const auto known = before.instances.find(name);
    const bool shared = known != before.instances.end();
    const bool failed_before = shared && known->second.failure;
    if (instance.failure && !failed_before) {
      comparison.new_failures.push_back(
          fmt::format("{} is {}: {}", name, status_name(*instance.failure), instance.reason));
    }
    if (shared && known->second.tested && !instance.tested) comparison.untested.push_back(name);
    if (failed_before && instance.passed && !instance.failure) comparison.fixed.push_back(name);
    if (shared) compare_costs(comparison, name, known->second, instance, options);
    comparison.shared_instances += shared ? 1 : 0;
  }
  comparison.added = after.instances.size() - comparison.shared_instances;
  comparison.removed = before.instances.size() - comparison.shared_instances;
}

}  // namespace

std::size_t Comparison::regressions() const {
  return new_failures.size() + untested.size() +
         std::ranges::count(winners, TimeVerdict::slower, &TimeChange::verdict) +
         std::ranges::count(times, TimeVerdict::slower, &TimeChange::verdict) +
         std::ranges::count(costs, true, &CostChange::regression);
}

Comparison compare_results(const StoredResults& before, const StoredResults& after,
                           const CompareOptions& options) {
  const std::string both = fmt::format("{} and {}", before.path.string(), after.path.string());
  if (before.arch != after.arch) {
    throw InputError(
        fmt::format("{} are for different targets ({} and {}): neither times nor registers can be compared",
                    both, before.arch, after.arch));
  }
  if (options.times && !before.devices.empty() && !after.devices.empty() && before.devices != after.devices) {
    throw InputError(
        fmt::format("{} were timed on different devices ({} and {}); --no-times compares the rest", both,
                    fmt::join(before.devices, ", "), fmt::join(after.devices, ", ")));
  }
  if (options.times && !before.timing.empty() && !after.timing.empty() && before.timing != after.timing) {
    throw InputError(fmt::format(
        "{} were timed by different methods ({} and {}). For like figures, configure the new tree with "
        "-DKERNELFARM_TIMING={} and test it again, or measure the old results again; --no-times compares the "
        "rest",
        both, before.timing, after.timing, before.timing));
  }
  const bool screened_alike = before.screening_methods.empty() || after.screening_methods.empty() ||
                              before.screening_methods == after.screening_methods;
  Comparison comparison;
  compare_instances(comparison, before, after, options);
  for (const auto& [title, contest] : after.contests) {
    const auto known = before.contests.find(title);
    if (known == before.contests.end()) continue;
    find_lost_problems(comparison, title, known->second, contest);
    if (options.times) compare_times(comparison, title, known->second, contest, options, screened_alike);
  }
  if (comparison.shared_instances == 0 && comparison.winners.empty()) {
    throw InputError(both + " have no instance and no timed problem in common");
  }
  if (comparison.winners.empty() && comparison.times.empty())
    comparison.notices.emplace_back("no times were compared");
  if (comparison.unlike_times > 0) {
    comparison.notices.push_back(
        fmt::format("{} pairs of times were not compared: their tensors, GPUs or screening methods differ",
                    comparison.unlike_times));
  }
  for (const StoredResults* results : {&before, &after}) {
    if (results->partial)
      comparison.notices.push_back(results->path.string() +
                                   " is partial: it lacks a shard, or results of some instances");
  }
  return comparison;
}

}  // namespace kernelfarm
