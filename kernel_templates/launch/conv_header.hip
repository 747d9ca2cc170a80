#define KERNELFARM_ISA {{ARCH}}
#include "launch/header_start.hpp"

#include "launch/conv_plan.hpp"

{{KERNEL_SOURCE}}

constexpr const char* KERNEL_NAME = "{{KERNEL_NAME}}";

using InDataType = kernelfarm::launch::Stored<kernelfarm::launch::formats::{{DATATYPE}}>;
using WeiDataType = InDataType;
using OutDataType = InDataType;
using AccDataType = float;

/// Pointers to packed tensors in device memory.
struct ConvHostArgs {
  const void* input = nullptr;    ///< NHWGC
  const void* weights = nullptr;  ///< GKYXC
  void* output = nullptr;         ///< NHWGK
  kernelfarm::ConvShape shape;
};

// Each translation unit may have another.
namespace {

class SelectedKernel {
 public:
  /// Why the kernel does not take these arguments, or null. Needs no GPU.
  static const char* refusal(const ConvHostArgs& arguments) {
    return refusal(arguments, kernelfarm::ConvPlan(traits(), arguments.shape));
  }

  /// Queues the convolution on `stream`, on the current GPU. A refusal is thrown as std::invalid_argument, and
  /// an error of the runtime as std::runtime_error.
  static void launch(const ConvHostArgs& arguments, kernelfarm::launch::RuntimeStream stream = nullptr) {
    kernelfarm::ConvPlan plan(traits(), arguments.shape);
    if (const char* reason = refusal(arguments, plan)) throw std::invalid_argument(std::string(KERNEL_NAME) + ": " + reason);
    const kernelfarm::launch::RuntimeKernel kernel(reinterpret_cast<const void*>(&kernelfarm_kernel));
    kernelfarm::LaunchShape shape;
    shape.block[0] = traits().limits.threads;
    shape.dynamic_shared_bytes = plan.dynamic_shared_bytes();
    shape.overlaps_previous = traits().overlaps_previous;
    plan.limit_to(kernel.resident_groups(shape));
    shape.grid[0] = plan.groups();
    kernel.launch_with(shape, plan.arguments(arguments.input, arguments.weights, arguments.output), stream);
  }

 private:
  static const kernelfarm::ConvTraits& traits() {
    static const kernelfarm::ConvTraits parsed{kernelfarm::launch::DescriptorView(kernelfarm_descriptor)};
    return parsed;
  }

  static const char* refusal(const ConvHostArgs& arguments, const kernelfarm::ConvPlan& plan) {
    const bool aligned = kernelfarm::ConvPlan::aligned(arguments.input, arguments.weights, arguments.output);
    return aligned ? plan.refusal() : "a tensor is not aligned to 16 bytes";
  }
};

}  // namespace
