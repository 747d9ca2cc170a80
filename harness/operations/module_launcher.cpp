#include "operations/module_launcher.hpp"

#include <fmt/core.h>

#include <deque>

#include "device/shared_library.hpp"
#include "kernelfarm/module.h"

namespace kernelfarm {
namespace {

/// Owns all that a kernelfarm_problem points to.
class ModuleProblem {
 public:
  explicit ModuleProblem(const Operation& operation) {
    for (const auto& [name, value] : operation.problem().items()) {
      if (!value.is_number_integer()) continue;
      size_names_.push_back(keep(name));
      sizes_.push_back(value.get<std::int64_t>());
    }
    for (const auto* specs : {&operation.workload().inputs, &operation.workload().outputs}) {
      for (const TensorSpec& spec : *specs) {
        tensors_.push_back({keep(spec.name), keep(std::string(format_name(spec.format))),
                            static_cast<int>(spec.shape.size()), lists_.emplace_back(spec.shape).data(),
                            lists_.emplace_back(spec.strides()).data()});
      }
    }
    view_ = {static_cast<int>(sizes_.size()), size_names_.data(), sizes_.data(),
             static_cast<int>(tensors_.size()), tensors_.data()};
  }

  [[nodiscard]] const kernelfarm_problem* get() const { return &view_; }

 private:
  const char* keep(const std::string& text) { return texts_.emplace_back(text).c_str(); }

  std::deque<std::string> texts_;
  std::deque<std::vector<std::int64_t>> lists_;
  std::vector<const char*> size_names_;
  std::vector<std::int64_t> sizes_;
  std::vector<kernelfarm_tensor> tensors_;
  kernelfarm_problem view_{};
};

class ModuleLauncher final : public Launcher {
 public:
  ModuleLauncher(Device& device, const Path& binary, const Operation& operation)
      : device_(device),
        library_(binary),
        problem_(operation),
        launch_(library_.require<decltype(kernelfarm_module_launch)>("kernelfarm_module_launch")) {
    const int version = library_.require<decltype(kernelfarm_module_version)>("kernelfarm_module_version")();
    if (version != KERNELFARM_MODULE_VERSION) {
      throw DeviceError(fmt::format("the module has interface version {}, and this harness knows {}", version,
                                    KERNELFARM_MODULE_VERSION));
    }
    check(
        library_.require<decltype(kernelfarm_module_plan)>("kernelfarm_module_plan")(problem_.get(), &plan_),
        "kernelfarm_module_plan");
    if (auto* release = library_.find<decltype(kernelfarm_module_release)>("kernelfarm_module_release")) {
      planned_.reset(&plan_, release);
    }
    workspace_ = DeviceBuffer(device, plan_.workspace_bytes);
  }

  void launch(std::span<void* const> tensors) override {
    check(launch_(&plan_, tensors.data(), workspace_.get(), device_.stream()), "kernelfarm_module_launch");
  }

  void dirty_workspace() override {
    if (workspace_.bytes() > 0) device_.fill(workspace_.get(), 0xFF, workspace_.bytes(), device_.stream());
  }

 private:
  void check(int status, const char* call) const {
    if (status == KERNELFARM_OK) return;
    const std::string message(plan_.message, ::strnlen(plan_.message, sizeof plan_.message));
    if (status == KERNELFARM_UNSUPPORTED)
      throw Unsupported(message.empty() ? "the module does not take it" : message);
    throw DeviceError(fmt::format("{} returned {}: {}", call, status, message));
  }

  Device& device_;
  SharedLibrary library_;
  ModuleProblem problem_;
  decltype(&kernelfarm_module_launch) launch_;
  DeviceBuffer workspace_;
  kernelfarm_plan plan_{};
  std::shared_ptr<kernelfarm_plan> planned_;
};

}  // namespace

std::unique_ptr<Launcher> make_module_launcher(Device& device, const Path& binary,
                                               const Operation& operation) {
  return std::make_unique<ModuleLauncher>(device, binary, operation);
}

}  // namespace kernelfarm
