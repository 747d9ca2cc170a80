#pragma once

#include "instructions.hpp"

namespace kernelfarm::arch {

/// Copies `Size` bytes (2, 4, 8 or 16) to an LDS address of the lane's own, which copy_async cannot do on
/// AMD. It has landed after wait_for_copies(). Only NVIDIA does it without registers.
template <int Size>
KERNELFARM_DEVICE void copy_to_shared(SharedAddress destination, const void* source) {
  if constexpr (is_nvidia && Size >= 4) {
    // copy_async adds the lane's place to its destination.
    copy_async<Size>(destination - static_cast<unsigned>(thread_index()) % wave_size * Size, source);
  } else {
    store_shared<Size>(destination, load_global<Size>(source));
  }
}

}  // namespace kernelfarm::arch
