#include "runtime/device/cuda/capture.hpp"

#include <vector>

namespace kernelfarm {

CapturePlace capture_place(Stream stream) {
  if (stream == nullptr) return {};
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  cuuint64_t id = 0;
  const CUgraphNode* nodes = nullptr;
  std::size_t count = 0;
#if CUDA_VERSION >= 13000
  // Without a place for them, the driver refuses to list edges that allow an overlap.
  const CUgraphEdgeData* edges = nullptr;
  KERNELFARM_CUDA(cuStreamGetCaptureInfo, static_cast<CUstream>(stream), &status, &id, nullptr, &nodes,
                  &edges, &count);
#else
  // This form has no such place, so it is not asked for the nodes.
  KERNELFARM_CUDA(cuStreamGetCaptureInfo, static_cast<CUstream>(stream), &status, &id, nullptr, nullptr,
                  nullptr);
#endif
  if (status == CU_STREAM_CAPTURE_STATUS_NONE) return {};
  return {id + 1, count == 1 ? nodes[0] : nullptr};
}

void prune_cuda_capture(Stream stream) {
  auto* const capturing = static_cast<CUstream>(stream);
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUgraphNode* nodes = nullptr;
  std::size_t count = 0;
#if CUDA_VERSION >= 13000
  const CUgraphEdgeData* edges = nullptr;
  KERNELFARM_CUDA(cuStreamGetCaptureInfo, capturing, &status, nullptr, nullptr, &nodes, &edges, &count);
#else
  KERNELFARM_CUDA(cuStreamGetCaptureInfo, capturing, &status, nullptr, nullptr, nullptr, &count);
  if (count > 1)
    KERNELFARM_CUDA(cuStreamGetCaptureInfo, capturing, &status, nullptr, nullptr, &nodes, &count);
#endif
  if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE || count <= 1) return;

  std::vector<CUgraphNode> last;
  for (std::size_t index = 0; index < count; ++index) {
    std::size_t dependents = 0;
#if CUDA_VERSION >= 13000
    KERNELFARM_CUDA(cuGraphNodeGetDependentNodes, nodes[index], nullptr, nullptr, &dependents);
#else
    KERNELFARM_CUDA(cuGraphNodeGetDependentNodes, nodes[index], nullptr, &dependents);
#endif
    if (dependents == 0) last.push_back(nodes[index]);
  }
#if CUDA_VERSION >= 13000
  KERNELFARM_CUDA(cuStreamUpdateCaptureDependencies, capturing, last.data(), nullptr, last.size(),
                  CU_STREAM_SET_CAPTURE_DEPENDENCIES);
#else
  KERNELFARM_CUDA(cuStreamUpdateCaptureDependencies, capturing, last.data(), last.size(),
                  CU_STREAM_SET_CAPTURE_DEPENDENCIES);
#endif
}

}  // namespace kernelfarm
