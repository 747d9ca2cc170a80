#pragma once

#include "plan.hpp"

namespace kernelfarm::hopper {

/// Copies rows of any alignment to rows that start at multiples of 16 bytes. What lands past a row's end is
/// never read: the tensor map ends with the row.
template <int ElementBytes>
KERNELFARM_DEVICE void repack(const abi::RepackArguments& job) {
  constexpr int piece = 8;
  arch::follow_previous_kernel();
  for (long long row = arch::group_index(); row < job.rows; row += arch::group_count()) {
    const unsigned char* const source = job.source + row * job.source_pitch;
    for (long long byte = arch::thread_index() * piece; byte < job.row_bytes;
         byte += abi::repack_threads * piece) {
      arch::Words<2> words{};
      KERNELFARM_UNROLL_ALL
      for (int offset = 0; offset < piece; offset += ElementBytes) {
        const long long from = byte + offset < job.row_bytes ? byte + offset : byte;
        words[offset / 4] |= arch::load_global<ElementBytes>(source + from)[0] << offset % 4 * 8;
      }
      arch::store_global<piece>(job.target + row * job.target_pitch + byte, words);
    }
  }
}

}  // namespace kernelfarm::hopper
