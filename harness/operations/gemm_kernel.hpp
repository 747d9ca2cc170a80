#pragma once

#include "device/device.hpp"
#include "launch/gemm_launch.hpp"
#include "operations/gemm_traits.hpp"

namespace kernelfarm {

using GemmKernel = BasicGemmKernel<Device, Kernel>;

}  // namespace kernelfarm
