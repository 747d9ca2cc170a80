#include <set>
#include <utility>

#include "measure/worker/finals.hpp"
#include "measure/worker/worker_link.hpp"
#include "report/ranking/final_round.hpp"
#include "runtime/device/device.hpp"

namespace kernelfarm {
namespace {

FinalsOutcome play_in(std::unique_ptr<WorkerLink>& worker, const Results& results,
                      const std::vector<std::size_t>& entries, const Run& run,
                      const TournamentOptions& options, int idle_processes) {
  std::vector<Entrant> entrants;
  entrants.reserve(entries.size());
  for (const std::size_t index : entries) {
    const Entry& entry = results.entries[index];
    entrants.push_back({&results.trees[entry.tree], entry.record.name});
  }
  FinalsSession session(worker, std::move(entrants), run.problem);
  FinalsOutcome outcome =
      time_finalists(results, entries, std::bind_front(&FinalsSession::sample_ms, &session), options);
  const DeviceConditions disturbances = session.finish();
  outcome.conditions.device = session.device().name;
  outcome.conditions.throttled = disturbances.throttled;
  outcome.conditions.shared = disturbances.other_processes > idle_processes;
  for (std::size_t entrant = 0; entrant < entries.size(); ++entrant) {
    const Run& checked = session.run(entrant);
    if (checked.status == Status::no_device) throw NoDevice(checked.reason);
    if (is_pass(checked.status)) continue;
    outcome.figures[entrant].status = checked.status;
    outcome.figures[entrant].reason = checked.reason;
  }
  return outcome;
}

/// Starting a worker takes longer than the finals of a problem do, so it is kept while it may be.
struct KeptWorker {
  std::unique_ptr<WorkerLink> link;
  std::set<std::string> modules;
};

}  // namespace

PlayFinals finals_on_device(int idle_processes) {
  return [idle_processes, kept = std::make_shared<KeptWorker>()](
             const Results& results, const std::vector<std::size_t>& entries, const Run& run,
             const TournamentOptions& options) {
    // A session that throws leaves its entrants behind, and must take its worker along.
    KeptWorker worker = std::exchange(*kept, {});
    std::set<std::string> modules;
    for (const std::size_t index : entries) {
      const Record& record = results.entries[index].record;
      if (record.kind == "module") modules.insert(record.name);
    }
    // A library can leave the driver in a state that slows another's launches.
    if (modules != worker.modules) worker = {nullptr, modules};
    FinalsOutcome outcome = play_in(worker.link, results, entries, run, options, idle_processes);
    *kept = std::move(worker);
    return outcome;
  };
}

}  // namespace kernelfarm
