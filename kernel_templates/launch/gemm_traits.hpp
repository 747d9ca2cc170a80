#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

#include "../abi/number_format.hpp"

namespace kernelfarm {

using abi::NumberFormat;

struct GemmShape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t stride_a = 0;  ///< in elements, and never 0: a packed matrix has its own width
  std::int64_t stride_b = 0;
  std::int64_t stride_c = 0;
  int split_k = 1;
};

struct GemmPointers {
  const void* a = nullptr;
  const void* b = nullptr;
  void* c = nullptr;
  const void* scale_a = nullptr;
  const void* scale_b = nullptr;
};

enum class Reduction : std::uint8_t { split_k, atomic, linear, tree };

/// C has the inputs' type, or fp16 for inputs narrower than 16 bits.
constexpr NumberFormat gemm_output_format(NumberFormat input) {
  return abi::bits_of(input) < 16 ? NumberFormat::fp16 : input;
}

/// A GEMM kernel's descriptor, parsed. Needs no GPU.
struct GemmTraits {
  template <class Descriptor, class Target>
  GemmTraits(const Descriptor& descriptor, const Target& target);

  /// Why the kernel does not take this shape, or null. Allocates nothing.
  [[nodiscard]] const char* refusal(const GemmShape& shape) const;

  /// The same for the alignment of the matrices.
  [[nodiscard]] const char* refusal(const GemmPointers& pointers) const;

  NumberFormat format;
  bool a_k_contiguous;
  bool b_k_contiguous;
  bool block_scaled;
  int tile_m;
  int tile_n;
  int tile_k;
  bool pad_m;
  bool pad_n;
  bool pad_k;
  bool persistent;
  Reduction reduction;
  int threads;
  int dynamic_shared_bytes;
  int alignment_a;  ///< bytes, of the pointer and (unless it repacks) of the stride
  int alignment_b;
  int alignment_c;
  bool copy_engine;  ///< the pipeline is tma_wgmma
  bool repacks;      ///< it copies operands that the copy engine cannot take
  bool stores_by_copy_engine;
  int cluster_m;
  int cluster_n;
  int cluster_k;
};

template <class Descriptor>
Reduction reduction_of(const Descriptor& descriptor) {
  if (!descriptor.has("reduction_strategy")) return Reduction::split_k;
  const std::string& name = descriptor.text("reduction_strategy");
  if (name == "atomic") return Reduction::atomic;
  if (name == "linear") return Reduction::linear;
  if (name == "tree") return Reduction::tree;
  throw std::runtime_error("the kernel's descriptor has the unknown reduction_strategy " + name);
}

inline bool stride_aligned(std::int64_t stride, NumberFormat format, int alignment) {
  return stride * abi::bits_of(format) % (std::int64_t{8} * alignment) == 0;
}

inline bool pointer_aligned(const void* pointer, int alignment) {
  return reinterpret_cast<std::uintptr_t>(pointer) % static_cast<unsigned>(alignment) == 0;
}

template <class Descriptor, class Target>
GemmTraits::GemmTraits(const Descriptor& descriptor, const Target& target)
    : format(format_named(descriptor.text("datatype"), target)),
      a_k_contiguous(descriptor.text("layout").at(0) == 'r'),
      b_k_contiguous(descriptor.text("layout").at(1) == 'c'),
      block_scaled(descriptor.has("family") && descriptor.text("family") == "mx_gemm"),
      tile_m(descriptor.number("tile_m")),
      tile_n(descriptor.number("tile_n")),
      tile_k(descriptor.number("tile_k")),
      pad_m(descriptor.flag("pad_m")),
      pad_n(descriptor.flag("pad_n")),
      pad_k(descriptor.flag("pad_k")),
      persistent(descriptor.flag("persistent")),
      reduction(reduction_of(descriptor)),
      threads(descriptor.number("threads")),
      dynamic_shared_bytes(descriptor.number_or("dynamic_shared_bytes", 0)),
      alignment_a(descriptor.number_or("alignment_a", 1)),
      alignment_b(descriptor.number_or("alignment_b", 1)),
      alignment_c(descriptor.number_or("alignment_c", 1)),
      copy_engine(descriptor.has("pipeline") && descriptor.text("pipeline") == "tma_wgmma"),
      repacks(descriptor.flag("repacks")),
      stores_by_copy_engine(copy_engine && descriptor.text("epilogue") == "cshuffle"),
      cluster_m(descriptor.number_or("cluster_m", 1)),
      cluster_n(descriptor.number_or("cluster_n", 1)),
      cluster_k(descriptor.number_or("cluster_k", 1)) {}

inline const char* GemmTraits::refusal(const GemmShape& shape) const {
  // Kernels count extents, tiles and iterations in 32 bits, and step a little past the ends.
  constexpr std::int64_t most = std::numeric_limits<int>::max() - (1 << 16);
  if (std::min({shape.m, shape.n, shape.k, std::int64_t{shape.split_k}}) < 1) return "a size is less than 1";
  if (std::max({shape.m, shape.n, shape.k}) > most) return "a size is too near 2^31";
  if (!pad_m && shape.m % tile_m != 0) return "m is not a multiple of tile_m, and pad_m is off";
  if (!pad_n && shape.n % tile_n != 0) return "n is not a multiple of tile_n, and pad_n is off";
  if (!pad_k && shape.k % tile_k != 0) return "k is not a multiple of tile_k, and pad_k is off";
  if (block_scaled && shape.k % 32 != 0) return "32 does not divide k";
  if (reduction != Reduction::split_k && shape.split_k != 1) return "a stream-K kernel takes no split_k";
  const std::int64_t tiles = (shape.m / tile_m + 1) * (shape.n / tile_n + 1);
  const std::int64_t iterations = shape.k / tile_k + 1;
  const std::int64_t parts =
      reduction == Reduction::split_k ? std::min<std::int64_t>(shape.split_k, iterations) : 1;
  if (tiles > most / parts) return "the problem has more than 2^31 tiles";
  if (reduction != Reduction::split_k && iterations > most / std::min<std::int64_t>(tiles, 1 << 14)) {
    return "the problem has more than 2^31 streamed iterations";
  }
  if (!repacks && !stride_aligned(shape.stride_a, format, alignment_a))
    return "stride_a is not aligned for this kernel's loads";
  if (!repacks && !stride_aligned(shape.stride_b, format, alignment_b))
    return "stride_b is not aligned for this kernel's loads";
  if (!stride_aligned(shape.stride_c, gemm_output_format(format), alignment_c))
    return "stride_c is not aligned for this kernel's stores";
  // The copy engine stores whole 16 bytes, and would write past the end of such a row.
  if (stores_by_copy_engine && shape.n % 8 != 0)
    return "n is not a multiple of 8, as this kernel's stores need";
  return nullptr;
}

inline const char* GemmTraits::refusal(const GemmPointers& pointers) const {
  const bool aligned = pointer_aligned(pointers.a, alignment_a) && pointer_aligned(pointers.b, alignment_b) &&
                       pointer_aligned(pointers.c, alignment_c);
  return aligned ? nullptr : "a matrix is not aligned for this kernel";
}

}  // namespace kernelfarm
