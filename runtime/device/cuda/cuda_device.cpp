#include "runtime/device/cuda/cuda_device.hpp"

#include <utility>

#include "runtime/core/text.hpp"
#include "runtime/device/cuda/capture.hpp"
#include "runtime/device/cuda/cuda_driver.hpp"
#include "runtime/device/cuda/nvml.hpp"
#include "runtime/device/cuda/tensor_map.hpp"

namespace kernelfarm {
namespace {

CUdeviceptr cuda_address(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

int cuda_attribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  KERNELFARM_CUDA(cuDeviceGetAttribute, &value, attribute, device);
  return value;
}

std::string cuda_gpu_address(int index) {
  CUdevice device = 0;
  KERNELFARM_CUDA(cuDeviceGet, &device, index);
  std::array<char, 64> address{};
  KERNELFARM_CUDA(cuDeviceGetPCIBusId, address.data(), address.size(), device);
  return address.data();
}

/// The context that CUDA's runtime API also uses, so that modules and applications share our memory.
struct PrimaryContext {
  CUdevice device = 0;
  Owned<CUcontext> handle;

  explicit PrimaryContext(int index) {
    KERNELFARM_CUDA(cuDeviceGet, &device, index);
    CUcontext context = nullptr;
    KERNELFARM_CUDA(cuDevicePrimaryCtxRetain, &context, device);
    handle.reset(context, [owner = device](CUcontext) { cuda_driver().cuDevicePrimaryCtxRelease(owner); });
  }
};

CUlaunchConfig cuda_launch_config(const LaunchShape& shape, Stream stream) {
  return {shape.grid[0],
          shape.grid[1],
          shape.grid[2],
          shape.block[0],
          shape.block[1],
          shape.block[2],
          shape.dynamic_shared_bytes,
          static_cast<CUstream>(stream),
          nullptr,
          0};
}

class CudaKernel final : public Kernel {
 public:
  CudaKernel(const Device& device, CUdevice gpu, CUmodule module, const std::string& name) : device_(device) {
    const CurrentDevice current(device);
    check_cuda(cuda_driver().cuModuleGetFunction(&function_, module, name.c_str()),
               ("kernel " + name).c_str());
    int fixed_bytes = 0;
    KERNELFARM_CUDA(cuFuncGetAttribute, &fixed_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function_);
    const int most_bytes = cuda_attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    KERNELFARM_CUDA(cuFuncSetAttribute, function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                    most_bytes - fixed_bytes);
  }

  [[nodiscard]] int resident_groups(const LaunchShape& shape) const override {
    const CurrentDevice current(device_);
    int count = 0;
    if (shape.cluster > 1) {
      CUlaunchConfig config = cuda_launch_config(shape, nullptr);
      config.gridDimX = shape.cluster;
      KERNELFARM_CUDA(cuOccupancyMaxActiveClusters, &count, function_, &config);
      return count * static_cast<int>(shape.cluster);
    }
    KERNELFARM_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &count, function_,
                    static_cast<int>(shape.block[0] * shape.block[1] * shape.block[2]),
                    shape.dynamic_shared_bytes);
    return count * device_.info().compute_units;
  }

  void launch(const LaunchShape& shape, std::span<const KernelArgument> arguments,
              Stream stream) const override {
    const CurrentDevice current(device_);
    CUlaunchAttribute overlap{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
    overlap.value.programmaticStreamSerializationAllowed = 1;
    CUlaunchConfig config = cuda_launch_config(shape, stream);
    config.attrs = &overlap;
    // In a graph, allowing an overlap costs 0.3 us behind a kernel that never gives its signal, and only our
    // own are known to give it.
    thread_local CapturePlace after_own;
    const CapturePlace place = shape.overlaps_previous ? capture_place(stream) : CapturePlace();
    config.numAttrs = shape.overlaps_previous && (place.id == 0 || place == after_own) ? 1 : 0;
    KERNELFARM_CUDA(cuLaunchKernelEx, &config, function_, argument_pointers(arguments).data(), nullptr);
    if (place.id != 0) after_own = capture_place(stream);
  }

 private:
  const Device& device_;
  CUfunction function_ = nullptr;
};

class CudaCodeObject final : public CodeObject {
 public:
  CudaCodeObject(const Device& device, CUdevice gpu, std::string_view image) : device_(device), gpu_(gpu) {
    CUmodule module = nullptr;
    // The copy is aligned, as the loader needs.
    KERNELFARM_CUDA(cuModuleLoadData, &module, std::string(image).c_str());
    module_ = own_on(device, module, cuda_driver().cuModuleUnload);
  }

  [[nodiscard]] std::unique_ptr<Kernel> kernel(const std::string& name) const override {
    return std::make_unique<CudaKernel>(device_, gpu_, module_.get(), name);
  }

  [[nodiscard]] void* variable(const std::string& name) const override {
    const CurrentDevice current(device_);
    CUdeviceptr address = 0;
    check_cuda(cuda_driver().cuModuleGetGlobal(&address, nullptr, module_.get(), name.c_str()),
               ("variable " + name).c_str());
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  const Device& device_;
  CUdevice gpu_;
  Owned<CUmodule> module_;
};

/// The events are nodes of the graph, so that the time to submit it is not counted.
class CudaRecording final : public Recording {
 public:
  CudaRecording(const Device& device, TimedWork work)
      : device_(device), stream_(static_cast<CUstream>(device.stream())), work_(std::move(work)) {
    for (Owned<CUevent>& owned : events_) {
      CUevent event = nullptr;
      KERNELFARM_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
      owned = own_on(device, event, cuda_driver().cuEventDestroy);
    }
    capture();
  }

  double time_ms() override {
    const CurrentDevice current(device_);
    if (graph_) {
      KERNELFARM_CUDA(cuGraphLaunch, graph_.get(), stream_);
    } else {
      enqueue_between_events(CU_EVENT_RECORD_DEFAULT);
    }
    KERNELFARM_CUDA(cuStreamSynchronize, stream_);
    float milliseconds = 0;
    KERNELFARM_CUDA(cuEventElapsedTime, &milliseconds, events_[0].get(), events_[1].get());
    return milliseconds;
  }

 private:
  void enqueue_between_events(unsigned flags) {
    work_.before();
    KERNELFARM_CUDA(cuEventRecordWithFlags, events_[0].get(), stream_, flags);
    work_.timed();
    KERNELFARM_CUDA(cuEventRecordWithFlags, events_[1].get(), stream_, flags);
  }

  /// A module that waits, or uses the default stream, cannot be captured. It is then launched plainly, which
  /// also repeats any other error.
  void capture() {
    KERNELFARM_CUDA(cuStreamBeginCapture, stream_, CU_STREAM_CAPTURE_MODE_RELAXED);
    bool whole = true;
    try {
      enqueue_between_events(CU_EVENT_RECORD_EXTERNAL);
    } catch (const DeviceError&) {
      whole = false;
    }
    CUgraph graph = nullptr;
    if (cuda_driver().cuStreamEndCapture(stream_, &graph) != CUDA_SUCCESS) return;
    const Owned<CUgraph> captured(graph, cuda_driver().cuGraphDestroy);
    if (!whole) return;
    CUgraphExec executable = nullptr;
    KERNELFARM_CUDA(cuGraphInstantiateWithFlags, &executable, graph, 0);
    graph_ = own_on(device_, executable, cuda_driver().cuGraphExecDestroy);
  }

  const Device& device_;
  CUstream stream_;
  TimedWork work_;
  std::array<Owned<CUevent>, 2> events_;
  Owned<CUgraphExec> graph_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice(const Target& target, int index) : context_(index) {
    const CurrentDevice current(*this);
    CUstream stream = nullptr;
    // A blocking stream, so that work which a module puts on the default stream falls between our events.
    KERNELFARM_CUDA(cuStreamCreate, &stream, CU_STREAM_DEFAULT);
    stream_ = own_on(*this, stream, cuda_driver().cuStreamDestroy);
    std::array<char, 256> text{};
    KERNELFARM_CUDA(cuDeviceGetName, text.data(), text.size(), context_.device);
    info_.name = text.data();
    info_.id = cuda_gpu_address(index);
    int version = 0;
    KERNELFARM_CUDA(cuDriverGetVersion, &version);
    info_.driver = concat("CUDA ", version / 1000, ".", version % 1000 / 10, kernel_module_version("nvidia"));
    info_.target = &target;
    info_.index = index;
    info_.compute_units = cuda_attribute(context_.device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info_.l2_bytes = cuda_attribute(context_.device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    KERNELFARM_CUDA(cuDeviceTotalMem, &info_.memory_bytes, context_.device);
  }

  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override { stream_.reset(); }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] Stream stream() const override { return stream_.get(); }

  void* allocate(std::size_t bytes) override {
    const CurrentDevice current(*this);
    // Lets a dispatcher grow its workspace while the caller captures a graph.
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    KERNELFARM_CUDA(cuThreadExchangeStreamCaptureMode, &mode);
    CUdeviceptr memory = 0;
    const CUresult result = cuda_driver().cuMemAlloc(&memory, bytes);
    KERNELFARM_CUDA(cuThreadExchangeStreamCaptureMode, &mode);
    check_cuda(result, "cuMemAlloc");
    return reinterpret_cast<void*>(memory);  // NOLINT(performance-no-int-to-ptr)
  }

  void release(void* memory) noexcept override {
    const CurrentDevice current(*this);
    driver_.cuMemFree(cuda_address(memory));
  }

  void upload(void* device, const void* host, std::size_t bytes) override {
    copy(device, host, bytes, stream());
    synchronize(stream());
  }

  void download(void* host, const void* device, std::size_t bytes) override { upload(host, device, bytes); }

  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    const CurrentDevice current(*this);
    KERNELFARM_CUDA(cuMemcpyAsync, cuda_address(to), cuda_address(from), bytes,
                    static_cast<CUstream>(stream));
  }

  void fill_rows(void* device, std::uint8_t value, std::size_t row_bytes, std::size_t rows, std::size_t pitch,
                 Stream stream) override {
    const CurrentDevice current(*this);
    if (pitch == row_bytes) {
      KERNELFARM_CUDA(cuMemsetD8Async, cuda_address(device), value, row_bytes * rows,
                      static_cast<CUstream>(stream));
    } else {
      KERNELFARM_CUDA(cuMemsetD2D8Async, cuda_address(device), pitch, value, row_bytes, rows,
                      static_cast<CUstream>(stream));
    }
  }

  void synchronize(Stream stream) override {
    const CurrentDevice current(*this);
    KERNELFARM_CUDA(cuStreamSynchronize, static_cast<CUstream>(stream));
  }

  [[nodiscard]] std::uint64_t capture_id(Stream stream) const override {
    if (stream == nullptr) return 0;
    const CurrentDevice current(*this);
    return capture_place(stream).id;
  }

  void prune_capture(Stream stream) override {
    const CurrentDevice current(*this);
    prune_cuda_capture(stream);
  }

  std::unique_ptr<CodeObject> load(std::string_view image) override {
    const CurrentDevice current(*this);
    return std::make_unique<CudaCodeObject>(*this, context_.device, image);
  }

  std::unique_ptr<Recording> record(const TimedWork& work) override {
    const CurrentDevice current(*this);
    return std::make_unique<CudaRecording>(*this, work);
  }

  [[nodiscard]] DeviceConditions conditions() const override { return nvml_conditions(info_.id); }

  void encode_tensor_map(void* map, const TensorMapShape& shape) const override {
    const CurrentDevice current(*this);
    check_cuda(
        encode_cuda_tensor_map(driver_.cuTensorMapEncodeTiled, driver_.cuTensorMapEncodeIm2col, map, shape),
        shape.im2col ? "cuTensorMapEncodeIm2col" : "cuTensorMapEncodeTiled");
  }

 private:
  [[nodiscard]] std::intptr_t enter() const noexcept override {
    CUcontext previous = nullptr;
    driver_.cuCtxGetCurrent(&previous);
    if (previous != context_.handle.get()) driver_.cuCtxSetCurrent(context_.handle.get());
    return reinterpret_cast<std::intptr_t>(previous);
  }

  void leave(std::intptr_t previous) const noexcept override {
    auto* const context = reinterpret_cast<CUcontext>(previous);
    if (context != context_.handle.get()) driver_.cuCtxSetCurrent(context);
  }

  const CudaDriver& driver_ = cuda_driver();
  PrimaryContext context_;
  Owned<CUstream> stream_;
  DeviceInfo info_;
};

std::vector<std::string> list_cuda_gpus() {
  int count = 0;
  KERNELFARM_CUDA(cuDeviceGetCount, &count);
  std::vector<std::string> targets;
  for (int index = 0; index < count; ++index) {
    CUdevice device = 0;
    KERNELFARM_CUDA(cuDeviceGet, &device, index);
    const int major = cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    const int minor = cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    targets.push_back(nvidia_target_name(major, minor));
  }
  return targets;
}

int current_cuda_gpu() {
  CUdevice device = 0;
  return cuda_driver().cuCtxGetDevice(&device) == CUDA_SUCCESS ? device : 0;
}

}  // namespace

GpuRuntime cuda_runtime() {
  return {list_cuda_gpus, current_cuda_gpu, cuda_gpu_address,
          [](const Target& target, int index) -> std::unique_ptr<Device> {
            return std::make_unique<CudaDevice>(target, index);
          }};
}

}  // namespace kernelfarm
