#pragma once

#include <span>
#include <stdexcept>

namespace kernelfarm {

/// The instance does not take this problem. The message says why.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the error bound must know of how a kernel adds.
struct Arithmetic {
  int rounded_partials = 1;  ///< sums that are rounded to the output's type before they are added up
};

/// One instance, ready for one problem, with its workspace.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// Queues all that a result needs, resets included, on the device's stream. Inputs come first, then
  /// outputs.
  virtual void launch(std::span<void* const> tensors) = 0;

  /// Fills with rubbish all of the workspace that the kernel may not rely on.
  virtual void dirty_workspace() {}

  [[nodiscard]] virtual Arithmetic arithmetic() const { return {}; }
};

}  // namespace kernelfarm
