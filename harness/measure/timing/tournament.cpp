#include "measure/timing/tournament.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <random>

namespace kernelfarm {
namespace {

constexpr std::size_t heats = 2;
constexpr std::size_t rounds_for_an_interval = samples_for_an_interval;
constexpr std::size_t rounds_before_tight = 15;
constexpr std::size_t most_rounds = 2000;
constexpr double longest_sample_ms = 2;
/// With more entrants, a power limit moves the clocks by several percent within a round.
constexpr std::size_t most_unpaced_entrants = 16;

/// Works on logarithms of times, so that a change of clocks adds the same to all entrants of a round.
class Tournament {
 public:
  Tournament(const std::vector<bool>& is_baseline, const TakeSample& sample_ms,
             const TournamentOptions& options)
      : is_baseline_(is_baseline),
        sample_ms_(sample_ms),
        options_(options),
        logs_(is_baseline.size()),
        running_(is_baseline.size()),
        lost_to_(is_baseline.size()),
        random_(is_baseline.size()) {
    std::iota(running_.begin(), running_.end(), 0);
  }

  TournamentResult run() {
    const double start = options_.now();
    const auto spent = [&] { return (options_.now() - start) / options_.budget_seconds; };
    constexpr double warm_up_share = 0.1;
    while (!running_.empty() && (rounds_ < heats || spent() < warm_up_share)) {
      if (rounds_ == heats) forget_first_round();
      play_round();
    }
    drop_slower();
    // A long sample is truer. A replay has a cost of its own, and the pauses between short ones let a GPU
    // leave its power limit, where other kernels win. But all who are left must get their rounds.
    const double samples =
        static_cast<double>(std::max<std::size_t>(running_.size(), 1) * rounds_before_tight);
    length_ms_ = std::clamp(1000 * options_.budget_seconds / samples, shortest_sample_ms, longest_sample_ms);
    bool tight = false;
    // The device idles during a review, so reviews become rarer as they become longer.
    for (std::size_t next_review = 0; !running_.empty();) {
      play_round();
      const bool over = rounds_ >= most_rounds || (rounds_ >= rounds_for_an_interval && spent() >= 1);
      if (rounds_ < next_review && !over) continue;
      next_review = rounds_ + 1 + rounds_ / 8;
      drop_slower();
      tight = is_tight();
      if (over || (tight && 3 * spent() >= 1)) break;
    }
    return result(tight);
  }

 private:
  std::optional<double> take_sample(std::size_t entrant) {
    if (std::ranges::count(running_, entrant) == 0) return std::nullopt;
    const double milliseconds = sample_ms_(entrant, length_ms_);
    if (std::isfinite(milliseconds) && milliseconds > 0) return std::log(milliseconds);
    logs_[entrant].clear();
    std::erase(running_, entrant);
    return std::nullopt;
  }

  void play(std::size_t entrant) {
    if (const auto sample = take_sample(entrant)) logs_[entrant].push_back(*sample);
  }

  void play_round() {
    std::vector<std::size_t> order = running_;
    std::ranges::shuffle(order, random_);
    // A pacer takes a third of a round, so calm clocks are only looked at now and then.
    const bool looks_at_clocks = clocks_wander_ || rounds_ < heats || rounds_ % 4 == 0;
    if (order.size() > most_unpaced_entrants && looks_at_clocks) {
      play_with_pacer(order);
    } else {
      for (const std::size_t entrant : order) play(entrant);
    }
    ++rounds_;
  }

  /// The first entrant is also sampled around every two places, as a pacer. That shows how the clocks stood
  /// there, and the samples between are corrected to the round's usual clocks.
  void play_with_pacer(const std::vector<std::size_t>& order) {
    std::vector<double> paces;
    const auto pace = [&] {
      if (const auto sample = take_sample(order.front())) paces.push_back(*sample);
    };
    for (std::size_t place = 0; place < order.size(); ++place) {
      if (place % 2 == 0) pace();
      play(order[place]);
    }
    pace();
    if (logs_[order.front()].empty()) return;
    const double usual = median_of(paces);
    // Clocks that wander go far in small steps. Where the pacer shows only noise, correcting would add that.
    double distance = 0;
    double steps = 0;
    for (std::size_t place = 1; place < paces.size(); ++place) {
      distance += std::abs(paces[place] - usual);
      steps += std::abs(paces[place] - paces[place - 1]);
    }
    clocks_wander_ = distance > steps;
    if (!clocks_wander_) return;
    for (std::size_t place = 0; place < order.size(); ++place) {
      // The lesser of the two, since a hiccup in the pacer would make its neighbours look fast.
      std::vector<double>& logs = logs_[order[place]];
      if (!logs.empty()) logs.back() -= std::min(paces[place / 2], paces[place / 2 + 1]) - usual;
    }
  }

  void forget_first_round() {
    for (const std::size_t entrant : running_) logs_[entrant].erase(logs_[entrant].begin());
    --rounds_;
  }

  /// Round by round, for as long as both ran.
  static std::vector<double> differences(const std::vector<double>& left, const std::vector<double>& right) {
    std::vector<double> gaps(std::min(left.size(), right.size()));
    for (std::size_t round = 0; round < gaps.size(); ++round) gaps[round] = left[round] - right[round];
    return gaps;
  }

  /// How much slower than usual each round was for those that ran to the end.
  [[nodiscard]] std::vector<double> round_levels() const {
    std::vector<double> levels(rounds_);
    if (running_.empty()) return levels;
    std::vector<std::vector<double>> excesses(rounds_);
    for (const std::size_t entrant : running_) {
      const double usual = median_of(logs_[entrant]);
      for (std::size_t round = 0; round < rounds_; ++round) {
        excesses[round].push_back(logs_[entrant][round] - usual);
      }
    }
    std::ranges::transform(excesses, levels.begin(), median_of);
    return levels;
  }

  /// An entrant's median, freed of drift. One that was dropped keeps its gap to whoever beat it: it has few
  /// samples, and a hiccup of those that set the levels would otherwise lift it past them.
  [[nodiscard]] double figure_of(std::size_t entrant, const std::vector<double>& levels) const {
    double behind = 0;
    for (auto better = lost_to_[entrant]; better && !logs_[*better].empty(); better = lost_to_[entrant]) {
      behind += median_of(differences(logs_[entrant], logs_[*better]));
      entrant = *better;
    }
    return behind + median_of(differences(logs_[entrant], levels));
  }

  [[nodiscard]] std::optional<std::size_t> fastest_of(const std::vector<std::size_t>& entrants) const {
    const std::vector<double> levels = round_levels();
    std::optional<std::size_t> fastest;
    double least = 0;
    for (const std::size_t entrant : entrants) {
      if (is_baseline_[entrant] || logs_[entrant].empty()) continue;
      const double time = figure_of(entrant, levels);
      if (fastest && time >= least) continue;
      fastest = entrant;
      least = time;
    }
    return fastest;
  }

  /// The standard error of a median gap to the leader. Pooling all entrants makes it usable after the
  /// heats, and steps between rounds show the noise whatever the gap is.
  [[nodiscard]] double gap_error(std::size_t leader) const {
    std::vector<double> steps;
    for (const std::size_t entrant : running_) {
      if (entrant == leader) continue;
      const std::vector<double> gaps = differences(logs_[entrant], logs_[leader]);
      for (std::size_t round = 1; round < rounds_; ++round) {
        steps.push_back(std::abs(gaps[round] - gaps[round - 1]));
      }
    }
    constexpr double deviation_per_median_step = 1.4826 / std::numbers::sqrt2;
    constexpr double median_inefficiency = 1.2533;
    return median_inefficiency * deviation_per_median_step * median_of(steps) / std::sqrt(rounds_);
  }

  void drop_slower() {
    const std::optional<std::size_t> leader = fastest_of(running_);
    if (!leader || running_.size() < 2) return;
    // Wide, because the leader of many is usually lucky, and every review is another chance to err.
    constexpr double errors = 3.5;
    // A handful of samples can agree by chance, so at first only a large gap counts, and each must show half.
    // Whoever is nearer than that gets an interval, by which a later sweep can be compared.
    const double early_gap = rounds_ < rounds_for_an_interval ? 0.08 : 0;
    const double clear_gap = errors * gap_error(*leader) + std::max(early_gap, options_.precision);
    std::erase_if(running_, [&](std::size_t entrant) {
      const Estimate gap = estimate_median(differences(logs_[entrant], logs_[*leader]));
      if (!is_baseline_[entrant] && gap.median > clear_gap && gap.low > early_gap / 2)
        lost_to_[entrant] = leader;
      return lost_to_[entrant].has_value();
    });
  }

  [[nodiscard]] bool is_tight() const {
    if (rounds_ < rounds_before_tight) return false;
    const std::optional<std::size_t> leader = fastest_of(running_);
    const auto is_narrow = [&](const std::vector<double>& logs) {
      const Estimate estimate = estimate_median(logs);
      return estimate.high - estimate.low <= 2 * options_.precision;
    };
    // Under a power limit the clocks wander, and times never settle. The gaps to the leader do, and they
    // decide.
    return std::ranges::all_of(running_, [&](std::size_t entrant) { return is_narrow(logs_[entrant]); }) ||
           (leader && running_.size() > 1 && std::ranges::all_of(running_, [&](std::size_t entrant) {
              return is_narrow(differences(logs_[entrant], logs_[*leader]));
            }));
  }

  /// The 95% interval of the median of `logs`, moved to lie around `figure`, and no longer a logarithm.
  static Interval interval_around(double figure, const std::vector<double>& logs) {
    const Estimate raw = estimate_median(logs);
    return {std::exp(figure + raw.low - raw.median), std::exp(figure + raw.high - raw.median)};
  }

  [[nodiscard]] TournamentResult result(bool tight) const {
    TournamentResult outcome{std::vector<Standing>(logs_.size()), static_cast<int>(rounds_), tight};
    const std::vector<double> levels = round_levels();
    std::vector<std::size_t> everyone(logs_.size());
    std::iota(everyone.begin(), everyone.end(), 0);
    const std::optional<std::size_t> winner = fastest_of(everyone);
    const auto baseline =
        std::ranges::find_if(running_, [&](std::size_t entrant) { return is_baseline_[entrant]; });
    for (const std::size_t entrant : everyone) {
      Standing& standing = outcome.standings[entrant];
      standing.failed = logs_[entrant].empty();
      if (standing.failed) continue;
      const double median = figure_of(entrant, levels);
      // The interval keeps the width of the raw samples: drift is part of what a later run would see.
      const auto [low, high] = interval_around(median, logs_[entrant]);
      standing.latency_ms = {std::exp(median), low, high, static_cast<int>(logs_[entrant].size())};
      if (baseline != running_.end()) {
        standing.ratio_interval = interval_around(figure_of(*baseline, levels) - median,
                                                  differences(logs_[*baseline], logs_[entrant]));
      }
      if (!winner || is_baseline_[entrant]) continue;
      const Estimate gap = estimate_median(differences(logs_[entrant], logs_[*winner]));
      standing.tied = gap.low <= 0 || gap.median <= options_.precision;
    }
    if (const auto third = static_cast<std::ptrdiff_t>(rounds_ / 3); third > 0) {
      outcome.drift = std::expm1(median_of({levels.end() - third, levels.end()}) -
                                 median_of({levels.begin(), levels.begin() + third}));
    }
    return outcome;
  }

  const std::vector<bool>& is_baseline_;
  const TakeSample& sample_ms_;
  const TournamentOptions& options_;
  std::vector<std::vector<double>> logs_;  ///< by entrant, then round
  std::vector<std::size_t> running_;
  std::vector<std::optional<std::size_t>> lost_to_;  ///< by entrant: the leader when it was dropped
  std::size_t rounds_ = 0;
  bool clocks_wander_ = false;  ///< in the last round that had a pacer
  double length_ms_ = shortest_sample_ms;
  std::mt19937_64 random_;
};

}  // namespace

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Finalists choose_finalists(std::span<const double> screening_ms, double best_burst_ms,
                           double budget_seconds) {
  // A burst reads up to 16% fast for some kernels and not for others, and has noise on top.
  constexpr double screening_margin = 1.22;
  constexpr std::size_t fewest_finalists = 4;
  constexpr std::size_t least_room = 8;

  Finalists finalists{std::vector<std::size_t>(screening_ms.size())};
  std::vector<std::size_t>& order = finalists.chosen;
  if (order.empty()) return finalists;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return screening_ms[index]; });
  const double best = screening_ms[order.front()];
  const auto contenders = static_cast<std::size_t>(std::ranges::count_if(
      screening_ms, [&](double time) { return time <= best_burst_ms * screening_margin; }));
  // A sample has at least two launches, as the inputs rotate. Most finalists leave after the heats.
  constexpr double samples_an_entry = 4;
  const double entry_ms = samples_an_entry * std::max(2 * best, shortest_sample_ms);
  const std::size_t room = std::max(least_room, static_cast<std::size_t>(1000 * budget_seconds / entry_ms));
  order.resize(std::min({std::max(contenders, fewest_finalists), room, order.size()}));
  finalists.left_out = contenders - std::min(contenders, order.size());
  return finalists;
}

TournamentResult run_tournament(const std::vector<bool>& is_baseline, const TakeSample& sample_ms,
                                const TournamentOptions& options) {
  return Tournament(is_baseline, sample_ms, options).run();
}

}  // namespace kernelfarm
