#pragma once

#include "work.hpp"

namespace kernelfarm::hopper {

/// A consumer warp's part of a tile.
template <class P>
struct Sums {
  float blocks[P::blocks][P::width / 2];
  int warp;  ///< among all consumer warps
  int lane;

  [[nodiscard]] KERNELFARM_DEVICE int team_warp() const { return warp % P::team_warps; }

  /// The four sums at a place in the registers. Place i holds unit i until a cluster adds its shares.
  KERNELFARM_DEVICE float* at(int place) {
    return &blocks[place / P::block_units][place % P::block_units * 4];
  }

  /// The group that keeps a unit. Warps start at different groups, so that all have work in a narrow tile.
  [[nodiscard]] KERNELFARM_DEVICE int keeper(int unit) const {
    return static_cast<unsigned>(unit + team_warp() * P::units) % P::cluster_k;
  }

  /// The unit at a place afterwards. It may be past the last.
  [[nodiscard]] KERNELFARM_DEVICE int kept_unit(int place) const {
    return place * P::cluster_k +
           static_cast<unsigned>(Work<P>::rank_k() + P::cluster_k - keeper(0)) % P::cluster_k;
  }

  [[nodiscard]] KERNELFARM_DEVICE bool keeps(int place) const {
    return P::units % P::cluster_k == 0 || kept_unit(place) < P::units;
  }

  /// The first of this warp's 16 lines in one of its blocks.
  [[nodiscard]] KERNELFARM_DEVICE int first_line(int block) const {
    return (team_warp() / 4 * P::blocks + block) * 64 + team_warp() % 4 * 16;
  }

  template <int Places>
  KERNELFARM_DEVICE void clear() {
    KERNELFARM_UNROLL_ALL
    for (int index = 0; index < Places * 4; ++index) at(index / 4)[index % 4] = 0;
  }

  KERNELFARM_DEVICE void add(int place, const arch::Floats<4> four) {
    KERNELFARM_UNROLL_ALL
    for (int index = 0; index < 4; ++index) at(place)[index] += four[index];
  }

  /// Half 0 of a unit is its lines 0 to 7, and half 1 the rest.
  KERNELFARM_DEVICE unsigned packed(int place, int half) {
    return arch::pack_pair<P::output>(at(place)[2 * half], at(place)[2 * half + 1]);
  }
};

}  // namespace kernelfarm::hopper
