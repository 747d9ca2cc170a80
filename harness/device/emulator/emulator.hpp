#pragma once

#include <memory>

#include "device/device.hpp"

namespace kernelfarm {

/// Runs AMD kernels, compiled by the host compiler, on this CPU. Launches run at once, one at a time, and
/// device memory is host memory. KERNELFARM_EMULATOR_SEED in the environment picks the order of the waves.
std::unique_ptr<Device> open_emulator(const Target& target);

}  // namespace kernelfarm
