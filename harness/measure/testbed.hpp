#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/record.hpp"
#include "measure/input_set.hpp"

namespace kernelfarm {

struct Verdict {
  Verification verification;
  std::string reason;  ///< empty when it passed
};

/// All that the instances of one problem share on the device: inputs, references, outputs and the copies that
/// timing rotates through.
class Testbed {
 public:
  Testbed(Verifier& verifier, std::shared_ptr<const Operation> operation, RunOptions options);

  /// Makes all that verifying and timing such a kernel will need, so that its time limit covers it alone.
  void prepare(const Arithmetic& arithmetic);

  /// Runs the kernel on the exact input and then the chosen one, up to the first failure.
  Verdict verify(Launcher& launcher);

  /// Checks what `launch` leaves in the outputs of the rotation's first copy.
  Verdict verify_timed(const Arithmetic& arithmetic, const std::function<void()>& launch);

  /// Tensor lists, as Launcher::launch takes them. The first is the chosen input with the guarded outputs.
  [[nodiscard]] const std::vector<std::vector<void*>>& rotation() const { return rotation_; }

  [[nodiscard]] const GuardedTensor& output() const { return outputs_.front(); }

  /// A little more than it will hold of the device's memory.
  [[nodiscard]] static std::size_t memory_needed(const Workload& workload, const DeviceInfo& device);

 private:
  [[nodiscard]] std::vector<InputKind> kinds_for(const Arithmetic& arithmetic) const;
  [[nodiscard]] std::vector<void*> tensors_of(const InputSet& inputs) const;
  void prepare_rotation();
  Verdict check(InputKind kind, const Arithmetic& arithmetic, const std::function<void()>& launch);
  void launch_guarded(const InputSet& inputs, const std::function<void()>& launch, bool guard_outputs);
  std::string locate_stray_write(const InputSet& inputs, const std::function<void()>& launch);

  Verifier& verifier_;
  std::shared_ptr<const Operation> operation_;
  RunOptions options_;
  std::map<InputKind, InputSet> inputs_;
  std::vector<GuardedTensor> outputs_;
  std::vector<DeviceBuffer> copies_;
  std::vector<std::vector<void*>> rotation_;
};

}  // namespace kernelfarm
