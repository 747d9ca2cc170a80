#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "measure/timing/statistics.hpp"
#include "report/ranking/results.hpp"

namespace kernelfarm {

/// What "best" means.
enum class Metric : std::uint8_t { tflops, time_ms, bandwidth_gb_s };

/// Throws InputError for a name that is none of the three.
Metric metric_named(const std::string& name);

/// A placing is one verified run, with its figures, in a contest.
struct Placing {
  std::size_t entry = 0;                   ///< in Results::entries
  std::size_t run = 0;                     ///< in that entry's record
  std::optional<Performance> performance;  ///< the final figure, or else the screening one
  std::optional<Estimate> final_ms;        ///< present for finalists
  bool tied = false;                       ///< the winner, or not shown to be slower than it
  std::optional<Interval> ratio_interval;  ///< as in Standing
};

/// The conditions that a contest's finals ran under.
struct FinalsConditions {
  std::string device;
  int rounds = 0;
  bool tight = false;
  double drift = 0;
  bool throttled = false;
  bool shared = false;       ///< another process used the GPU
  std::size_t left_out = 0;  ///< contenders that the budget had no room for
  bool reused = false;       ///< taken from an earlier report on the same binaries and screening figures
};

/// A contest is the runs of one problem, in one operation, type and layout, that compete with each other.
/// Their tests' quick timing, the screening, orders them at first. The finals then time the best few again,
/// in interleaved rounds with the baselines.
struct Contest {
  std::string group;
  std::string key;
  bool programs = false;         ///< programs vouch for themselves, so they meet only each other
  std::vector<Placing> ranking;  ///< finalists, then screened runs, then untimed ones by name
  std::vector<Placing> baselines;
  std::optional<FinalsConditions> finals;
  /// Verified, but with a figure of another kind than the ranking's: from another model of GPU or timing
  /// method, or a program's rate among times. Finals can bring one into the ranking.
  std::vector<Placing> apart;
  bool unverified = false;  ///< nothing checked its runs' answers. Its group's name says so too

  /// Null when only baselines passed, or only programs that measured nothing.
  [[nodiscard]] const Placing* winner() const;

  /// Of the baselines in the winner's finals, the first by name, and then the fastest if that is another.
  /// Every format takes its ratios against these.
  [[nodiscard]] std::vector<const Placing*> rivals() const;
};

/// What every report format is written from.
struct Report {
  Results results;
  Metric metric = Metric::tflops;
  std::vector<Contest> contests;     ///< by group, then in the order of the problems
  std::vector<std::string> notices;  ///< groups that were split, and what kept finals from running

  [[nodiscard]] const Record& record(const Placing& placing) const {
    return results.entries[placing.entry].record;
  }
  [[nodiscard]] const Run& run(const Placing& placing) const { return record(placing).runs[placing.run]; }
};

/// Ranks the verified runs of instances that failed nowhere, by their screening figures.
Report rank_results(Results results, Metric metric = Metric::tflops);

/// A run's own figure, or nothing when it was not timed.
std::optional<Performance> screening_figure(const Record& record, const Run& run);

/// Screening figures can be compared only where this is equal.
std::string screening_kind(const Record& record);

/// Restores a contest's order after figures or statuses have changed.
void rank_again(const Report& report, Contest& contest);

/// How many times as fast as `baseline`. Only figures from the same finals are compared.
std::optional<double> speed_ratio(const Placing& placing, const Placing& baseline);

std::vector<std::span<const Contest>> contests_by_group(const Report& report);

/// For each problem key, the contest with the best winner of all types and layouts. Where several operations
/// have the key, each but the first stands under "<operation>/<key>".
std::map<std::string, const Contest*> best_contests(const Report& report);

}  // namespace kernelfarm
