#pragma once

#include "geometry.hpp"

// The two operands as tile/loaders.hpp reads them. Lines are pixels or filters, and K is contiguous.
namespace kernelfarm::conv {

/// The im2col matrix, which is never stored. The corners of the tile's windows wait in the LDS: registers
/// could not hold them all in a tall tile.
template <int Rows, int Depth, int Piece>
class InputSource {
  static constexpr int entry_bytes = 16;

 public:
  static constexpr bool k_contiguous = true;
  static constexpr int table_bytes = Rows * entry_bytes;

  KERNELFARM_DEVICE InputSource(const ConvArguments& arguments, int bundle, SharedAddress table)
      : arguments_(arguments), bundle_(bundle), table_(table) {}

  /// A barrier must follow.
  template <int Threads>
  KERNELFARM_DEVICE void write_table(int first_pixel, int thread) const {
    KERNELFARM_UNROLL(1)
    for (int row = thread; row < Rows; row += Threads) {
      // Rows past the end repeat the last, and are not stored.
      const Position corner =
          corner_of(arguments_, tile::smaller(first_pixel + row, arguments_.output_pixels - 1));
      arch::Words<4> entry;
      KERNELFARM_UNROLL_ALL
      for (int axis = 0; axis < conv_axes; ++axis) entry[axis] = corner.along[axis];
      entry[conv_axes] = corner.pixel;
      arch::store_shared<entry_bytes>(table_ + row * entry_bytes, entry);
    }
  }

  [[nodiscard]] KERNELFARM_DEVICE bool regular() const {
    return ((arguments_.bundles.channels.value | arguments_.channels) & (Piece - 1)) == 0;
  }

  [[nodiscard]] KERNELFARM_DEVICE const char* address(int iteration, int line, int byte) const {
    int tap = iteration * Depth + (byte >> 1);
    const int channel = take_digit(tap, arguments_.bundles.channels);
    const Position distance = distance_of(arguments_, tap);
    const Element first = input_at(arguments_, bundle_, distance.pixel, channel);

    const arch::Words<4> corner = arch::load_shared<entry_bytes>(table_ + line * entry_bytes);
    bool exists = first.exists && tap < arguments_.taps;
    KERNELFARM_UNROLL_ALL
    for (int axis = 0; axis < conv_axes; ++axis) {
      exists &= inside(static_cast<int>(corner[axis]) + distance.along[axis], arguments_.axes[axis].input);
    }
    const char* const element =
        first.address + static_cast<long long>(static_cast<int>(corner[conv_axes])) * arguments_.channels * 2;
    return exists ? element : arch::global_zeros();
  }

 private:
  const ConvArguments& arguments_;
  int bundle_;
  SharedAddress table_;
};

template <int Depth, int Piece, bool Merged>
class WeightSource {
 public:
  static constexpr bool k_contiguous = true;

  KERNELFARM_DEVICE WeightSource(const ConvArguments& arguments, const TilePlace& place)
      : arguments_(arguments), place_(place) {}

  [[nodiscard]] KERNELFARM_DEVICE bool regular() const {
    return (arguments_.group_channels & (Piece - 1)) == 0;
  }

  [[nodiscard]] KERNELFARM_DEVICE const char* address(int iteration, int line, int byte) const {
    int tap = iteration * Depth + (byte >> 1);
    const int channel = take_digit(tap, arguments_.bundles.channels);
    const Element weight = weight_at<Merged>(arguments_, place_.bundle, place_.filter + line, tap, channel);
    return weight.exists && tap < arguments_.taps ? weight.address : arch::global_zeros();
  }

 private:
  const ConvArguments& arguments_;
  TilePlace place_;
};

}  // namespace kernelfarm::conv
