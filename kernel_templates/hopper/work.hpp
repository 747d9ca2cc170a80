#pragma once

#include "plan.hpp"

namespace kernelfarm::hopper {

/// Walks a cluster's segments, and gives this group's part of each. Producer and consumers each have one.
template <class P>
class Work {
 public:
  abi::Segment segment{};
  int row = 0;  ///< of this group's tile in C
  int column = 0;
  int begin = 0;  ///< its iterations, which may be none in a cluster that shares K
  int end = 0;

  KERNELFARM_DEVICE explicit Work(const abi::GemmArguments& gemm) : gemm_(gemm) {
    if constexpr (streams) cursor_ = gemm.stream_k.start(item_);
  }

  static KERNELFARM_DEVICE int rank() { return static_cast<unsigned>(arch::group_index()) % P::cluster; }
  static KERNELFARM_DEVICE int rank_m() { return static_cast<unsigned>(rank()) % P::cluster_m; }
  static KERNELFARM_DEVICE int rank_n() {
    return static_cast<unsigned>(rank()) / P::cluster_m % P::cluster_n;
  }
  static KERNELFARM_DEVICE int rank_k() { return P::cluster_k > 1 ? rank() : 0; }

  KERNELFARM_DEVICE bool next() {
    if constexpr (streams) {
      if (!gemm_.stream_k.next(cursor_, segment)) return false;
    } else {
      if (item_ >= gemm_.split_k.items()) return false;
      segment = gemm_.split_k.segment(item_);
      item_ += static_cast<unsigned>(arch::group_count()) / P::cluster;
    }
    const abi::TilePosition position = gemm_.order.position(segment.tile);
    row = (position.row * P::cluster_m + rank_m()) * P::tile_m;
    column = (position.column * P::cluster_n + rank_n()) * P::tile_n;
    const unsigned length = segment.end - segment.begin;
    begin = segment.begin + length * rank_k() / P::cluster_k;
    end = segment.begin + length * (rank_k() + 1) / P::cluster_k;
    return true;
  }

 private:
  static constexpr bool streams = P::strategy != tile::Strategy::none;

  const abi::GemmArguments& gemm_;
  int item_ = static_cast<unsigned>(arch::group_index()) / P::cluster;
  abi::StreamKSchedule::Cursor cursor_{};
};

}  // namespace kernelfarm::hopper
