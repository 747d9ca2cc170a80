#include "abi/schedule.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <climits>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "abi/tile_order.hpp"

namespace kernelfarm::abi {
namespace {

using Work = std::vector<std::vector<Segment>>;  // of each group

Work persistent_work(const StreamKSchedule& schedule) {
  Work work(schedule.groups);
  for (int group = 0; group < schedule.groups; ++group) {
    Segment segment{};
    for (auto cursor = schedule.start(group); schedule.next(cursor, segment);) work[group].push_back(segment);
  }
  return work;
}

Work separate_work(const StreamKSchedule& schedule) {
  Work work(schedule.separate_groups());
  for (int group = 0; group < schedule.separate_groups(); ++group) {
    auto cursor = schedule.start_separately(group);
    Segment segment{};
    while (schedule.next(cursor, segment)) {
      work[group].push_back(segment);
      if (cursor.iteration >= cursor.run_end) break;
    }
  }
  return work;
}

/// Whether each tile's parts follow each other from its first iteration to its last, in slots of their own.
bool covers_once(const Work& work, int tiles, int iterations, int slots, int most_parts) {
  std::vector<std::vector<Segment>> by_tile(tiles);
  for (const auto& segments : work) {
    if (segments.empty()) return false;
    for (const Segment& segment : segments) by_tile.at(segment.tile).push_back(segment);
  }
  std::vector<int> slot_uses(slots);
  for (auto& parts : by_tile) {
    std::ranges::sort(parts, {}, &Segment::begin);
    int reached = 0;
    int number = 0;
    for (const Segment& part : parts) {
      if (part.begin != reached || part.end <= part.begin || part.part != number++) return false;
      if (std::cmp_not_equal(part.parts, parts.size()) || part.parts > most_parts) return false;
      if (part.first_slot != parts.front().first_slot) return false;
      if (part.parts > 1 && ++slot_uses.at(part.first_slot + part.part) > 1) return false;
      reached = part.end;
    }
    if (reached != iterations) return false;
  }
  return true;
}

int imbalance(const Work& work) {
  std::set<int> loads;
  for (const auto& segments : work) {
    int load = 0;
    for (const Segment& segment : segments) load += segment.end - segment.begin;
    loads.insert(load);
  }
  return *loads.rbegin() - *loads.begin();
}

void check_stream_k(int tiles, int iterations, int resident) {
  INFO(tiles, " tiles of ", iterations, " iterations on ", resident, " groups");
  const auto schedule = StreamKSchedule::plan(tiles, iterations, resident);
  const Work work = persistent_work(schedule);
  REQUIRE(covers_once(work, tiles, iterations, schedule.slots(), schedule.most_parts()));
  REQUIRE(covers_once(separate_work(schedule), tiles, iterations, schedule.slots(), schedule.most_parts()));
  REQUIRE(imbalance(work) <= 1);
  REQUIRE(schedule.groups == std::min(resident, tiles * iterations));
}

TEST_CASE("stream-K covers every iteration once and evenly, in every small case") {
  for (int tiles = 1; tiles <= 20; ++tiles) {
    for (int iterations = 1; iterations <= 12; ++iterations) {
      for (int resident = 1; resident <= 16; ++resident) check_stream_k(tiles, iterations, resident);
    }
  }
}

TEST_CASE("stream-K covers every iteration once and evenly, at the sizes of real GPUs") {
  std::mt19937 random(1);
  const auto up_to = [&](unsigned most) { return static_cast<int>(1 + random() % (1 + random() % most)); };
  for (int trial = 0; trial < 200; ++trial) {
    const int tiles = up_to(3000);
    const int iterations = up_to(4096);
    check_stream_k(tiles, iterations, up_to(1216));
  }
}

TEST_CASE("runs in step cover every iteration once, with one segment a group") {
  for (int tiles = 1; tiles <= 5; ++tiles) {
    for (int iterations = 1; iterations <= 24; ++iterations) {
      for (int length = 1; length <= iterations; ++length) {
        INFO(tiles, " tiles of ", iterations, " iterations in runs of ", length);
        const auto schedule = StreamKSchedule::plan_in_step(tiles, iterations, length);
        for (const Work& work : {persistent_work(schedule), separate_work(schedule)}) {
          REQUIRE(covers_once(work, tiles, iterations, schedule.slots(), schedule.most_parts()));
          REQUIRE(std::ranges::all_of(work, [](const auto& segments) { return segments.size() == 1; }));
        }
      }
    }
  }
}

TEST_CASE("stream-K streams nothing when the groups divide the tiles, and else only the last tiles") {
  CHECK(StreamKSchedule::plan(264, 32, 132).streamed_tiles == 0);
  CHECK(StreamKSchedule::plan(100, 32, 132).streamed_tiles == 100);
  CHECK(StreamKSchedule::plan(960, 32, 132).streamed_tiles == 132 + 960 % 132);
}

TEST_CASE("split-K covers every iteration once and evenly, even with more splits than iterations") {
  for (int iterations = 1; iterations <= 24; ++iterations) {
    for (int split_k = 1; split_k <= 30; ++split_k) {
      INFO(iterations, " iterations in ", split_k);
      const auto schedule = SplitKSchedule::plan(5, iterations, split_k);
      Work work;
      work.reserve(schedule.items());
      for (int item = 0; item < schedule.items(); ++item) work.push_back({schedule.segment(item)});
      REQUIRE(covers_once(work, 5, iterations, schedule.slots(), split_k));
      REQUIRE(imbalance(work) <= 1);
    }
  }
}

TEST_CASE("the tile order visits every tile once") {
  for (int rows = 1; rows <= 12; ++rows) {
    for (int columns = 1; columns <= 7; ++columns) {
      for (int band = 1; band <= 13; ++band) {
        const TileOrder order = TileOrder::plan(rows, columns, band);
        std::vector<std::vector<int>> visits(rows, std::vector<int>(columns));
        for (int tile = 0; tile < rows * columns; ++tile) {
          const TilePosition position = order.position(tile);
          REQUIRE(++visits.at(position.row).at(position.column) == 1);
        }
      }
    }
  }
}

TEST_CASE("a Divisor is exact up to the largest int") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const int value = std::max(1, static_cast<int>(random() >> (1 + trial % 31)));
    const int last_multiple = INT_MAX / value * value;
    for (const int numerator : {0, value - 1, value, last_multiple - 1, last_multiple, INT_MAX}) {
      REQUIRE(Divisor::of(value).divide(numerator) == numerator / value);
    }
  }
}

}  // namespace
}  // namespace kernelfarm::abi
