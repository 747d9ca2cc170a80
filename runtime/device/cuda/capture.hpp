#pragma once

#include <cstdint>

#include "runtime/device/cuda/cuda_driver.hpp"
#include "runtime/device/device.hpp"

namespace kernelfarm {

/// The graph that a stream is being captured into, and the node that its next work will follow.
struct CapturePlace {
  std::uint64_t id = 0;        ///< 0 where there is no capture
  CUgraphNode last = nullptr;  ///< null unless there is exactly one

  bool operator==(const CapturePlace&) const = default;
};

CapturePlace capture_place(Stream stream);

/// Device::prune_capture, in the current context.
void prune_cuda_capture(Stream stream);

}  // namespace kernelfarm
