#include "measure/worker/finals.hpp"

#include <limits>
#include <utility>

#include "measure/timing/tournament.hpp"
#include "measure/worker/runner.hpp"

namespace kernelfarm {

FinalsSession::FinalsSession(std::unique_ptr<WorkerLink>& worker, std::vector<Entrant> entrants, Json problem)
    : worker_(worker), entrants_(std::move(entrants)), problem_(std::move(problem)) {
  for (const Entrant& entrant : entrants_)
    runs_.push_back(Subject(*entrant.tree, entrant.name).new_run(problem_));
  if (worker_ && worker_->usable()) enter_each();
  enter_all();
}

Json FinalsSession::ask(std::size_t entrant, const char* action, double length_ms) {
  Json reply = worker_->ask({{"action", action},
                             {"slot", entrant},
                             {"sample_ms", length_ms},
                             {"tree", entrants_[entrant].tree->paths().root.string()},
                             {"name", entrants_[entrant].name},
                             {"problem", problem_}});
  if (reply.contains("device")) device_ = reply["device"].get<DeviceIdentity>();
  if (!reply.contains("ms")) runs_[entrant] = run_from_reply(reply, runs_[entrant]);
  return reply;
}

void FinalsSession::enter_each() {
  for (std::size_t entrant = 0; entrant < entrants_.size() && worker_->usable(); ++entrant) {
    if (is_pass(runs_[entrant].status)) ask(entrant, "enter", shortest_sample_ms);
  }
}

void FinalsSession::enter_all() {
  // Each worker that is lost puts one entrant out, so this ends.
  while (!entrants_.empty() && (!worker_ || !worker_->usable())) {
    worker_.reset();
    worker_ = WorkerLink::start_private(*entrants_.front().tree, 0);
    enter_each();
  }
}

double FinalsSession::sample_ms(std::size_t entrant, double length_ms) {
  constexpr double out = std::numeric_limits<double>::quiet_NaN();
  if (!is_pass(runs_.at(entrant).status)) return out;
  const double milliseconds = ask(entrant, "sample", length_ms).value("ms", out);
  enter_all();
  return milliseconds;
}

DeviceConditions FinalsSession::finish() {
  if (!worker_) return {};
  const Json conditions = worker_->ask({{"action", "conditions"}});
  enter_all();
  for (std::size_t entrant = 0; entrant < entrants_.size(); ++entrant) {
    if (!is_pass(runs_[entrant].status)) continue;
    ask(entrant, "recheck");
    enter_all();
  }
  worker_->ask({{"action", "leave"}});
  return {conditions.value("throttled", false), conditions.value("other_processes", 0)};
}

}  // namespace kernelfarm
