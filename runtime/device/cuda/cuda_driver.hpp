#pragma once

#include <cuda.h>

#include "runtime/device/shared_library.hpp"

namespace kernelfarm {

// clang-format off
#define KERNELFARM_CUDA_FUNCTIONS(each) \
  each(cuDriverGetVersion) each(cuDeviceGetCount) each(cuDeviceGet) each(cuDeviceGetAttribute) \
  each(cuDeviceGetName) each(cuDeviceGetPCIBusId) each(cuDeviceTotalMem) each(cuDevicePrimaryCtxRetain) \
  each(cuDevicePrimaryCtxRelease) each(cuCtxGetCurrent) each(cuCtxSetCurrent) each(cuCtxGetDevice) \
  each(cuMemAlloc) each(cuMemFree) each(cuMemcpyAsync) each(cuMemsetD8Async) each(cuMemsetD2D8Async) \
  each(cuStreamCreate) each(cuStreamDestroy) each(cuStreamSynchronize) each(cuStreamBeginCapture) \
  each(cuStreamEndCapture) each(cuThreadExchangeStreamCaptureMode) each(cuGraphInstantiateWithFlags) \
  each(cuGraphLaunch) each(cuGraphDestroy) each(cuGraphExecDestroy) each(cuEventCreate) each(cuEventDestroy) \
  each(cuEventRecordWithFlags) each(cuEventElapsedTime) each(cuModuleLoadData) each(cuModuleUnload) \
  each(cuModuleGetFunction) each(cuFuncGetAttribute) each(cuFuncSetAttribute) each(cuLaunchKernelEx) \
  each(cuOccupancyMaxActiveBlocksPerMultiprocessor) each(cuOccupancyMaxActiveClusters) \
  each(cuTensorMapEncodeTiled) each(cuTensorMapEncodeIm2col) each(cuStreamGetCaptureInfo) \
  each(cuStreamUpdateCaptureDependencies) each(cuGraphNodeGetDependentNodes) each(cuModuleGetGlobal)
// clang-format on

/// The driver's functions, under their own names.
struct CudaDriver {
#define KERNELFARM_DECLARE_CUDA(name) decltype(&::name) name;  // NOLINT(bugprone-macro-parentheses)
  KERNELFARM_CUDA_FUNCTIONS(KERNELFARM_DECLARE_CUDA)
};

/// Opens and initialises the driver at the first call. Throws NoDevice or DeviceError.
const CudaDriver& cuda_driver();

/// Throws DeviceError, quoting the driver, for anything but success.
void check_cuda(CUresult result, const char* call);

}  // namespace kernelfarm

#define KERNELFARM_CUDA(name, ...) check_cuda(cuda_driver().name(__VA_ARGS__), #name)
