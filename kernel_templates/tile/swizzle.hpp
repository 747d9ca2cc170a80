#pragma once

#include "../arch/isa.hpp"
#include "arithmetic.hpp"

namespace kernelfarm::tile {

/// Where `Lines` lines of `LineBytes` lie in the LDS. Many tiles fill the LDS exactly, so bank conflicts are
/// avoided by permuting, not by padding.
///
/// The lines are cut into panels, whose width is a power of two. Within a panel, each sweep over the banks
/// has its `Granule`-byte pieces permuted by an XOR with the sweep's number, so that one column of
/// neighbouring lines covers all banks. With `Spread`, four lines that far apart also start in four different
/// quarters.
template <int Lines, int LineBytes, int Granule = 16, int Spread = 0, int Sweep = arch::shared_line_bytes>
struct Swizzle {
  static constexpr int lines = Lines;
  static constexpr int line_bytes = LineBytes;
  static constexpr int width = power_of_two_in(LineBytes, 128);
  static constexpr int granule = smaller(Granule, width);
  static constexpr int panels = LineBytes / width;
  static constexpr int panel_bytes = round_up(Lines * width, Sweep);
  static constexpr int bytes = panels * panel_bytes;

  /// Maps a plain offset in a panel to the real one. It is its own inverse, and linear under XOR.
  static KERNELFARM_SHARED_CODE constexpr int permute(int offset) {
    int key = column_key(offset);
    if constexpr (Spread > 0) {
      constexpr int near = column_key(Spread * width) & 96;
      constexpr int far = column_key(2 * Spread * width) & 96;
      if (near == 0 && (offset & Spread * width) != 0) key ^= 64;
      if (far == 0 && (offset & 2 * Spread * width) != 0) key ^= near == 32 ? 64 : 32;
    }
    return offset ^ key;
  }

  static KERNELFARM_SHARED_CODE constexpr int offset(unsigned line, unsigned byte) {
    return static_cast<int>(byte / width * panel_bytes) +
           permute(static_cast<int>(line * width + byte % width));
  }

  /// offset(l + line, b + byte), given `first` = offset(l, b) and `second` = offset(line, byte), where
  /// neither sum carries. A constant `second` thus costs one of a few XORs and an instruction's immediate
  /// offset.
  static KERNELFARM_SHARED_CODE constexpr int combine(int first, int second) {
    return (first ^ (second & (Sweep - 1))) + (second & -Sweep);
  }

 private:
  static KERNELFARM_SHARED_CODE constexpr int column_key(unsigned offset) {
    return static_cast<int>(offset / Sweep % (width / granule) * granule);
  }
};

}  // namespace kernelfarm::tile
