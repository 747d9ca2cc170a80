#pragma once

#include "../../arch/nvidia/named_barriers.hpp"
#include "halo_ring.hpp"

// `tma_halo` for forward and backward data, where a group has as many filters as channels, and at most 64.
//
// A block keeps one slab of channels, and its weights stay in shared memory. The slab is cut into "bundles"
// of one group or several, whose weights are block-diagonal; one wgmma multiplies a bundle for a tap. Two
// consumers take the tiles in turn; with `pingpong` they also take the tensor cores in turn. They write the
// weights together, and a barrier of their own follows.
namespace kernelfarm::hopper {

template <class Config>
struct HaloPlan : Config {
  static constexpr auto output = Config::datatype;
  static constexpr bool swapped = false;
  static constexpr int cluster_k = 1;
  static constexpr int wgmma_n = Config::n_per_block;
  static constexpr int panels = Config::m_per_block / 64;
  static constexpr int panel_fragments = wgmma_n / 8;
  static constexpr int fragments = panels * panel_fragments;
  static constexpr int kept_fragments = fragments;
  static constexpr int row_bytes = Config::n_per_block * 2;
  /// A tap's weights have a row for each filter of a bundle, and a column for each channel of the slab.
  static constexpr int tap_bytes = Config::n_per_bundle * abi::hopper_swizzle_bytes;

  using Roles = hopper::Roles<1, true, fragments * 4>;
  using Cluster = hopper::Cluster<1, 1, 1>;
  using Shared = HaloShared<Config::stages>;

  static KERNELFARM_DEVICE int first_channel(const abi::TmaHaloArguments& arguments) {
    return arguments.slabs.remainder(arch::group_index()) * Config::n_per_block;
  }

  static_assert(Config::m_per_block % 64 == 0, "m_per_block must be a multiple of 64");
  static_assert(row_bytes == 64 || row_bytes == 128, "n_per_block must be 32 or 64");
  static_assert(Config::n_per_bundle % 16 == 0 && Config::n_per_block % Config::n_per_bundle == 0,
                "n_per_bundle must be a multiple of 16 that divides n_per_block");
};

/// A tile, and the steps that add up to it: all of them in forward, and one phase's in backward data.
struct HaloWork {
  int row = 0;
  int begin = 0;
  int end = 0;
};

template <class Plan>
class HaloScheduler {
 public:
  HaloWork work;

  KERNELFARM_DEVICE explicit HaloScheduler(const abi::TmaHaloArguments& arguments) : arguments_(arguments) {
    work.row = (arguments.slabs.divide(arch::group_index()) - arguments.shares.value) * arguments.tile_rows;
    work.end = arguments.step_count.value;
  }

  KERNELFARM_DEVICE bool next() {
    if (Plan::pass == ConvPass::backward_data && work.end < arguments_.step_count.value) {
      work.begin = work.end++;
      return true;
    }
    work.row += arguments_.shares.value * arguments_.tile_rows;
    work.begin = 0;
    if constexpr (Plan::pass == ConvPass::backward_data) work.end = 1;
    return work.row < arguments_.walks.rows;
  }

 private:
  const abi::TmaHaloArguments& arguments_;
};

template <class Plan>
class HaloLoader : public HaloCopies<Plan> {
 public:
  using HaloCopies<Plan>::HaloCopies;

  KERNELFARM_DEVICE void load(const HaloWork& work, int step, int stage, SharedAddress full) const {
    this->load_halo(halo_stage(this->arguments_, this->shared_, stage), Plan::first_channel(this->arguments_),
                    BoxPixel(this->arguments_, work.row), step, full);
  }
};

/// Writes a slab's weights to shared memory. All consumer threads take part.
template <class Plan>
class HaloWeights {
  static constexpr int threads = Plan::Roles::consumer_warps * 32;

 public:
  static KERNELFARM_DEVICE void write(const abi::TmaHaloArguments& arguments, SharedAddress weights) {
    // Zeros, for other groups' channels. Past the last filter anything will do: no stored result reads it.
    if (arguments.group_channels < Plan::n_per_bundle) {
      KERNELFARM_UNROLL(1)
      for (int byte = arch::thread_index() * 16; byte < arguments.taps * Plan::tap_bytes;
           byte += threads * 16)
        arch::store_shared<16>(weights + byte, arch::Words<4>{});
      arch::barrier_of_first<threads>();
    }
    arch::follow_previous_kernel();
    if (arguments.group_channels >= 8) {
      copy<16>(arguments, weights);
    } else if (arguments.group_channels == 4) {
      copy<8>(arguments, weights);
    } else {
      copy<2>(arguments, weights);
    }
    arch::wait_for_copies();
    arch::async_proxy_fence();
    arch::barrier_of_first<threads>();
  }

 private:
  /// The slab's weights are contiguous in memory, and a group's channels are a power of two.
  template <int Size>
  static KERNELFARM_DEVICE void copy(const abi::TmaHaloArguments& arguments, SharedAddress weights) {
    // No asynchronous copy is as small as one element, so several loads are started before their stores.
    constexpr int batch = Size == 2 ? 4 : 1;
    const int width = arguments.group_channels;
    const int first = Plan::first_channel(arguments);
    const int elements = tile::smaller(Plan::n_per_block, arguments.gemm.n - first) * arguments.taps * width;
    const auto* const source =
        static_cast<const unsigned short*>(arguments.gemm.b) + 1LL * first * arguments.taps * width;
    const auto place = [&](int element) {
      int filter = element >> arguments.group_shift;
      const int tap = take_digit(filter, arguments.tap_divisor);
      const unsigned row = static_cast<unsigned>(filter) % Plan::n_per_bundle;
      const unsigned byte = ((filter & -width) + (element & (width - 1))) * 2;
      return weights + tap * Plan::tap_bytes + row * abi::hopper_swizzle_bytes + (byte ^ row % 8 * 16);
    };
    KERNELFARM_UNROLL(1)
    for (int element = arch::thread_index() * Size / 2; element < elements;
         element += batch * threads * Size / 2) {
      if constexpr (batch == 1) {
        arch::copy_to_shared<Size>(place(element), source + element);
      } else {
        arch::Bytes<Size> values[batch];
        KERNELFARM_UNROLL_ALL
        for (int index = 0; index < batch; ++index)
          values[index] =
              arch::load_global<Size>(source + tile::smaller(element + index * threads, elements - 1));
        KERNELFARM_UNROLL_ALL
        for (int index = 0; index < batch; ++index) {
          if (element + index * threads < elements)
            arch::store_shared<Size>(place(element + index * threads), values[index]);
        }
      }
    }
  }
};

template <class HaloPlanType>
class HaloMainLoop {
 public:
  using Plan = HaloPlanType;
  using Accumulators = hopper::Accumulators<Plan>;

  KERNELFARM_DEVICE HaloMainLoop(const abi::TmaHaloArguments& arguments, typename Plan::Shared shared)
      : arguments_(arguments), shared_(shared) {
    HaloWeights<Plan>::write(arguments, weights());
  }

  template <class Callback>
  KERNELFARM_DEVICE void run(Accumulators& accumulators, const HaloWork& work, Ring<Plan::stages>& ring,
                             Callback last_waited) {
    accumulators.template clear<Plan::fragments>();
    accumulators.pin();
    KERNELFARM_UNROLL(1)
    for (int step = work.begin; step < work.end; ++step, ring.advance()) {
      const SharedAddress halo = halo_stage(arguments_, shared_, ring.stage);
      const auto pixels =
          Plan::row_bytes == 64 ? arch::narrow_matrix_descriptor(halo) : arch::matrix_descriptor(halo, 16);
      const auto filters = arch::matrix_descriptor(weights(), 16);
      const int end = arguments_.steps[step].end_tap;
      int index = arguments_.steps[step].first_tap;
      abi::HaloTap tap = arguments_.tap_list[index];
      arch::mbarrier_wait(shared_.full(ring.stage), ring.parity);
      // A phase may have no taps. With no wgmma to hold the warps together, one could release the stage, and
      // TMA fill it again, before another has seen it full.
      if (Plan::pass == ConvPass::backward_data && index == end)
        arch::named_barrier<128>(1 + accumulators.warp / 4);
      // A narrow wgmma ends before the next is set up, unless the other consumer fills the gaps.
      if (!Plan::pingpong && step + 1 == work.end) last_waited();
      KERNELFARM_UNROLL(1)
      while (index < end) {
        arch::wgmma_fence();
        multiply(accumulators, pixels + tap.shift * (Plan::row_bytes / 16),
                 filters + tap.filter * (Plan::tap_bytes / 16));
        arch::wgmma_commit();
        tap = arguments_.tap_list[++index];
      }
      if (Plan::pingpong && step + 1 == work.end) last_waited();
      arch::wgmma_wait<0>();
      release_stage<Plan>(shared_, accumulators, ring.stage);
    }
    accumulators.pin();
  }

 private:
  [[nodiscard]] KERNELFARM_DEVICE SharedAddress weights() const {
    return shared_.base + abi::halo_store_bytes;
  }

  /// One tap, from its two matrix descriptors. Backward data sums over the weights' rows, so it reads the
  /// same matrix transposed.
  static KERNELFARM_DEVICE void multiply(Accumulators& accumulators, unsigned long long pixels,
                                         unsigned long long weights) {
    constexpr int width = Plan::n_per_bundle;
    constexpr bool transposed = Plan::pass == ConvPass::backward_data;
    KERNELFARM_UNROLL_ALL
    for (int index = 0; index < Plan::panels * Plan::n_per_block / 16; ++index) {
      const int panel = index % Plan::panels;
      const int channel = index / Plan::panels * 16;
      const int bundle = channel / width * width;
      // Descriptors count in 16 bytes.
      const int in_weights =
          transposed ? (channel - bundle) * abi::hopper_swizzle_bytes + bundle * 2 : channel * 2;
      arch::wgmma<Plan::datatype, false, transposed>(
          reinterpret_cast<float (&)[width / 2]>(accumulators.panels[panel][bundle / 2]),
          pixels + (panel * 64 * Plan::row_bytes + channel * 2) / 16, weights + in_weights / 16, 1);
    }
  }

  const abi::TmaHaloArguments& arguments_;
  typename Plan::Shared shared_;
};

template <class Plan>
class HaloEpilogue : public PlainEpilogue {
 public:
  KERNELFARM_DEVICE HaloEpilogue(const abi::TmaHaloArguments& arguments, typename Plan::Shared shared)
      : arguments_(arguments), shared_(shared) {}

  template <class Functor>
  KERNELFARM_DEVICE void run(Accumulators<Plan>& accumulators, const HaloWork& work,
                             const Functor& functor) const {
    constexpr int buffer_bytes = abi::halo_store_bytes / Plan::Roles::consumer_warps;
    const Output output{arguments_, work};
    apply_to_rows(functor, accumulators, output);
    store_rows(accumulators, output, arguments_.gemm, shared_.base + accumulators.warp * buffer_bytes);
  }

 private:
  struct Output {
    const abi::TmaHaloArguments& arguments;
    const HaloWork& work;

    [[nodiscard]] KERNELFARM_DEVICE int row(int in_tile) const {
      const abi::ConvWalk& height = arguments.walks.axes[1];
      const abi::ConvWalk& width = arguments.walks.axes[2];
      int image = work.row + in_tile;
      const bool exists = in_tile < arguments.tile_rows && image < arguments.walks.rows;
      int w = take_digit(image, width.positions);
      int h = take_digit(image, height.positions);
      if constexpr (Plan::pass == ConvPass::backward_data) {
        w = w * width.phases.value + arguments.steps[work.begin].target[0];
        h = h * height.phases.value + arguments.steps[work.begin].target[1];
      }
      const int pixel = (image * height.target_extent + h) * width.target_extent + w;
      return exists && w < width.target_extent && h < height.target_extent ? pixel : -1;
    }

    [[nodiscard]] KERNELFARM_DEVICE int column(int in_tile) const {
      const int channel = Plan::first_channel(arguments) + in_tile;
      return channel < arguments.gemm.n ? channel : -1;
    }
  };

  const abi::TmaHaloArguments& arguments_;
  typename Plan::Shared shared_;
};

/// `Config` holds an instance's parameters.
template <class Config>
class HaloKernel {
  using Plan = HaloPlan<Config>;
  using Skeleton = Kernel<HaloLoader<Plan>, HaloMainLoop<Plan>, HaloEpilogue<Plan>, HaloScheduler<Plan>>;

 public:
  using Arguments = abi::TmaHaloArguments;
  static constexpr int threads = Skeleton::threads;
  static constexpr int cluster = 1;

  template <class Functor = tile::Identity>
  static KERNELFARM_DEVICE void run(const Arguments& arguments, const Functor& functor = {}) {
    Skeleton::run(arguments, functor);
  }

  static KERNELFARM_SHARED_CODE constexpr abi::DescriptorText descriptor() {
    abi::DescriptorText text = describe_convolution<Config, Skeleton>("tma_halo");
    text.number("m_per_block", Plan::panels * 64);
    text.number("n_per_block", Plan::wgmma_n);
    text.number("n_per_bundle", Plan::n_per_bundle);
    text.flag("pingpong", Plan::pingpong);
    return text;
  }
};

}  // namespace kernelfarm::hopper
