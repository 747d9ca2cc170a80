#pragma once

#include "divisor.hpp"

namespace kernelfarm::abi {

struct TilePosition {
  int row;
  int column;
};

/// Numbers tiles along bands of a few rows, back and forth, so that groups that run together share their
/// operands in the L2.
struct TileOrder {
  int columns = 1;
  int full_bands = 0;
  Divisor band_tiles;
  Divisor band_rows;
  Divisor last_band_rows;

  static constexpr TileOrder plan(int rows, int columns, int band_rows) {
    const int band = band_rows < rows ? band_rows : rows;
    return {columns, rows / band, Divisor::of(band * columns), Divisor::of(band),
            Divisor::of(rows % band == 0 ? band : rows % band)};
  }

  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr TilePosition position(int tile) const {
    const int band = band_tiles.divide(tile);
    const int within = tile - band * band_tiles.value;
    const bool full = band < full_bands;
    const int column = full ? band_rows.divide(within) : last_band_rows.divide(within);
    const int row =
        band * band_rows.value + within - column * (full ? band_rows.value : last_band_rows.value);
    return {row, band % 2 == 0 ? column : columns - 1 - column};
  }
};

}  // namespace kernelfarm::abi
