#pragma once

#include "../abi/descriptor.hpp"
#include "epilogues.hpp"
#include "gemm_operand.hpp"
#include "matrix_output.hpp"
#include "partial_sums.hpp"
#include "pipelines.hpp"
#include "tile_schedulers.hpp"

namespace kernelfarm::tile {

/// The portable kernel of gemm_universal, gemm_streamk and mx_gemm. `Config` holds an instance's parameters.
template <class Config>
class GemmKernel {
  using Warp = typename Choice<
      Config::scaled, arch::ScaledWarpTile<Config::datatype>,
      arch::WarpTile<Config::datatype, Config::warp_tile_m, Config::warp_tile_n, Config::warp_tile_k>>::Type;
  using A = GemmOperand<Config, Warp, arch::Side::a>;
  using B = GemmOperand<Config, Warp, arch::Side::b>;
  using Product =
      BlockProduct<Warp, Config::warp_m, Config::warp_n, typename A::Loader::Tile, typename B::Loader::Tile>;

  // A kernel with any pad flag also takes any alignment, through element-wise loads and stores.
  static constexpr bool ragged = Config::pad_m || Config::pad_n || Config::pad_k;
  static constexpr bool atomic = Config::strategy == Strategy::atomic;
  static constexpr bool wide = Config::epilogue == Epilogue::cshuffle;
  static constexpr int run_bytes = Warp::run * 2;
  static constexpr int pipeline_bytes = stages_of<Config::pipeline> * Product::stage_bytes;

  using Output =
      MatrixOutput<Config::datatype == arch::Element::bf16 ? arch::Element::bf16 : arch::Element::fp16,
                   Config::pad_m, Config::pad_n, ragged>;
  using Regroup = Shuffle<Product, pipeline_bytes>;
  using TileScheduler =
      typename Choice<Config::strategy == Strategy::none, SplitKScheduler<Config::persistent>,
                      StreamKScheduler<Config::persistent>>::Type;

 public:
  static constexpr int threads = Product::threads;
  static constexpr int shared_bytes = larger(pipeline_bytes, wide || ragged || atomic ? Regroup::bytes : 0);

  static KERNELFARM_DEVICE void run(const abi::GemmArguments& arguments) {
    const SharedAddress shared = arch::shared_memory<shared_bytes>();
    TileScheduler scheduler;
    abi::Segment segment{};
    if (!scheduler.first(arguments, segment)) return;
    do {
      run_segment(arguments, segment, shared);
    } while (scheduler.next(arguments, segment));
  }

  static KERNELFARM_SHARED_CODE constexpr abi::DescriptorText descriptor() {
    constexpr int operand_alignment = ragged ? A::Loader::Tile::element_bytes : 16;
    abi::DescriptorText text;
    text.matrix_kernel(Config::family, threads, shared_bytes);
    text.text("datatype", name_of(Warp::type));
    text.text("layout", name_of(Config::layout));
    text.text("pipeline", name_of(Config::pipeline));
    text.text("epilogue", name_of(Config::epilogue));
    text.text("scheduler", name_of(Config::scheduler));
    text.extents("tile", Product::m, Product::n, Product::k);
    text.extents("warp", Product::waves_m, Product::waves_n, 1);
    text.extents("warp_tile", Warp::m, Warp::n, Warp::k);
    text.flag("pad_m", Config::pad_m);
    text.flag("pad_n", Config::pad_n);
    text.flag("pad_k", Config::pad_k);
    text.flag("persistent", Config::persistent);
    text.number("k_block_per_cu", Config::k_block_per_cu);
    text.number("alignment_a", operand_alignment);
    text.number("alignment_b", operand_alignment);
    text.number("alignment_c", ragged ? 2 : (wide ? Regroup::piece_bytes : run_bytes));
    if constexpr (Config::strategy != Strategy::none)
      text.text("reduction_strategy", name_of(Config::strategy));
    if constexpr (Config::scaled) text.text("scaling", Warp::scaling);
    return text;
  }

 private:
  static KERNELFARM_DEVICE void run_segment(const abi::GemmArguments& arguments, const abi::Segment& segment,
                                            SharedAddress shared) {
    // Addresses kept from one segment to the next would crowd the sums out of the registers. The mask tells
    // the compiler the range, which turns the index arithmetic into shifts.
    const int thread = arch::recomputed(arch::thread_index()) & (threads - 1);
    const abi::TilePosition position = arguments.order.position(segment.tile);
    const int row = position.row * Product::m;
    const int column = position.column * Product::n;

    // Sum this segment's share of K.
    Product product(thread);
    Operands<typename A::Loader, typename B::Loader> operands{A::loader(arguments, row, thread),
                                                              B::loader(arguments, column, thread)};
    if (!ragged || (operands.a.regular() && operands.b.regular())) {
      run_pipeline<Config::pipeline, Config::scheduler>(product, operands, shared, segment.begin,
                                                        segment.end);
    } else if constexpr (ragged) {
      run_unpipelined(product, operands, shared, segment.begin, segment.end);
    }

    // Of the groups that share a tile, one goes on with the total.
    const bool partial = segment.parts > 1;
    if constexpr (!atomic) {
      if (partial &&
          !join<Config::strategy>(PartialSums<Product>(product, arguments, segment, shared), segment))
        return;
    }

    // Atomic and unaligned stores go through the LDS with either epilogue, where they are short loops.
    const Output output(arguments.c, arguments.stride_c, row, column, arguments.m, arguments.n);
    if constexpr (!wide) {
      if (!(atomic && partial) && output.regular(run_bytes)) return store_from_registers(product, output);
    }
    if constexpr (wide || ragged || atomic)
      Regroup::template store<wide, atomic>(product, output, shared, partial);
  }
};

}  // namespace kernelfarm::tile
