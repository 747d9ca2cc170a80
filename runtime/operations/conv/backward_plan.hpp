#pragma once

// The gathering kernels of the backward passes. Their bundles and tiles are those of a forward plan.

#include "abi/conv_backward_arguments.hpp"
#include "runtime/core/grid.hpp"
#include "runtime/operations/conv/walks.hpp"

namespace kernelfarm {

/// Fills in what both plans take from the forward one, whose workgroups are repeated `copies` times.
template <class Arguments>
void repeat_forward_plan(const ConvPlan& forward, double copies, int threads, ConvPlanOf<Arguments>& plan) {
  const double groups = forward.groups() * copies;
  if (exceeds_grid(groups, threads)) plan.refusal = too_many_conv_tiles;
  if (plan.refusal == nullptr) plan.groups = static_cast<int>(groups);
  static_cast<abi::ConvArguments&>(plan.arguments) = forward.arguments(nullptr, nullptr, nullptr);
}

inline ConvPlanOf<abi::BackwardDataArguments> plan_backward_data(const ConvKernelTraits& traits,
                                                                 const ConvShape& shape) {
  ConvPlanOf<abi::BackwardDataArguments> plan;
  abi::BackwardDataArguments& arguments = plan.arguments;
  arguments.walks = plan_walks(ConvPass::backward_data, shape);

  // One tap at each of a phase's positions has the right bundles and tiles.
  ConvShape phase{shape.images, shape.filters, shape.channels, shape.groups, {}};
  for (int axis = 0; axis < abi::conv_axes; ++axis)
    phase.axes[axis].input = arguments.walks.axes[axis].positions.value;
  const ConvPlan forward(*traits.portable, phase);
  plan.refusal = forward.refusal();
  if (plan.refusal != nullptr) return plan;
  repeat_forward_plan(forward, phase_count(arguments.walks), traits.threads, plan);

  for (int axis = 0; axis < abi::conv_axes; ++axis) {
    const abi::ConvWalk& walk = arguments.walks.axes[axis];
    const int most_taps = walk.phase<ConvPass::backward_data>(0).taps;
    arguments.axes[axis].input = walk.source_extent;
    arguments.axes[axis].dilation = walk.tap_step;
    arguments.axes[axis].filter = abi::Divisor::of(most_taps);
    arguments.fewer_taps[axis] = abi::Divisor::of(std::max(1, most_taps - 1));
  }
  return plan;
}

inline ConvPlanOf<abi::BackwardWeightArguments> plan_backward_weight(const ConvKernelTraits& traits,
                                                                     const ConvShape& shape, int resident) {
  ConvPlanOf<abi::BackwardWeightArguments> plan;
  abi::BackwardWeightArguments& arguments = plan.arguments;

  // The filters go down this product, and one tile has all the pixels.
  ConvTraits turned = *traits.portable;
  turned.limits.tile_n = traits.tile_m;
  turned.limits.tile_m = 1 << 30;
  const ConvPlan forward(turned, shape);
  plan.refusal = forward.refusal();
  if (plan.refusal != nullptr) return plan;

  const abi::ConvArguments geometry = forward.arguments(nullptr, nullptr, nullptr);
  const int columns = tile::ceil_div(geometry.taps * geometry.bundles.channels.value, traits.tile_n);
  arguments.split = split_pixels(std::int64_t{forward.groups()} * columns,
                                 tile::ceil_div(geometry.output_pixels, traits.tile_k), resident, 4);
  repeat_forward_plan(forward, 1.0 * columns * arguments.split.parts.value, traits.threads, plan);
  arguments.grid_rows = abi::Divisor::of(columns);
  plan.parts = plan_parts(shape, arguments.split.parts.value);
  return plan;
}

}  // namespace kernelfarm
