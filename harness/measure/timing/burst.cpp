#include "measure/timing/burst.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace kernelfarm {
namespace {

/// With this many, the events' own cost is lost in the mean.
constexpr int most_spacers_alone = 256;

/// Queues the work afresh each time, and times it on the host.
class HostClockRecording final : public Recording {
 public:
  HostClockRecording(Device& device, TimedWork work) : device_(device), work_(std::move(work)) {}

  double time_ms() override {
    work_.before();
    device_.synchronize(device_.stream());
    const auto start = std::chrono::steady_clock::now();
    work_.timed();
    device_.synchronize(device_.stream());
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  Device& device_;
  TimedWork work_;
};

}  // namespace

double without_spacer_ms(double spaced_ms, double spacer_ms) {
  return std::max(spaced_ms - spacer_ms, spacer_ms / 10);
}

Burst::Burst(Verifier& verifier, Launcher& launcher, const Rotation& rotation, const Plan& plan)
    : launches_(plan.launches), output_copies_(plan.launches + rotation.lead_in()) {
  const auto record = [&](const TimedWork& work) -> std::unique_ptr<Recording> {
    if (plan.device_timer) return verifier.device().record(work);
    return std::make_unique<HostClockRecording>(verifier.device(), work);
  };
  const bool spaced = plan.timing == Timing::spaced;
  const auto space = [&verifier, spaced] {
    if (spaced) verifier.launch_spacer();
  };
  // A kernel's first launch may load it, which must not happen during a capture.
  space();

  // Copies count down, so that the guarded tensors come last, with other launches just before them.
  const auto tensors = [&rotation](int copy) { return rotation.tensors(copy % rotation.turn(), copy); };
  // All copies of an input hold the same values, and there is always a launch before the timed ones.
  Device& device = verifier.device();
  const auto before = [this, &device, &rotation, &launcher, tensors, space] {
    rotation.reset_outputs(output_copies_);
    for (int copy = output_copies_; copy-- > launches_;) {
      launcher.launch(tensors(copy));
      device.prune_capture(device.stream());
    }
    space();
  };
  const auto timed = [this, &device, &launcher, tensors, space] {
    for (int copy = launches_; copy-- > 0; space()) {
      launcher.launch_again(tensors(copy));
      device.prune_capture(device.stream());
    }
  };
  recording_ = record({.before = before, .timed = timed});
  if (!spaced) return;
  spacers_ = std::min(launches_, most_spacers_alone);
  spacers_alone_ = record({.before = space, .timed = [this, space] {
                             for (int count = 0; count < spacers_; ++count) space();
                           }});
  last_spacer_ms_ = spacers_alone_->time_ms() / spacers_;
}

double Burst::sample_ms() {
  const double milliseconds = recording_->time_ms() / launches_;
  return spacers_alone_ ? without_spacer_ms(milliseconds, spacer_ms()) : milliseconds;
}

double Burst::spacer_ms() {
  // The lesser of two readings, since a hiccup among the spacers would make the kernel look fast.
  const double now = spacers_alone_->time_ms() / spacers_;
  return std::min(now, std::exchange(last_spacer_ms_, now));
}

}  // namespace kernelfarm
