#pragma once

#include <memory>

#include "abi/gemm_arguments.hpp"
#include "device/device.hpp"
#include "operations/gemm_traits.hpp"

namespace kernelfarm {

/// All of a launch that does not depend on where the matrices lie.
struct GemmPlan {
  abi::GemmArguments arguments{};
  LaunchShape launch;
  std::size_t scratch_bytes = 0;
  std::size_t counter_bytes = 0;
  std::size_t partial_bytes = 0;  ///< the start of the scratch; repacked operands follow
  int most_parts = 1;             ///< of one tile
  bool clears_output = false;
};

/// Device memory that one launch at a time may use.
struct GemmWorkspace {
  void* scratch = nullptr;   ///< any contents
  void* counters = nullptr;  ///< zeroed once by the owner; kernels leave them zero
};

/// A loaded GEMM kernel. After construction it allocates nothing, and any thread may use it.
class GemmKernel {
 public:
  GemmKernel(Device& device, const CodeObject& code, const Descriptor& descriptor);

  [[nodiscard]] const GemmTraits& traits() const { return traits_; }

  /// For a shape that the traits do not refuse.
  [[nodiscard]] GemmPlan plan(const GemmShape& shape) const;

  /// Queues the kernel, and before it what it needs done: clearing C, repacking an operand.
  void launch(const GemmPlan& plan, const GemmPointers& pointers, const GemmWorkspace& workspace,
              Stream stream) const;

 private:
  /// Defined in gemm_copy_engine.cpp.
  [[nodiscard]] std::size_t repack_bytes(const abi::GemmArguments& arguments) const;
  void launch_on_copy_engine(const GemmPlan& plan, const abi::GemmArguments& arguments, void* scratch,
                             Stream stream) const;

  Device& device_;
  GemmTraits traits_;
  std::unique_ptr<Kernel> kernel_;
  std::unique_ptr<Kernel> repack_;
  LaunchShape shape_;
  int resident_ = 1;  ///< groups, or clusters where there are any
};

}  // namespace kernelfarm
