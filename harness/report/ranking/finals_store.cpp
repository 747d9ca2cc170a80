#include "report/ranking/finals_store.hpp"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "runtime/core/json_fields.hpp"

namespace kernelfarm {

KERNELFARM_JSON_FIELDS(Interval) {
  field("low", self.low);
  field("high", self.high);
}

KERNELFARM_JSON_FIELDS(FinalFigure) {
  field("name", self.name);
  field("status", self.status);
  field("reason", self.reason);
  field("median_ms", self.latency_ms.median);
  field("low_ms", self.latency_ms.low);
  field("high_ms", self.latency_ms.high);
  field("samples", self.latency_ms.samples);
  field("tied", self.tied);
  field("ratio_interval", self.ratio_interval);
}

KERNELFARM_JSON_FIELDS(FinalsOutcome) {
  field("device", self.conditions.device);
  field("rounds", self.conditions.rounds);
  field("tight", self.conditions.tight);
  field("drift", self.conditions.drift);
  field("throttled", self.conditions.throttled);
  field("shared", self.conditions.shared);
  field("left_out", self.conditions.left_out);
  field("budget_seconds", self.budget_seconds);
  field("played_at", self.played_at);
  field("figures", self.figures);
}

FinalsStore::FinalsStore(Path file) : file_(std::move(file)) {
  if (file_.empty()) return;
  read(file_);
  read(earlier_file());
}

Path FinalsStore::earlier_file() const { return file_.parent_path() / ".earlier" / file_.filename(); }

void FinalsStore::read(const Path& file) {
  if (!std::filesystem::exists(file)) return;
  try {
    // Not as Json, whose objects take quadratic time to read: this one has a key for each problem.
    const nlohmann::json stored = nlohmann::json::parse(read_file(file));
    for (const auto& [signature, json] : stored.get_ref<const nlohmann::json::object_t&>()) {
      auto outcome = Json(json).get<FinalsOutcome>();
      outcome.conditions.reused = true;
      budgets_.insert(outcome.budget_seconds);
      outcomes_.try_emplace(signature, std::move(outcome));
    }
  } catch (const std::exception&) {
    damaged_.push_back(file);
  }
}

std::optional<FinalsOutcome> FinalsStore::find(const std::string& signature) const {
  const auto known = outcomes_.find(signature);
  return known != outcomes_.end() ? std::optional(known->second) : std::nullopt;
}

void FinalsStore::add(const std::string& signature, const FinalsOutcome& outcome) {
  budgets_.insert(outcome.budget_seconds);
  (outcomes_[signature] = outcome).played_at =
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

void FinalsStore::write(const std::set<std::string>& current) const {
  if (file_.empty() || outcomes_.empty()) return;
  std::map<std::string, FinalsOutcome> shown;
  std::vector<std::pair<std::string, FinalsOutcome>> earlier;
  for (const auto& stored : outcomes_) {
    if (current.contains(stored.first)) {
      shown.insert(stored);
    } else {
      earlier.emplace_back(stored);
    }
  }
  // Hours of finals, and still quick to read.
  constexpr std::size_t most_earlier = 20'000;
  std::ranges::sort(earlier, std::greater(), [](const auto& stored) { return stored.second.played_at; });
  earlier.resize(std::min(earlier.size(), most_earlier));
  if (earlier.empty()) {
    std::filesystem::remove(earlier_file());
  } else {
    write_file_if_changed(earlier_file(), json_text(std::map(earlier.begin(), earlier.end())) + '\n');
  }
  write_json(file_, shown);
}

}  // namespace kernelfarm
