#pragma once

#include <cstdint>

#include "core/descriptor.hpp"
#include "core/number_format.hpp"

namespace kernelfarm {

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
NumberFormat gemm_output_format(NumberFormat input);

/// A GEMM kernel's descriptor, parsed. Needs no GPU.
struct GemmTraits {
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

}  // namespace kernelfarm
