#pragma once

#include "../abi/gemm_arguments.hpp"
#include "loaders.hpp"
#include "matrix_source.hpp"
#include "scaled_loader.hpp"
#include "traits.hpp"

namespace kernelfarm::tile {

/// Chooses the LDS layout and the loader of A or B for a GemmKernel.
template <class Config, class Warp, arch::Side Which>
class GemmOperand {
  static constexpr bool is_a = Which == arch::Side::a;
  static constexpr int threads = Config::warp_m * Config::warp_n * arch::wave_size;
  static constexpr bool pad_rows = is_a ? Config::pad_m : Config::pad_n;
  static constexpr bool k_contiguous =
      Config::layout == Layout::rcr || Config::layout == (is_a ? Layout::rrr : Layout::ccr);
  static constexpr bool direct = Config::pipeline == Pipeline::comp_async;

  // A direct copy cannot transpose, so there the fragments are gathered from the LDS instead.
  static constexpr bool transposing = !k_contiguous && !direct && !Warp::transposes_on_read;
  static constexpr int granule =
      k_contiguous || transposing ? larger(Warp::read_bytes, direct ? arch::async_copy_bytes : 0) : 16;

  using Values = SharedTile<Warp::type, is_a ? Config::tile_m : Config::tile_n, Config::tile_k,
                            k_contiguous || transposing, granule>;
  using Source = MatrixSource<Warp::type, Config::tile_k, k_contiguous, pad_rows, Config::pad_k>;
  using ValueLoader = typename Choice<transposing, TransposingLoader<Values, threads, Source>,
                                      LineLoader<Values, threads, Source>>::Type;

 public:
  using Loader = typename Choice<Config::scaled, ScaledLoader<ValueLoader, threads, pad_rows, Config::pad_k>,
                                 ValueLoader>::Type;

  static KERNELFARM_DEVICE Loader loader(const abi::GemmArguments& arguments, int first_row, int thread) {
    const int rows = is_a ? arguments.m : arguments.n;
    const ValueLoader values({is_a ? arguments.a : arguments.b,
                              is_a ? arguments.stride_a : arguments.stride_b, first_row, rows, arguments.k},
                             thread);
    if constexpr (Config::scaled) {
      const int blocks = arguments.k / 32;
      return {
          values, {is_a ? arguments.scale_a : arguments.scale_b, blocks, first_row, rows, blocks}, thread};
    } else {
      return values;
    }
  }
};

}  // namespace kernelfarm::tile
