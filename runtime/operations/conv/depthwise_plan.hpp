#pragma once

#include "abi/conv_depthwise_arguments.hpp"
#include "runtime/core/grid.hpp"
#include "runtime/operations/conv/walks.hpp"

namespace kernelfarm {

inline const char* depthwise_refusal(const DepthwiseTraits& kernel, const ConvShape& shape) {
  if (shape.groups != shape.channels || shape.groups != shape.filters)
    return "the depthwise pipeline needs G = C = K";
  if (shape.channels % kernel.channels != 0) return "C is not a multiple of c_per_thread";
  if (shape.axes[0].input > 1 || shape.axes[0].pad > 0) return "the depthwise pipeline takes no depth";
  if (shape.channels * (shape.axes[2].input + 2.0 * shape.axes[2].pad) > 1 << 30)
    return "a padded line of the input has more than 2^30 elements";
  for (const ConvExtent& axis : {shape.axes[1], shape.axes[2]}) {
    if (axis.filter != kernel.size || axis.applied_dilation() > 1)
      return "the filter is dilated, or is not the kernel's filter_size on both axes";
    if (axis.stride != kernel.stride && axis.output() > 1)
      return "a stride is not the kernel's filter_stride";
  }
  return nullptr;
}

inline ConvPlanOf<abi::DepthwiseArguments> plan_depthwise(const DepthwiseTraits& kernel, int threads,
                                                          const ConvShape& shape) {
  using abi::Divisor;
  ConvPlanOf<abi::DepthwiseArguments> plan;
  plan.refusal = depthwise_refusal(kernel, shape);
  if (plan.refusal != nullptr) return plan;
  abi::DepthwiseArguments& arguments = plan.arguments;
  describe_geometry(shape, arguments);
  arguments.pixel_bytes = 2U * shape.channels;
  arguments.input_line_bytes = arguments.pixel_bytes * arguments.axes[2].input;
  arguments.output_line_bytes = arguments.pixel_bytes * arguments.axes[2].output.value;

  // Slabs are even, but each starts a 32-byte sector.
  const int slabs = tile::ceil_div(shape.channels, abi::depthwise_slab);
  const int slab = std::min(shape.channels, tile::round_up(tile::ceil_div(shape.channels, slabs), 16));
  arguments.slabs = Divisor::of(slabs);
  arguments.slab_threads = Divisor::of(slab / kernel.channels);
  arguments.workgroup_patches = threads / arguments.slab_threads.value;
  arguments.patches_down = Divisor::of(tile::ceil_div(arguments.axes[1].output.value, kernel.rows));
  arguments.patches_across = Divisor::of(tile::ceil_div(arguments.axes[2].output.value, kernel.columns));
  arguments.patches = shape.images * arguments.patches_down.value * arguments.patches_across.value;
  const double groups = 1.0 * slabs * tile::ceil_div(arguments.patches, arguments.workgroup_patches);
  if (exceeds_grid(groups, threads)) plan.refusal = too_many_conv_tiles;
  if (plan.refusal == nullptr) plan.groups = static_cast<int>(groups);
  return plan;
}

}  // namespace kernelfarm
