#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "measure/timing/statistics.hpp"

namespace kernelfarm {

/// Of a sample in the heats. Short kernels are repeated within a sample.
constexpr double shortest_sample_ms = 0.5;

/// Seconds on the steady clock.
double steady_seconds();

struct TournamentOptions {
  /// No round starts after this, once there are enough for an interval. The heats fill its first tenth at
  /// least, and no tournament ends within its first third: bursts run at higher clocks.
  double budget_seconds = 0.5;
  double precision = 0.005;  ///< the relative half-width that is tight, and the least gap that is no tie
  std::function<double()> now = steady_seconds;
};

/// How one entrant did.
struct Standing {
  Estimate latency_ms;
  /// Of its speed over that of the first baseline that has a figure. The two are paired round by round, so
  /// this stays narrow while the clocks wander.
  std::optional<Interval> ratio_interval;
  bool tied = false;    ///< not shown to be slower than the winner, which itself is tied
  bool failed = false;  ///< gave a sample that is no time, and has no figure
};

struct TournamentResult {
  std::vector<Standing> standings;  ///< one an entrant
  int rounds = 0;
  bool tight = false;  ///< false when the budget ended first
  double drift = 0;    ///< how much slower the last third of the rounds ran than the first
};

struct Finalists {
  std::vector<std::size_t> chosen;  ///< the fastest first
  std::size_t left_out = 0;         ///< those that screening cannot rule out, but the budget has no room for
};

/// Everything that could be the fastest, given how far a screening figure can be off. A rough figure may be
/// far too low, so it rules out no other: `best_burst_ms` is the least that is not rough, or infinity.
Finalists choose_finalists(std::span<const double> screening_ms, double best_burst_ms, double budget_seconds);

/// Gives the milliseconds of one launch, from launches that take about `length_ms` together. NaN means that
/// the entrant has failed.
using TakeSample = std::function<double(std::size_t entrant, double length_ms)>;

/// Samples the entrants in shuffled, interleaved rounds, and drops those that are clearly slower. The first
/// rounds are heats, with short samples. Baselines run to the end, and neither win nor tie.
TournamentResult run_tournament(const std::vector<bool>& is_baseline, const TakeSample& sample_ms,
                                const TournamentOptions& options = {});

}  // namespace kernelfarm
