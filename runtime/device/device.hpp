#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runtime/core/target.hpp"
#include "runtime/device/shapes.hpp"

namespace kernelfarm {

/// The runtime refused a call, or a kernel faulted. The message quotes the runtime.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// There is no GPU of the wanted target. A broken driver is a DeviceError instead.
class NoDevice : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfDeviceMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The emulator saw that a kernel can never end.
class Deadlock : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

struct DeviceInfo {
  const Target* target = nullptr;
  std::string name;
  std::string id;  ///< the PCI address, which every process sees alike
  std::string driver;
  int compute_units = 1;
  std::size_t l2_bytes = 0;
  std::size_t memory_bytes = 0;
  int index = 0;  ///< the runtime's own number for it
};

/// One argument of a kernel, by value.
struct KernelArgument {
  const void* data;
  std::size_t bytes;
  bool floating = false;  ///< a float or a double, which the emulator passes in other registers
};

/// The cycles that one workgroup's LDS instructions take.
struct BankCycles {
  struct Count {
    std::int64_t ideal = 0;
    std::int64_t conflicts = 0;  ///< on top of the ideal ones
  };
  Count reads;
  Count writes;
};

class Kernel {
 public:
  virtual ~Kernel() = default;

  /// How many groups of this shape the whole device runs at once. The grid is ignored.
  [[nodiscard]] virtual int resident_groups(const LaunchShape& shape) const = 0;

  /// Safe from any thread, and allocates nothing on a GPU.
  virtual void launch(const LaunchShape& shape, std::span<const KernelArgument> arguments,
                      Stream stream) const = 0;

  template <class Arguments>
  void launch_with(const LaunchShape& shape, const Arguments& arguments, Stream stream) const {
    const KernelArgument argument{&arguments, sizeof arguments};
    launch(shape, {&argument, 1}, stream);
  }
};

/// A loaded .hsaco or .cubin, or the shared object that stands for one under emulation.
class CodeObject {
 public:
  virtual ~CodeObject() = default;

  /// The result must not outlive this object.
  [[nodiscard]] virtual std::unique_ptr<Kernel> kernel(const std::string& name) const = 0;

  /// The address of a `__constant__` or `__device__` variable, for Device::copy.
  [[nodiscard]] virtual void* variable(const std::string& name) const = 0;
};

/// What to record. Both queue on Device::stream(), and may be called again at each replay.
struct TimedWork {
  std::function<void()> before;  ///< comes before each replay of `timed`, and is not timed
  std::function<void()> timed;
};

/// Launches, recorded so that they replay with no gaps between them.
class Recording {
 public:
  virtual ~Recording() = default;

  /// Replays them, waits, and gives the milliseconds between device events around them.
  virtual double time_ms() = 0;
};

/// What the driver says of a device's state. Where it says nothing, all is well.
struct DeviceConditions {
  bool throttled = false;   ///< by heat or a hardware slowdown; the power cap is the normal state under load
  int other_processes = 0;  ///< with a context on it, busy or not
};

/// HIP, CUDA and the emulator. Failures are thrown as DeviceError, at the latest by synchronize(). A device
/// and all that it makes work from any thread, and leave that thread's current GPU as it was.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;

  /// The stream that the harness works on.
  [[nodiscard]] virtual Stream stream() const = 0;

  /// Aligned to 256 bytes.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;

  /// These two come after all that is queued on stream(), and wait.
  virtual void upload(void* device, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* device, std::size_t bytes) = 0;

  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;

  /// Sets `rows` runs of `row_bytes` bytes that start `pitch` bytes apart.
  virtual void fill_rows(void* device, std::uint8_t value, std::size_t row_bytes, std::size_t rows,
                         std::size_t pitch, Stream stream) = 0;

  void fill(void* device, std::uint8_t value, std::size_t bytes, Stream stream) {
    fill_rows(device, value, bytes, 1, bytes, stream);
  }

  virtual void synchronize(Stream stream) = 0;

  /// Tells one capture of a graph from every other, and is 0 for a stream that is not capturing.
  [[nodiscard]] virtual std::uint64_t capture_id(Stream /*stream*/) const { return 0; }

  /// Lets what is captured next depend only on the graph's last nodes. Work that forks to other streams and
  /// joins them leaves its older dependencies behind too, so a run of it gets quadratically many edges.
  /// Only CUDA's device acts on it.
  virtual void prune_capture(Stream /*stream*/) {}

  [[nodiscard]] virtual std::unique_ptr<CodeObject> load(std::string_view image) = 0;

  /// All that `work` refers to must outlive the result. Devices that are never timed throw.
  [[nodiscard]] virtual std::unique_ptr<Recording> record(const TimedWork& work);

  [[nodiscard]] virtual DeviceConditions conditions() const { return {}; }

  /// Writes the 128-byte map. Devices with no TMA throw.
  virtual void encode_tensor_map(void* map, const TensorMapShape& shape) const;

  /// Says that `bytes` at `memory`, inside an allocation, are (or no longer are) out of a kernel's bounds.
  /// Only the emulator can act on it.
  virtual void set_forbidden(const void* memory, std::size_t bytes, bool forbidden);

  /// Of the first workgroup of the last launch. Only the emulator counts them.
  [[nodiscard]] virtual std::optional<BankCycles> bank_cycles() const { return std::nullopt; }

  /// Whether `memory` is the host's, and kernels could work on a copy of it. Only the emulator can tell.
  [[nodiscard]] virtual bool needs_copy_of(const void* /*memory*/) { return false; }

 private:
  friend class CurrentDevice;

  /// Makes it the calling thread's GPU, and returns what leave() needs to undo that.
  [[nodiscard]] virtual std::intptr_t enter() const noexcept { return 0; }
  virtual void leave(std::intptr_t /*previous*/) const noexcept {}
};

/// While it lives, the vendor's runtime takes the device for the calling thread's current one.
class CurrentDevice {
 public:
  explicit CurrentDevice(const Device& device) : device_(device), previous_(device.enter()) {}
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice() { device_.leave(previous_); }

 private:
  const Device& device_;
  std::intptr_t previous_;
};

/// Owns device memory.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(Device& device, std::size_t bytes)
      : memory_(bytes > 0 ? device.allocate(bytes) : nullptr, Release{&device}), bytes_(bytes) {}

  template <class Element = void>
  [[nodiscard]] Element* get() const {
    return static_cast<Element*>(memory_.get());
  }
  [[nodiscard]] std::size_t bytes() const { return memory_ ? bytes_ : 0; }

 private:
  struct Release {
    Device* device;
    void operator()(void* memory) const { device->release(memory); }
  };

  std::unique_ptr<void, Release> memory_{nullptr, Release{nullptr}};
  std::size_t bytes_ = 0;
};

/// Stands for the device that the calling thread already uses, or else the first.
constexpr int current_device = -1;

/// Opens the `ordinal`th visible GPU of this target. Throws NoDevice or DeviceError.
std::unique_ptr<Device> open_device(const Target& target, int ordinal = 0);

/// The same by the runtime's own number, as cudaSetDevice and hipSetDevice take it.
std::unique_ptr<Device> open_device_at(const Target& target, int index);

/// The runtime's own number for that GPU: it also counts those of other targets. Throws as open_device does.
int runtime_index(const Target& target, int ordinal);

/// The DeviceInfo::id of that GPU, without making a context on it. Throws as open_device does.
std::string device_address(const Target& target, int ordinal);

/// How many GPUs of this target are visible. Throws DeviceError when the driver is broken.
int count_devices(const Target& target);

}  // namespace kernelfarm
