#pragma once

#include <memory>
#include <optional>
#include <string>

#include "measure/launch/subject.hpp"
#include "measure/timing/burst.hpp"
#include "measure/verify/testbed.hpp"

namespace kernelfarm {

/// Record::timing_method for runs with these options. A stored record is reused only under the same text.
std::string timing_method(const TreeSettings& settings, const RunOptions& options);

Performance performance_of(const Workload& workload, double milliseconds);

/// A trial is one instance, loaded on the device for one problem, to be verified and timed on that problem's
/// testbed.
class Trial {
 public:
  /// With a `dispatch` request, it launches through a dispatcher. Throws Unsupported or DeviceError.
  Trial(Device& device, const Subject& subject, const Json& problem, const Json& dispatch = {});

  [[nodiscard]] const std::shared_ptr<const TestCase>& test_case() const { return test_case_; }

  /// Throws BadCheck.
  void use(std::shared_ptr<Testbed> testbed, const Testbed::BeforeReference& before_reference);

  /// `glances` also takes a first reading, by which screen() can cut short an instance that is far behind.
  Verdict verify(bool glances = false);

  /// Records about `target_ms` of launches for sample_ms(), in whole turns of the rotation.
  void record(double target_ms);

  /// Milliseconds a launch.
  double sample_ms();

  /// Replays the recording and checks its results, so that what is timed is what was verified.
  Verdict verify_recording();

  struct Screening {
    double milliseconds;
    std::optional<Verdict> verdict;  ///< of the launches that were timed, where it adds to verify()'s
    bool rough = false;
  };

  /// A quick figure. `best_ms` is the best so far on this problem: a clearly slower instance is cut short.
  Screening screen(const RunOptions& options, double best_ms, bool verify);

 private:
  void record_launches(int launches);
  void read_first_turn();
  double mean_of_repeats_ms(int repeat);

  std::shared_ptr<const TestCase> test_case_;
  std::unique_ptr<Launcher> launcher_;
  std::shared_ptr<Testbed> testbed_;
  Burst::Plan plan_;
  std::unique_ptr<Burst> burst_;
  double glance_ms_ = 0;  ///< the last launch of verify()
  double first_ms_ = 0;   ///< a launch, in the first turn of the rotation
};

}  // namespace kernelfarm
