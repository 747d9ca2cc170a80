#include "report/ranking/final_round.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/hash.hpp"
#include "core/progress.hpp"
#include "core/record_history.hpp"
#include "core/record_store.hpp"
#include "report/ranking/finals_store.hpp"
#include "runtime/device/device.hpp"

namespace kernelfarm {
namespace {

/// Those who play one contest's finals: its finalists and its baselines.
struct Lineup {
  std::vector<std::size_t> entries;
  std::size_t left_out = 0;
  std::string signature;  ///< changes with the problem, and with any entrant's content or screening
};

/// Gives each timed contest its finals: stored ones where the entrants are unchanged, and else new ones.
class FinalRound {
 public:
  FinalRound(Report& report, const FinalsOptions& options)
      : report_(report),
        options_(options),
        store_(options.store),
        play_(options.play),
        marks_records_(options.marks_records && options.play && !options.store.empty()) {
    for (const Tree& tree : report.results.trees) records_.emplace_back(tree);
    for (std::size_t index = 0; index < entries().size(); ++index) {
      // `ctest -R` leaves baselines out, and a ratio needs them.
      if (entries()[index].record.baseline && entries()[index].stage == Stage::not_run) {
        unscreened_baselines_.push_back(index);
      }
    }
    for (const Path& file : store_.damaged())
      report_.notices.push_back(file.string() + " is damaged, so its finals were not used.");
  }

  bool hold() {
    // A failure changes who the finalists are, in its own contest and in those before it. Each puts a run
    // out, so this ends.
    do {
      someone_failed_ = false;
      shown_.clear();
      Progress progress("finals", std::ranges::count_if(report_.contests, is_timed));
      for (Contest& contest : report_.contests) {
        return_to_screening(contest);
        if (!is_timed(contest)) continue;
        decide(contest);
        rank_again(report_, contest);
        progress.advance();
      }
    } while (someone_failed_);
    for (Contest& contest : report_.contests) rank_again(report_, contest);
    if (options_.play) store_.write(shown_);
    return sound_;
  }

 private:
  std::vector<Entry>& entries() { return report_.results.entries; }

  static bool is_timed(const Contest& contest) {
    return !contest.programs && contest.winner() != nullptr && contest.winner()->performance;
  }

  void return_to_screening(Contest& contest) {
    contest.finals.reset();
    for (std::vector<Placing>* placings : {&contest.ranking, &contest.baselines}) {
      for (Placing& placing : *placings)
        placing = {placing.entry, placing.run,
                   screening_figure(report_.record(placing), report_.run(placing))};
    }
    rank_again(report_, contest);
  }

  void decide(Contest& contest) {
    const Run model = report_.run(contest.ranking.front());
    auto [signature, outcome] = recall(contest);
    if (!outcome || (outcome->conditions.reused && must_play_again(*outcome))) {
      const Lineup lineup = lineup_of(contest, options_.tournament.budget_seconds);
      if (std::optional<FinalsOutcome> fresh = play(lineup.entries, model)) {
        signature = lineup.signature;
        outcome = std::move(fresh);
        outcome->conditions.left_out = lineup.left_out;
        outcome->budget_seconds = options_.tournament.budget_seconds;
        store_.add(signature, *outcome);
      }
    }
    if (!outcome) return;
    contest.finals = outcome->conditions;
    std::map<std::string_view, const FinalFigure*> figures;
    for (const FinalFigure& figure : outcome->figures) {
      if (!is_skip(figure.status)) figures[figure.name] = &figure;
    }
    for (const std::size_t baseline : guests_of(contest)) {
      if (figures.contains(entries()[baseline].record.name)) seat(contest, baseline, model);
    }
    for (std::vector<Placing>* placings : {&contest.ranking, &contest.apart, &contest.baselines}) {
      for (Placing& placing : *placings) {
        const auto figure = figures.find(report_.record(placing).name);
        if (figure != figures.end()) enter(placing, *figure->second, model);
      }
    }
    shown_.insert(signature);
  }

  /// A failure that went into a record is only met again after a test has cleared the instance.
  [[nodiscard]] bool must_play_again(const FinalsOutcome& stored) const {
    const bool is_unsettled = stored.conditions.left_out > 0 || !stored.conditions.tight;
    return options_.rerun || stored.conditions.shared ||
           (is_unsettled && stored.budget_seconds > 0 &&
            options_.tournament.budget_seconds > stored.budget_seconds) ||
           (marks_records_ && std::ranges::any_of(stored.figures, is_failure, &FinalFigure::status));
  }

  /// The newest stored finals whose entrants are today's, at whatever budget they were played.
  std::pair<std::string, std::optional<FinalsOutcome>> recall(const Contest& contest) {
    std::pair<std::string, std::optional<FinalsOutcome>> newest;
    for (const double budget : store_.budgets()) {
      std::string signature =
          budget > 0 ? lineup_of(contest, budget).signature : whole_ranking_signature(contest);
      std::optional<FinalsOutcome> outcome = store_.find(signature);
      if (outcome && (!newest.second || outcome->played_at > newest.second->played_at))
        newest = {std::move(signature), std::move(outcome)};
    }
    return newest;
  }

  Lineup lineup_of(const Contest& contest, double budget_seconds) {
    // Each kind of screening figure chooses finalists of its own, and the finals time them all alike.
    std::map<std::string, std::vector<const Placing*>> kinds;
    for (const std::vector<Placing>* placings : {&contest.ranking, &contest.apart}) {
      for (const Placing& placing : *placings) {
        if (placing.performance) kinds[screening_kind(report_.record(placing))].push_back(&placing);
      }
    }
    Lineup lineup;
    std::string facts = fmt::format("{}\n{}\n", contest.group, contest.key);
    const auto add = [&](std::size_t entry, const std::optional<Performance>& screening) {
      const Record& record = entries()[entry].record;
      lineup.entries.push_back(entry);
      facts += fmt::format("{} {} {} {} {} {}\n", record.name, record.fingerprint, record.harness,
                           screening_kind(record), record.device.value_or(DeviceIdentity()).driver,
                           screening.value_or(Performance()).latency_ms);
    };
    for (const auto& [kind, placings] : kinds) {
      std::vector<double> screening_ms;
      double best_burst_ms = std::numeric_limits<double>::infinity();
      for (const Placing* placing : placings) {
        screening_ms.push_back(placing->performance->latency_ms);
        if (!report_.run(*placing).rough) best_burst_ms = std::min(best_burst_ms, screening_ms.back());
      }
      const Finalists finalists = choose_finalists(screening_ms, best_burst_ms, budget_seconds);
      for (const std::size_t place : finalists.chosen)
        add(placings[place]->entry, placings[place]->performance);
      lineup.left_out += finalists.left_out;
    }
    std::map<std::size_t, std::optional<Performance>> baselines;
    for (const Placing& baseline : contest.baselines) baselines[baseline.entry] = baseline.performance;
    for (const std::size_t baseline : guests_of(contest)) baselines[baseline] = std::nullopt;
    for (const auto& [entry, screening] : baselines) add(entry, screening);
    // Ratios are taken against the first baseline by name, and the tournament pairs with the first by place.
    std::ranges::sort(std::span(lineup.entries).last(baselines.size()), {},
                      [&](std::size_t entry) -> std::string_view { return entries()[entry].record.name; });
    lineup.signature = sha256(facts);
    return lineup;
  }

  /// What outcomes that state no budget are stored under.
  std::string whole_ranking_signature(const Contest& contest) {
    std::string facts = fmt::format("{}\n{}\n", contest.group, contest.key);
    for (const Placing& placing : contest.ranking) {
      const Record& record = report_.record(placing);
      facts += fmt::format("{} {} {} {}\n", record.name, record.fingerprint,
                           record.device.value_or(DeviceIdentity()).id,
                           placing.performance.value_or(Performance()).latency_ms);
    }
    for (const Placing& baseline : contest.baselines) facts += report_.record(baseline).fingerprint;
    for (const std::size_t baseline : guests_of(contest)) {
      const Entry& entry = entries()[baseline];
      const auto [known, is_new] = whole_list_fingerprints_.try_emplace(baseline);
      if (is_new)
        known->second = records_[entry.tree].whole_list_fingerprint(instance_of(entry), entry.record.compile);
      facts += known->second;
    }
    return sha256(facts);
  }

  [[nodiscard]] Instance instance_of(const Entry& entry) const {
    return report_.results.trees[entry.tree].instance(entry.record.name);
  }

  /// A guest is a baseline that was never screened, serves an instance of the contest, and has no run in it
  /// yet.
  std::vector<std::size_t> guests_of(const Contest& contest) {
    std::vector<std::size_t> guests;
    for (const std::size_t baseline : unscreened_baselines_) {
      const auto is_served = [&](const Placing& placing) {
        return stands_for(entries()[baseline], entries()[placing.entry]);
      };
      if (!seated_.contains({&contest, baseline}) && std::ranges::any_of(contest.ranking, is_served))
        guests.push_back(baseline);
    }
    return guests;
  }

  /// Gives a baseline that was never screened a run and a place.
  void seat(Contest& contest, std::size_t baseline, const Run& model) {
    Entry& entry = entries()[baseline];
    if (std::exchange(entry.stage, Stage::tested) != Stage::tested) entry.record.reason.clear();
    entry.record.runs.push_back({model.problem, model.key, model.group});
    contest.baselines.push_back({baseline, entry.record.runs.size() - 1});
    seated_.insert({&contest, baseline});
  }

  std::optional<FinalsOutcome> play(const std::vector<std::size_t>& entrants, const Run& model) {
    if (!play_) return std::nullopt;
    try {
      return play_(report_.results, entrants, model, options_.tournament);
    } catch (const NoDevice& error) {
      report_.notices.push_back(fmt::format("No finals were played here: {}", error.what()));
      play_ = nullptr;
    } catch (const std::runtime_error& error) {
      report_.notices.push_back(
          fmt::format("The finals of {} {} failed: {}", model.group, model.key, error.what()));
      sound_ = false;
    }
    return std::nullopt;
  }

  void enter(Placing& placing, const FinalFigure& figure, const Run& model) {
    if (is_failure(figure.status)) return fail(placing, figure);
    // A baseline that was not screened has no rates of its own.
    const Performance screening = placing.performance.value_or(*model.performance);
    const double scale = screening.latency_ms / figure.latency_ms.median;
    placing.performance = {figure.latency_ms.median, screening.tflops * scale,
                           screening.bandwidth_gb_s * scale};
    placing.final_ms = figure.latency_ms;
    placing.tied = figure.tied;
    placing.ratio_interval = figure.ratio_interval;
  }

  void fail(const Placing& placing, const FinalFigure& figure) {
    const auto mark = [&](Record& record) {
      Run& run = record.runs.at(placing.run);
      run.status = figure.status;
      run.reason = "in the finals: " + figure.reason;
      run.verification.reset();
      run.performance.reset();
      record.reused = run.reused = false;
      summarise_runs(record);
    };
    Entry& entry = entries()[placing.entry];
    mark(entry.record);
    someone_failed_ = true;
    const std::vector<Status>& allowed = report_.results.trees.front().settings().allow;
    sound_ = sound_ && std::ranges::find(allowed, figure.status) != allowed.end();
    if (!marks_records_) return;
    // Or the next test would reuse the pass, and other finals would forget the failure.
    std::optional<Record> stored =
        records_[entry.tree].current_record(instance_of(entry), entry.record.compile).record;
    if (!stored) return;
    mark(*stored);
    RecordHistory(report_.results.trees[entry.tree].paths(), stored->name).store(*stored);
  }

  Report& report_;
  const FinalsOptions& options_;
  FinalsStore store_;
  PlayFinals play_;
  bool marks_records_;
  std::vector<RecordStore> records_;  ///< as Results::trees
  std::vector<std::size_t> unscreened_baselines_;
  std::set<std::pair<const Contest*, std::size_t>> seated_;
  std::map<std::size_t, std::string> whole_list_fingerprints_;
  std::set<std::string> shown_;  ///< signatures
  bool someone_failed_ = false;
  bool sound_ = true;
};

}  // namespace

FinalsOutcome time_finalists(const Results& results, const std::vector<std::size_t>& entries,
                             const TakeSample& sample_ms, const TournamentOptions& options) {
  std::vector<bool> is_baseline(entries.size());
  for (std::size_t entrant = 0; entrant < entries.size(); ++entrant) {
    is_baseline[entrant] = results.entries[entries[entrant]].record.baseline;
  }
  const TournamentResult result = run_tournament(is_baseline, sample_ms, options);
  FinalsOutcome outcome{{.rounds = result.rounds, .tight = result.tight, .drift = result.drift}};
  for (std::size_t entrant = 0; entrant < entries.size(); ++entrant) {
    const Standing& standing = result.standings[entrant];
    outcome.figures.push_back({results.entries[entries[entrant]].record.name,
                               standing.failed ? Status::crashed : Status::ok, "", standing.latency_ms,
                               standing.tied, standing.ratio_interval});
  }
  return outcome;
}

bool hold_finals(Report& report, const FinalsOptions& options) { return FinalRound(report, options).hold(); }

}  // namespace kernelfarm
