#include "measure/timing/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "measure/launch/dispatched_launcher.hpp"
#include "measure/timing/statistics.hpp"

namespace kernelfarm {
namespace {

constexpr double screening_sample_ms = 0.3;
/// Beyond the margin within which the finals take an instance.
constexpr double clearly_slower = 1.3;
/// Well over what events and an idle GPU add to a single launch.
constexpr double single_launch_slack_ms = 0.03;

}  // namespace

std::string timing_method(const TreeSettings& settings, const RunOptions& options) {
  if (target_named(settings.arch).emulated) return "not timed: emulated";
  const char* clock = options.device_timer ? "device events around back-to-back launches" : "host clock";
  if (settings.timing == Timing::spaced) {
    clock = options.device_timer ? "device events around spaced launches, less the spacers' time"
                                 : "host clock around spaced launches, less the spacers' time";
  }
  return fmt::format(
      "{}; {}; {}", clock,
      !options.cold_cache ? "warm cache"
      : options.rotating_count > 0
          ? fmt::format("inputs rotate through twice the L2 or {} copies", options.rotating_count)
          : "inputs rotate through twice the L2",
      options.repeat > 0 ? fmt::format("mean of at least {} launches", options.repeat)
                         : "screening: median of 3 short bursts");
}

Trial::Trial(Device& device, const Subject& subject, const Json& problem, const Json& dispatch)
    : test_case_(subject.test_case(problem)),
      launcher_(dispatch.is_null() ? subject.launcher(device, *test_case_)
                                   : dispatched_launcher(device, subject, *test_case_, dispatch)),
      plan_{.timing = subject.tree().settings().timing} {}

void Trial::use(std::shared_ptr<Testbed> testbed, const Testbed::BeforeReference& before_reference) {
  testbed_ = std::move(testbed);
  testbed_->prepare(launcher_->arithmetic(), before_reference);
}

Verdict Trial::verify(bool glances) {
  Verdict verdict = testbed_->verify(*launcher_, glances);
  glance_ms_ = verdict.launch_ms;
  return verdict;
}

void Trial::record_launches(int launches) {
  if (burst_ && burst_->launches() == launches) return;
  plan_.launches = launches;
  burst_ = std::make_unique<Burst>(testbed_->verifier(), *launcher_, testbed_->rotation(), plan_);
}

double Trial::sample_ms() {
  testbed_->stage_for_timing();
  return burst_->sample_ms();
}

void Trial::read_first_turn() {
  if (first_ms_ > 0) return;
  record_launches(testbed_->rotation().turn());
  first_ms_ = std::max(sample_ms(), 1e-4);
}

void Trial::record(double target_ms) {
  read_first_turn();
  const Rotation& rotation = testbed_->rotation();
  const int turn = rotation.turn();
  const auto turns = static_cast<int>(std::ceil(target_ms / (first_ms_ * turn)));
  record_launches(std::clamp(turns * turn, turn, rotation.most_launches()));
}

Verdict Trial::verify_recording() {
  return testbed_->verify_timed(*launcher_, burst_->output_copies(), [this] { burst_->replay(); });
}

double Trial::mean_of_repeats_ms(int repeat) {
  const Rotation& rotation = testbed_->rotation();
  const int turn = rotation.turn();
  // A long run is several replays of a recording of bounded size.
  const int replays = (repeat + rotation.most_launches() - 1) / rotation.most_launches();
  // In whole turns: a replay of fewer copies would find them in the cache.
  record_launches(((repeat + replays - 1) / replays + turn - 1) / turn * turn);
  double total = 0;
  for (int replay = 0; replay < replays; ++replay) total += sample_ms();
  return total / replays;
}

Trial::Screening Trial::screen(const RunOptions& options, double best_ms, bool verify) {
  plan_.device_timer = options.device_timer;
  const auto verified = [&](double milliseconds) -> Screening {
    if (!verify) return {milliseconds, std::nullopt};
    return {milliseconds, testbed_->verify_timed(*launcher_, burst_->output_copies(), {})};
  };
  const Rotation& rotation = testbed_->rotation();
  const int turn = rotation.turn();
  for (int launch = 0; launch < options.warmup; ++launch) {
    if (launch % turn == 0) rotation.reset_outputs(turn);
    launcher_->launch(rotation.tensors(launch % turn, launch % turn));
  }
  if (options.repeat > 0) return verified(mean_of_repeats_ms(options.repeat));

  // Two readings must agree, so that one hiccup cannot put a winner out. The check of launches back to back,
  // which every instance gets, gives one for free.
  const double limit = clearly_slower * best_ms;
  if (const double far = limit + single_launch_slack_ms; verify && glance_ms_ > far) {
    const Verdict pair = testbed_->verify_overlapping(*launcher_, 2);
    if (!pair.reason.empty()) return {glance_ms_, pair};
    if (pair.launch_ms > far) return {std::min(glance_ms_, pair.launch_ms), std::nullopt, true};
  }
  read_first_turn();
  if (first_ms_ > limit && first_ms_ * turn > screening_sample_ms) {
    Screening early = verified(first_ms_);
    if (early.verdict && (!early.verdict->reason.empty() || early.verdict->launch_ms > limit)) return early;
  }
  record(screening_sample_ms);
  std::vector<double> samples;
  if (burst_->launches() == turn) samples.push_back(first_ms_);
  while (samples.size() < 3) {
    samples.push_back(sample_ms());
    const double least = std::min(samples.back(), first_ms_);
    if (least > limit) return verified(least);
  }
  return verified(median_of(samples));
}

Performance performance_of(const Workload& workload, double milliseconds) {
  return {milliseconds, workload.flops / milliseconds / 1e9, workload.bytes / milliseconds / 1e6};
}

}  // namespace kernelfarm
