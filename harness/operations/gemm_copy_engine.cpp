// The part of GemmKernel that describes matrices to Hopper's copy engine.
#include <algorithm>

#include "abi/hopper_arguments.hpp"
#include "operations/gemm_launch.hpp"

namespace kernelfarm {
namespace {

constexpr std::uint64_t copy_engine_alignment = 16;

/// `tile` is the operand's extent in a tile, and `sharers` groups each load a slice of that for all of them.
TensorMapShape operand_map(const GemmTraits& traits, const void* base, bool k_contiguous,
                           std::uint64_t extent, std::uint64_t k, std::uint64_t stride, int tile,
                           int sharers) {
  const int element = abi::bits_of(traits.format) / 8;
  const auto box_rows = static_cast<std::uint32_t>((k_contiguous ? tile : traits.tile_k) / sharers);
  return {.base = base,
          .element_bytes = element,
          .bfloat = traits.format == NumberFormat::bf16,
          .extent = {k_contiguous ? k : extent, k_contiguous ? extent : k},
          .stride_bytes = stride * element,
          .box = {static_cast<std::uint32_t>(abi::hopper_swizzle_bytes / element), box_rows},
          .swizzle_bytes = abi::hopper_swizzle_bytes};
}

std::array<TensorMapShape, 2> operand_maps(const GemmTraits& traits, const abi::GemmArguments& gemm) {
  return {operand_map(traits, gemm.a, traits.a_k_contiguous, gemm.m, gemm.k, gemm.stride_a, traits.tile_m,
                      traits.cluster_n),
          operand_map(traits, gemm.b, traits.b_k_contiguous, gemm.n, gemm.k, gemm.stride_b, traits.tile_n,
                      traits.cluster_m)};
}

TensorMapShape output_map(const GemmTraits& traits, const abi::GemmArguments& gemm, int columns) {
  return {.base = gemm.c,
          .element_bytes = 2,
          .bfloat = traits.format == NumberFormat::bf16,
          .extent = {static_cast<std::uint64_t>(gemm.n), static_cast<std::uint64_t>(gemm.m)},
          .stride_bytes = static_cast<std::uint64_t>(gemm.stride_c) * 2,
          .box = {static_cast<std::uint32_t>(columns), abi::hopper_store_rows},
          .swizzle_bytes = columns == abi::hopper_store_columns ? abi::hopper_swizzle_bytes : 0};
}

/// Whole cache lines, or 0 for a matrix that the copy engine takes as it is.
std::uint64_t repacked_pitch(const TensorMapShape& map) {
  if (map.stride_bytes % copy_engine_alignment == 0) return 0;
  return (map.extent[0] * map.element_bytes + 127) / 128 * 128;
}

}  // namespace

std::size_t GemmKernel::repack_bytes(const abi::GemmArguments& arguments) const {
  if (!traits_.repacks) return 0;
  std::size_t bytes = 0;
  for (const TensorMapShape& map : operand_maps(traits_, arguments))
    bytes += repacked_pitch(map) * map.extent[1];
  return bytes;
}

void GemmKernel::launch_on_copy_engine(const GemmPlan& plan, const abi::GemmArguments& arguments,
                                       void* scratch, Stream stream) const {
  std::array<TensorMapShape, 2> maps = operand_maps(traits_, arguments);
  std::size_t used = plan.partial_bytes;
  for (TensorMapShape& map : maps) {
    const std::uint64_t pitch = repacked_pitch(map);
    if (pitch == 0) continue;
    const abi::RepackArguments repack{static_cast<const unsigned char*>(map.base),
                                      static_cast<unsigned char*>(scratch) + used,
                                      static_cast<long long>(map.stride_bytes),
                                      static_cast<long long>(pitch),
                                      static_cast<long long>(map.extent[0] * map.element_bytes),
                                      static_cast<int>(map.extent[1])};
    const auto groups = static_cast<unsigned>(std::min(repack.rows, 8 * device_.info().compute_units));
    repack_->launch_with(
        {.grid = {groups, 1, 1}, .block = {abi::repack_threads, 1, 1}, .overlaps_previous = true}, repack,
        stream);
    map.base = repack.target;
    map.stride_bytes = pitch;
    used += pitch * map.extent[1];
  }

  abi::HopperArguments hopper{.gemm = arguments};
  device_.encode_tensor_map(&hopper.a, maps[0]);
  device_.encode_tensor_map(&hopper.b, maps[1]);
  if (traits_.stores_by_copy_engine) {
    const int tail = traits_.tile_n % abi::hopper_store_columns;
    device_.encode_tensor_map(&hopper.c, output_map(traits_, arguments, abi::hopper_store_columns));
    if (tail != 0) device_.encode_tensor_map(&hopper.c_tail, output_map(traits_, arguments, tail));
  }
  kernel_->launch_with(plan.launch, hopper, stream);
}

}  // namespace kernelfarm
