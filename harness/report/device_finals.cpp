#include "device/device.hpp"
#include "measure/finals.hpp"
#include "measure/worker_link.hpp"
#include "report/final_round.hpp"

namespace kernelfarm {
namespace {

FinalsOutcome play_in(std::unique_ptr<WorkerLink>& worker, const Results& results,
                      const std::vector<std::size_t>& entries, const Run& run,
                      const TournamentOptions& options) {
  std::vector<Entrant> entrants;
  entrants.reserve(entries.size());
  for (const std::size_t index : entries) {
    const Entry& entry = results.entries[index];
    entrants.push_back({&results.trees[entry.tree], entry.record.name});
  }
  FinalsSession session(worker, std::move(entrants), run.problem,
                        sample_length_ms(entries.size(), options.budget_seconds));
  FinalsOutcome outcome = time_finalists(
      results, entries, [&](std::size_t entrant) { return session.sample_ms(entrant); }, options);
  const Disturbances disturbances = session.finish();
  outcome.conditions.device = session.device().name;
  outcome.conditions.throttled = disturbances.throttled;
  outcome.conditions.shared = disturbances.other_processes;
  for (std::size_t entrant = 0; entrant < entries.size(); ++entrant) {
    const Run& checked = session.run(entrant);
    if (checked.status == Status::no_device) throw NoDevice(checked.reason);
    if (checked.status == Status::ok) continue;
    outcome.figures[entrant].status = checked.status;
    outcome.figures[entrant].reason = checked.reason;
  }
  return outcome;
}

}  // namespace

PlayFinals finals_on_device() {
  // Starting a worker takes longer than the finals of a problem do.
  return [worker = std::make_shared<std::unique_ptr<WorkerLink>>()](const auto&... arguments) {
    // A session that throws leaves its entrants behind, so its worker is not kept.
    std::unique_ptr<WorkerLink> link = std::move(*worker);
    FinalsOutcome outcome = play_in(link, arguments...);
    *worker = std::move(link);
    return outcome;
  };
}

}  // namespace kernelfarm
