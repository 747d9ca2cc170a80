#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "abi/conv_arguments.hpp"

namespace kernelfarm {

constexpr const char* too_many_conv_tiles = "the problem has too many tiles for one launch";

struct ConvExtent {
  int input = 1;
  int filter = 1;
  int stride = 1;
  int pad = 0;  ///< on each side
  int dilation = 1;

  /// Zero where the dilated filter is longer than the padded input.
  [[nodiscard]] std::int64_t output() const {
    const std::int64_t room = input + std::int64_t{2} * pad - std::int64_t{filter - 1} * dilation - 1;
    return room < 0 ? 0 : room / stride + 1;
  }

  // A stride or a dilation that is never applied may be of any size, and must not reach the arithmetic.
  [[nodiscard]] int applied_stride() const { return output() > 1 ? stride : 1; }
  [[nodiscard]] int applied_dilation() const { return filter > 1 ? dilation : 1; }
};

/// A convolution, in the terms of its forward pass. `channels` and `filters` count all groups together.
struct ConvShape {
  int images = 1;
  int channels = 1;
  int filters = 1;
  int groups = 1;
  std::array<ConvExtent, abi::conv_axes> axes;  ///< depth, height, width

  [[nodiscard]] int taps() const { return axes[0].filter * axes[1].filter * axes[2].filter; }

  /// Why no kernel takes this shape, or null.
  [[nodiscard]] const char* refusal() const {
    if (std::min({images, channels, filters, groups}) < 1) return "a size is less than 1";
    if (channels % groups != 0 || filters % groups != 0) return "the groups do not divide C and K";
    // Kernels count pixels in 32 bits, those of the padding too. Only the addresses of elements have 64.
    constexpr double most = 1 << 30;
    double padded_pixels = images;
    double products = channels;
    for (const ConvExtent& axis : axes) {
      if (std::min({axis.input, axis.filter, axis.stride, axis.dilation}) < 1) return "a size is less than 1";
      if (axis.pad < 0) return "a padding is negative";
      if (axis.output() < 1) return "the filter is larger than the padded input";
      padded_pixels *= axis.input + 2.0 * axis.pad;
      products *= axis.filter;
    }
    if (padded_pixels > most) return "the padded input has more than 2^30 pixels";
    if (products > most || filters > most) return "K, or C times the filter's taps, is more than 2^30";
    return nullptr;
  }
};

}  // namespace kernelfarm
