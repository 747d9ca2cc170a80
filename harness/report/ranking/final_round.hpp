#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "measure/timing/tournament.hpp"
#include "report/ranking/ranking.hpp"

namespace kernelfarm {

/// What the finals found of one entrant: a finalist or a baseline.
struct FinalFigure {
  std::string name;
  Status status = Status::ok;  ///< after it was verified again
  std::string reason;
  Estimate latency_ms;
  bool tied = false;
  std::optional<Interval> ratio_interval;  ///< as in Standing
};

/// The finals of one contest.
struct FinalsOutcome {
  FinalsConditions conditions;
  std::vector<FinalFigure> figures;
  double budget_seconds = 0;  ///< it decides how many finalists there are room for
  double played_at = 0;       ///< seconds since 1970
};

/// Verifies and times entries on the problem of a run. Throws std::runtime_error when it cannot.
using PlayFinals = std::function<FinalsOutcome(const Results&, const std::vector<std::size_t>& entries,
                                               const Run&, const TournamentOptions&)>;

/// Plays the tournament. An entrant whose sample fails is `crashed`, with no reason yet.
FinalsOutcome time_finalists(const Results& results, const std::vector<std::size_t>& entries,
                             const TakeSample& sample_ms, const TournamentOptions& options);

/// On the first GPU. So many other processes may hold it without counting as a disturbance.
PlayFinals finals_on_device(int idle_processes = 0);

struct FinalsOptions {
  TournamentOptions tournament;
  PlayFinals play = finals_on_device();  ///< empty uses only what is stored
  Path store;                            ///< keeps outcomes; empty keeps none
  bool rerun = false;                    ///< plays even where a stored outcome is current
  bool marks_records = true;             ///< with a store, a failure also goes into the instance's record
};

/// Re-times the finalists of every timed contest beside its baselines, and ranks again.
/// Returns false when a finalist failed, or finals could not be played on a GPU that is there.
bool hold_finals(Report& report, const FinalsOptions& options = {});

}  // namespace kernelfarm
