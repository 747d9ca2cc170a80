#include "measure/timing/tournament.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace kernelfarm {
namespace {

/// A device on a simulated clock, on which every sample takes a millisecond.
class NoisyDevice {
 public:
  NoisyDevice(unsigned seed, double noise, double drift_per_second)
      : random_(seed), noise_(noise), drift_per_second_(drift_per_second) {}

  double sample(double true_ms) {
    seconds_ += 0.001;
    return true_ms * (1 + drift_per_second_ * seconds_) * (1 + noise_ * normal_(random_));
  }

  TournamentResult play(const std::vector<double>& true_ms, const std::vector<bool>& is_baseline,
                        double budget_seconds = TournamentOptions().budget_seconds) {
    return run_tournament(is_baseline,
                          [&](std::size_t entrant, double /*length_ms*/) { return sample(true_ms[entrant]); },
                          {.budget_seconds = budget_seconds, .now = [this] { return seconds_; }});
  }

  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  double noise_;
  double drift_per_second_;
  double seconds_ = 0;
};

std::size_t winner_of(const std::vector<Standing>& standings) {
  const auto median = [](const Standing& standing) { return standing.latency_ms.median; };
  return static_cast<std::size_t>(std::ranges::min_element(standings, {}, median) - standings.begin());
}

struct LuckCount {
  int won = 0;
  int tied = 0;
};

/// Screens 200 equal instances, one of which is 2% faster, and plays the finals, for 20 seeds.
LuckCount find_the_faster_one(double budget_seconds) {
  LuckCount count;
  for (unsigned seed = 0; seed < 20; ++seed) {
    NoisyDevice device(seed, 0.03, 0.005);
    const std::size_t faster = 7 + 10 * seed;
    const auto true_ms = [&](std::size_t instance) { return instance == faster ? 0.098 : 0.1; };
    std::vector<double> screening(200);
    for (std::size_t index = 0; index < screening.size(); ++index) {
      screening[index] = device.sample(true_ms(index));
    }
    const std::vector<std::size_t> chosen =
        choose_finalists(screening, std::ranges::min(screening), budget_seconds).chosen;
    std::vector<double> times(chosen.size());
    std::ranges::transform(chosen, times.begin(), true_ms);
    const auto standings = device.play(times, std::vector<bool>(times.size()), budget_seconds).standings;
    const auto place = static_cast<std::size_t>(std::ranges::find(chosen, faster) - chosen.begin());
    if (place == chosen.size()) continue;
    count.tied += standings[place].tied ? 1 : 0;
    count.won += winner_of(standings) == place ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_CASE("a lucky sample does not push the faster instance out of the reported tie") {
  CHECK(find_the_faster_one(TournamentOptions().budget_seconds).tied >= 19);
}

TEST_CASE("with time enough the faster instance wins outright") { CHECK(find_the_faster_one(20).won >= 19); }

TEST_CASE("an instance that gains nothing from a burst still reaches the finals") {
  const std::vector<double> screening{0.85, 0.86, 0.87, 0.88, 0.89, 0.9, 2.0, 0.99, 3.0};
  CHECK(choose_finalists(screening, 0.85, 1).chosen == std::vector<std::size_t>{0, 1, 2, 3, 4, 5, 7});
  CHECK(choose_finalists({}, 1, 1).chosen.empty());
}

TEST_CASE("contenders that the budget has no room for are counted") {
  const Finalists finalists = choose_finalists(std::vector<double>(100, 4.0), 4, 1);
  CHECK(finalists.chosen.size() == 31);
  CHECK(finalists.left_out == 69);
}

TEST_CASE("slower entrants leave early, baselines stay, and equals tie") {
  NoisyDevice device(1, 0.004, 0);
  const TournamentResult result = device.play({1, 1, 1.2, 3, 0.5}, {false, false, false, true, true});
  CHECK(result.tight);
  CHECK(device.seconds() < 0.4);
  std::vector<bool> tied(result.standings.size());
  std::transform(result.standings.begin(), result.standings.end(), tied.begin(),
                 std::mem_fn(&Standing::tied));
  CHECK(tied == std::vector{true, true, false, false, false});
  CHECK(result.standings[2].latency_ms.samples < 6);
  CHECK(result.standings[3].latency_ms.samples == result.rounds);
  CHECK(result.standings[0].latency_ms.low < 1.001);
  CHECK(result.standings[0].latency_ms.high > 0.999);
}

TEST_CASE("drift is reported, and does not favour an entrant that left while clocks were high") {
  NoisyDevice device(2, 0.002, 0.4);
  const TournamentResult result = device.play({1, 1.06, 1}, {false, false, true});
  CHECK(result.drift > 0.03);
  CHECK(result.standings[1].latency_ms.median / result.standings[0].latency_ms.median ==
        doctest::Approx(1.06).epsilon(0.005));
}

TEST_CASE("clocks that wander do not prolong finals whose gaps have settled") {
  NoisyDevice device(5, 0.002, 0.5);
  const TournamentResult result = device.play({1, 1, 1.1}, {false, false, true});
  CHECK(result.tight);
  CHECK(device.seconds() < 0.4);
  CHECK(result.standings[0].latency_ms.high / result.standings[0].latency_ms.low > 1.01);
}

TEST_CASE("clocks that swing within a round do not hide a winner that is 1% ahead, whenever they start to") {
  constexpr std::size_t entrants = 40;
  for (const double calm_seconds : {0.0, 0.065}) {
    for (std::size_t faster = 0; faster < entrants; faster += 2) {
      NoisyDevice device(static_cast<unsigned>(faster), 0.002, 0);
      const auto sample_ms = [&](std::size_t entrant, double /*length_ms*/) {
        const double swing = 0.05 * std::sin(50 * std::max(device.seconds() - calm_seconds, 0.0));
        return device.sample(entrant == faster ? 0.99 : 1) * (1 + swing);
      };
      const TournamentOptions options{.now = [&] { return device.seconds(); }};
      CHECK(winner_of(run_tournament(std::vector<bool>(entrants), sample_ms, options).standings) == faster);
    }
  }
}

TEST_CASE("under a power limit the winner is the one that is fastest in long samples") {
  NoisyDevice device(9, 0.02, 0);
  const auto sample_ms = [&](std::size_t entrant, double length_ms) {
    const bool is_limited = length_ms > shortest_sample_ms;
    return device.sample(!is_limited ? 0.9 + 0.01 * static_cast<double>(entrant) : entrant == 2 ? 0.98 : 1);
  };
  const TournamentOptions options{.now = [&] { return device.seconds(); }};
  CHECK(winner_of(run_tournament({false, false, false}, sample_ms, options).standings) == 2);
}

TEST_CASE("one slow sample, wherever it falls, does not lift an entrant that was dropped") {
  const std::vector<double> true_ms{1, 1.1, 1.15, 1.2, 1.05};
  for (int hiccup = 0; hiccup < 100; ++hiccup) {
    NoisyDevice device(8, 0.001, 0);
    int samples = 0;
    const auto sample_ms = [&](std::size_t entrant, double /*length_ms*/) {
      return device.sample(true_ms[entrant]) * (samples++ == hiccup ? 2 : 1);
    };
    const TournamentOptions options{.now = [&] { return device.seconds(); }};
    const auto standings = run_tournament({false, false, false, false, true}, sample_ms, options).standings;
    CHECK(winner_of(standings) == 0);
    CHECK(standings[1].latency_ms.median > 1.09);
  }
}

TEST_CASE("a kernel that reads a little slow in short samples survives the heats, and wins") {
  NoisyDevice device(6, 0.002, 0);
  const auto sample_ms = [&](std::size_t entrant, double length_ms) {
    return device.sample(entrant > 0 ? 1 : length_ms > shortest_sample_ms ? 0.99 : 1.03);
  };
  const auto standings =
      run_tournament({false, false, false}, sample_ms, {.now = [&] { return device.seconds(); }}).standings;
  CHECK(standings[0].tied);
  CHECK_FALSE(standings[1].tied);
}

TEST_CASE("an entrant that fails as the pacer, or beside it, fails alone") {
  constexpr std::size_t entrants = 20;
  for (int last_good_sample = 0; last_good_sample < 70; ++last_good_sample) {
    NoisyDevice device(7, 0.001, 0);
    int samples = 0;
    const auto sample_ms = [&](std::size_t /*entrant*/, double /*length_ms*/) {
      return device.sample(samples++ == last_good_sample ? 0 : 1);
    };
    const auto standings =
        run_tournament(std::vector<bool>(entrants), sample_ms, {.now = [&] { return device.seconds(); }})
            .standings;
    CHECK(std::ranges::count(standings, true, &Standing::failed) == 1);
    CHECK(std::ranges::all_of(standings, [](const Standing& standing) {
      return standing.failed || std::abs(standing.latency_ms.median - 1) < 0.005;
    }));
  }
}

TEST_CASE("noise that never settles ends at the budget") {
  NoisyDevice device(3, 0.2, 0);
  CHECK_FALSE(device.play({1, 1}, {false, false}).tight);
  CHECK(device.seconds() == doctest::Approx(TournamentOptions().budget_seconds).epsilon(0.01));
}

TEST_CASE("an entrant whose sample is no time fails alone") {
  for (const double broken : {0.0, std::numeric_limits<double>::quiet_NaN()}) {
    const auto standings = NoisyDevice(4, 0.001, 0).play({broken, 2}, {false, false}).standings;
    CHECK(standings[0].failed);
    CHECK(standings[1].tied);
    CHECK(NoisyDevice(4, 0.001, 0).play({broken}, {false}).standings[0].failed);
  }
}

}  // namespace kernelfarm
