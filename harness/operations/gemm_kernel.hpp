#pragma once

#include "core/descriptor.hpp"
#include "core/number_format.hpp"
#include "device/device.hpp"
#include "launch/gemm_launch.hpp"

namespace kernelfarm {

using GemmKernel = BasicGemmKernel<Device, Kernel>;

}  // namespace kernelfarm
