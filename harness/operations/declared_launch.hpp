#pragma once

#include <memory>
#include <string>
#include <vector>

#include "operations/declaration.hpp"
#include "operations/operation.hpp"

namespace kernelfarm {

/// How a user's plain kernel is launched on one problem. Making one needs no GPU, and finds every mistake.
class DeclaredLaunch {
 public:
  /// `scalars` is the operation's. The kernel takes the tensors and then those, unless `launch` lists
  /// `arguments`.
  DeclaredLaunch(const Declaration& launch, const Declaration& scalars, const Workload& workload);

  /// Throws Unsupported where the family's `supports` is false.
  [[nodiscard]] std::unique_ptr<Launcher> launcher(Device& device, const CodeObject& code) const;

  void launch(const Kernel& kernel, std::span<void* const> tensors, Stream stream) const;

  /// The entry point and the arguments, which decide the result.
  [[nodiscard]] std::string identity() const;

 private:
  struct Argument {
    int tensor = -1;  ///< its index, or -1 for a scalar
    std::uint64_t bits = 0;
    std::size_t bytes = sizeof(void*);
    bool floating = false;
  };

  static Argument scalar(const Declaration& declaration);

  std::string entry_ = "kernelfarm_kernel";
  std::string refusal_;
  LaunchShape shape_;
  std::vector<Argument> arguments_;
};

}  // namespace kernelfarm
