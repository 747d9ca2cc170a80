#include "runtime/device/cuda/nvml.hpp"

#include "runtime/device/shared_library.hpp"

namespace kernelfarm {

DeviceConditions nvml_conditions(const std::string& pci_address) {
  // Not every toolkit has nvml.h. All of these return 0 for success.
  static const SharedLibrary library("libnvidia-ml.so.1");
  auto* start = library.find<int()>("nvmlInit_v2");
  auto* find_device = library.find<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
  auto* throttle_reasons =
      library.find<int(void*, unsigned long long*)>("nvmlDeviceGetCurrentClocksThrottleReasons");
  auto* list_processes =
      library.find<int(void*, unsigned*, void*)>("nvmlDeviceGetComputeRunningProcesses_v3");
  static const bool started = start != nullptr && start() == 0;
  void* device = nullptr;
  if (!started || find_device == nullptr || find_device(pci_address.c_str(), &device) != 0) return {};

  // Hardware slowdown, the two thermal slowdowns and the power brake.
  constexpr unsigned long long slowdowns = 0x08 | 0x20 | 0x40 | 0x80;
  unsigned long long reasons = 0;
  if (throttle_reasons != nullptr) throttle_reasons(device, &reasons);

  // The count that comes with a refusal for lack of room may be generous, so give it room.
  constexpr unsigned most_processes = 256;
  std::array<std::array<unsigned long long, 4>, most_processes> entries{};
  unsigned processes = most_processes;
  const bool listed = list_processes != nullptr && list_processes(device, &processes, entries.data()) == 0;
  return {.throttled = (reasons & slowdowns) != 0,
          .other_processes = listed && processes > 0 ? static_cast<int>(processes) - 1 : 0};
}

}  // namespace kernelfarm
