#pragma once

// WarpTile<Type, M, N, K> is what one wave multiplies in a step, made of the target's matrix instructions:
//
//   Reader<Side, Tile>      reads a lane's Fragment of A or B from a tile::SharedTile
//   multiply(a, b, sums)    adds the product of two fragments to an Accumulator
//   run, runs               a lane's sums are `runs` runs of `run` neighbouring columns
//   lane_row + run_row, lane_column + run_column       where a run lies in the warp tile
//   holders, holder(lane)   how many lanes hold sums, and a lane's rank among them (negative if it holds
//   none)
//
// ScaledWarpTile<Type> is 16x16x128 with an E8M0 scale for every 32 elements of K.
#if defined(__CUDACC__)
#include "nvidia_warp_tile.hpp"
#else
#include "amd_warp_tile.hpp"
#endif
