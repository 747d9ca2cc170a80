#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>

#include "runtime/core/descriptor.hpp"
#include "runtime/core/grid.hpp"
#include "runtime/operations/conv/halo_plan.hpp"
#include "runtime/operations/conv/shape.hpp"

namespace kernelfarm {

/// A portable convolution's descriptor, parsed. Needs no GPU.
struct ConvTraits {
  explicit ConvTraits(const Descriptor& descriptor)
      : halo(descriptor.text("pipeline") == "halo"),
        most_merged(descriptor.flag("merge_groups") ? std::numeric_limits<int>::max()
                                                    : descriptor.number_or("num_groups_to_merge", 1)),
        merges_pixels(descriptor.flag("merge_pixels")),
        persistent(descriptor.flag("persistent")),
        overlaps_previous(descriptor.flag("dependent_launch")),
        dynamic_shared(descriptor.number("dynamic_shared_bytes") > 0),
        wave_n(descriptor.number("n_xdl_per_wave") * descriptor.number("n_per_xdl")),
        limits{descriptor.number("m_per_block"),   descriptor.number("n_per_block"),
               descriptor.number("k_per_step"),    descriptor.number("threads"),
               descriptor.number_or("buffers", 1), descriptor.number("shared_bytes")} {}

  bool halo;
  int most_merged;  ///< groups in a bundle
  bool merges_pixels;
  bool persistent;
  bool overlaps_previous;
  bool dynamic_shared;
  int wave_n;
  HaloKernelLimits limits;
};

/// For a shape that is not refused.
inline void describe_geometry(const ConvShape& shape, abi::ConvArguments& arguments) {
  arguments.input_pixels = shape.images;
  arguments.output_pixels = shape.images;
  for (int index = 0; index < abi::conv_axes; ++index) {
    const ConvExtent& axis = shape.axes[index];
    const auto output = static_cast<int>(axis.output());
    arguments.axes[index] = {axis.input,
                             axis.applied_stride(),
                             axis.pad,
                             axis.applied_dilation(),
                             abi::Divisor::of(output),
                             abi::Divisor::of(axis.filter)};
    arguments.input_pixels *= axis.input;
    arguments.output_pixels *= output;
    arguments.taps *= axis.filter;
  }
  arguments.channels = shape.channels;
  arguments.filters = shape.filters;
  arguments.group_channels = shape.channels / shape.groups;
  arguments.group_filters = abi::Divisor::of(shape.filters / shape.groups);
}

/// All of a launch that does not depend on where the tensors lie. It has one workgroup a tile until
/// limit_to() is called.
class ConvPlan {
 public:
  static constexpr const char* unaligned = "a tensor is not aligned to 16 bytes";

  ConvPlan(const ConvTraits& traits, const ConvShape& shape)
      : persistent_(traits.persistent), refusal_(shape.refusal()) {
    if (refusal_ != nullptr) return;
    describe_geometry(shape, arguments_);
    if (traits.merges_pixels && shape.groups == 1) merge_pixels();
    set_bundles(traits, shape.groups);
    int shared_bytes = traits.limits.shared_bytes;
    arguments_.tile_pixels = traits.limits.tile_m;
    if (traits.halo) {
      const HaloPlanner planner(traits.limits, arguments_);
      arguments_.halo = planner.stages();
      arguments_.tile_pixels = planner.tile_pixels();
      shared_bytes = planner.shared_bytes();
    }
    if (traits.dynamic_shared) dynamic_shared_bytes_ = shared_bytes;
    arguments_.tiles_down = tile::ceil_div(arguments_.output_pixels, arguments_.tile_pixels);
    arguments_.grid_rows = abi::Divisor::of(arguments_.tiles_down);
    const double rows = arguments_.tiles_down;
    if (exceeds_grid(rows * arguments_.tiles_across.value, traits.limits.threads) ||
        rows * arguments_.halo.count.value >= std::numeric_limits<int>::max()) {
      refusal_ = too_many_conv_tiles;
    }
  }

  /// Why the kernel does not take the shape, or null. Nothing else is valid after a refusal.
  [[nodiscard]] const char* refusal() const { return refusal_; }

  /// The same, with these tensors.
  [[nodiscard]] const char* refusal(const void* input, const void* weights, const void* output) const {
    return aligned(input, weights, output) ? refusal_ : unaligned;
  }

  [[nodiscard]] static bool aligned(const void* input, const void* weights, const void* output) {
    const auto bits = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
    return (bits(input) | bits(weights) | bits(output)) % 16 == 0;
  }

  /// Gives a persistent kernel the fewest workgroups that finish in as many rounds as `resident` would.
  void limit_to(int resident) {
    if (!persistent_) return;
    const int rows = std::max(1, resident / arguments_.tiles_across.value);
    const int rounds = tile::ceil_div(arguments_.tiles_down, rows);
    arguments_.grid_rows = abi::Divisor::of(tile::ceil_div(arguments_.tiles_down, rounds));
  }

  [[nodiscard]] int groups() const { return arguments_.grid_rows.value * arguments_.tiles_across.value; }
  [[nodiscard]] int dynamic_shared_bytes() const { return dynamic_shared_bytes_; }

  [[nodiscard]] abi::ConvArguments arguments(const void* input, const void* weights, void* output) const {
    abi::ConvArguments arguments = arguments_;
    arguments.input = input;
    arguments.weights = weights;
    arguments.output = output;
    return arguments;
  }

 private:
  /// Merges as many pixels as give the shortest sum, which has whole packs of channels for each tap.
  void merge_pixels() {
    abi::ConvAxis& width = arguments_.axes[abi::conv_axes - 1];
    const int channels = arguments_.channels;
    if (width.dilation > 1 || channels >= 2 * abi::halo_pack) return;
    const auto leading = [&](int merged) { return tile::round_up(width.pad, merged) - width.pad; };
    const auto taps = [&](int merged) {
      return tile::ceil_div(leading(merged) + width.filter.value, merged);
    };
    const auto packs = [&](int merged) {
      return std::int64_t{taps(merged)} * tile::ceil_div(merged * channels, abi::halo_pack);
    };
    int best = 1;
    for (int merged = 2; merged <= abi::halo_pack; ++merged) {
      if (std::gcd(width.stride, width.input) % merged == 0 && packs(merged) < packs(best)) best = merged;
    }
    if (best == 1) return;
    arguments_.merged_pixels = {width.filter.value * channels, leading(best) * channels};
    arguments_.taps = arguments_.taps / width.filter.value * taps(best);
    arguments_.input_pixels /= best;
    arguments_.channels = arguments_.group_channels = best * channels;
    width.filter = abi::Divisor::of(taps(best));
    width.pad = tile::ceil_div(width.pad, best);
    width.input /= best;
    width.stride /= best;
  }

  /// Of the numbers of groups whose filters fit `width`, the largest that allows the widest loads.
  [[nodiscard]] int groups_to_merge(int width, int groups) const {
    const auto piece = [&](int merged) {
      return tile::power_of_two_in(merged * arguments_.group_channels | arguments_.channels, abi::halo_pack);
    };
    int best = 1;
    for (int merged = 2; merged <= std::min(groups, width / arguments_.group_filters.value); ++merged) {
      if (piece(merged) >= piece(best)) best = merged;
    }
    return best;
  }

  void set_bundles(const ConvTraits& traits, int groups) {
    const int tile_n = traits.limits.tile_n;
    // Only the waves of a halo kernel can read different channels of the input.
    const int narrowest = traits.halo ? traits.wave_n : tile_n;
    const int merged = groups_to_merge(narrowest, std::min(groups, traits.most_merged));
    const int count = tile::ceil_div(groups, merged);
    abi::ConvBundles& bundles = arguments_.bundles;
    bundles.channels = abi::Divisor::of(merged * arguments_.group_channels);
    bundles.filters = merged * arguments_.group_filters.value;
    int columns = tile_n;
    while (columns / 2 >= std::max(narrowest, bundles.filters) && tile_n / columns < count) columns /= 2;
    bundles.abreast = tile_n / columns;
    bundles.columns = abi::Divisor::of(columns);
    bundles.tiles = abi::Divisor::of(tile::ceil_div(bundles.filters, columns));
    arguments_.tiles_across = abi::Divisor::of(tile::ceil_div(count, bundles.abreast) * bundles.tiles.value);
  }

  bool persistent_;
  const char* refusal_;
  abi::ConvArguments arguments_;
  int dynamic_shared_bytes_ = 0;
};

}  // namespace kernelfarm
