#pragma once

#include "divisor.hpp"

namespace kernelfarm::abi {

/// A run of K iterations of one output tile, for one workgroup to compute.
struct Segment {
  int tile;
  int begin;
  int end;
  int part;        ///< which of the tile's segments this is, in K order
  int parts;       ///< 1 when the segment is the whole tile
  int first_slot;  ///< part p owns partial-sum slot first_slot + p, and the counter of that number
};

/// Every tile is cut into the same number of segments. Groups take items 0 to items() - 1 in any order.
struct SplitKSchedule {
  int tiles = 0;
  int iterations = 0;  ///< of one tile
  Divisor parts;

  static constexpr SplitKSchedule plan(int tiles, int iterations, int split_k) {
    return {tiles, iterations, Divisor::of(split_k < iterations ? split_k : iterations)};
  }

  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr int items() const { return tiles * parts.value; }
  [[nodiscard]] constexpr int slots() const { return parts.value > 1 ? items() : 0; }

  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr Segment segment(int item) const {
    const int tile = parts.divide(item);
    const int part = item - tile * parts.value;
    const int length = parts.divide(iterations);
    const int longer = iterations - length * parts.value;
    const int begin = part * length + (part < longer ? part : longer);
    return {tile, begin, begin + length + (part < longer ? 1 : 0), part, parts.value, item - part};
  }
};

/// Whole waves of tiles go to the groups in turn. The iterations of the last tiles, which would leave
/// groups idle, are cut into one even, contiguous run a group.
struct StreamKSchedule {
  int groups = 1;
  int whole_tiles = 0;
  int streamed_tiles = 0;
  Divisor iterations;  ///< of one tile
  int long_runs = 0;   ///< the first runs are one iteration longer than the rest
  Divisor long_run;
  Divisor short_run;
  int tile_end = 0;  ///< short of `iterations` where they were rounded up to whole runs

  /// `resident` is how many groups run at once. The result may use fewer, so that none is idle.
  static constexpr StreamKSchedule plan(int tiles, int iterations, int resident) {
    const int remainder = tiles % resident;
    const int streamed = remainder == 0 || tiles < resident ? remainder : resident + remainder;
    const int total = streamed * iterations;
    const int groups = streamed > 0 && total < resident ? total : resident;
    const int length = streamed > 0 ? total / groups : 1;
    return {groups,
            tiles - streamed,
            streamed,
            Divisor::of(iterations),
            total % groups,
            Divisor::of(length + 1),
            Divisor::of(length),
            iterations};
  }

  /// Runs of `length` that never cross from one tile to the next, with a group for each.
  static constexpr StreamKSchedule plan_in_step(int tiles, int iterations, int length) {
    const int parts = (iterations + length - 1) / length;
    StreamKSchedule schedule = plan(tiles, parts * length, tiles * parts);
    schedule.tile_end = iterations;
    return schedule;
  }

  [[nodiscard]] constexpr int slots() const { return streamed_tiles > 0 ? streamed_tiles + groups : 0; }

  /// The most segments that any tile has.
  [[nodiscard]] constexpr int most_parts() const {
    return streamed_tiles > 0 ? (iterations.value + short_run.value - 2) / short_run.value + 1 : 1;
  }

  /// A group's position in its work.
  struct Cursor {
    int group;
    int iteration;  ///< counted through all streamed tiles
    int run_end;
    int whole_tile;
  };

  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr Cursor start(int group) const {
    if (streamed_tiles == 0) return {group, 0, 0, group};
    return {group, run_begin(group), run_begin(group + 1), group};
  }

  /// The grid of a kernel that is not persistent: the groups that stream, then one for each whole tile.
  [[nodiscard]] constexpr int separate_groups() const {
    return (streamed_tiles > 0 ? groups : 0) + whole_tiles;
  }

  /// In that grid, a group stops after its first segment unless its run goes on.
  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr Cursor start_separately(int group) const {
    return streamed_tiles > 0 && group >= groups ? Cursor{group, 0, 0, group - groups} : start(group);
  }

  /// False when the group is done. Streamed work comes first, so that its reductions overlap whole tiles.
  KERNELFARM_SHARED_CODE constexpr bool next(Cursor& cursor, Segment& segment) const {
    if (cursor.iteration >= cursor.run_end) {
      segment = {cursor.whole_tile, 0, tile_end, 0, 1, 0};
      cursor.whole_tile += groups;
      return segment.tile < whole_tiles;
    }
    const int tile = iterations.divide(cursor.iteration);
    const int tile_begin = tile * iterations.value;
    const int next_tile = tile_begin + iterations.value;
    const int end = cursor.run_end < next_tile ? cursor.run_end : next_tile;
    const int first_group = group_of(tile_begin);
    // Along the streamed iterations, each new segment raises the tile or the group, so their sum is unique.
    segment = {whole_tiles + tile,
               cursor.iteration - tile_begin,
               end == next_tile ? tile_end : end - tile_begin,
               cursor.group - first_group,
               group_of(next_tile - 1) - first_group + 1,
               tile + first_group};
    cursor.iteration = end;
    return true;
  }

  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr int run_begin(int group) const {
    return group * short_run.value + (group < long_runs ? group : long_runs);
  }

  [[nodiscard]] KERNELFARM_SHARED_CODE constexpr int group_of(int iteration) const {
    const int past_long_runs = iteration - long_runs * long_run.value;
    return past_long_runs < 0 ? long_run.divide(iteration) : long_runs + short_run.divide(past_long_runs);
  }
};

}  // namespace kernelfarm::abi
