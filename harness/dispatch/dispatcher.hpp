#pragma once

#include <memory>
#include <vector>

#include "dispatch/selector.hpp"
#include "dispatch/workspaces.hpp"

namespace kernelfarm {

/// Loads all of a table's GEMM kernels at once, so that no later call loads anything.
class DeviceDispatcher final : public dispatch::Dispatcher {
 public:
  DeviceDispatcher(std::shared_ptr<Device> device, DispatchTable table);

  [[nodiscard]] const Registry& registry() const { return registry_; }

  /// What gemm() would do. Throws dispatch::UnsupportedCall.
  [[nodiscard]] GemmPlan plan(const dispatch::GemmCall& call) const;

  [[nodiscard]] const dispatch::KernelInfo* select(const dispatch::GemmCall& call) const override;
  void gemm(const dispatch::GemmCall& call, Stream stream) override;
  [[nodiscard]] const dispatch::KernelInfo* find(std::string_view group,
                                                 const ProblemSizes& sizes) const override;
  void release_workspaces() override { workspaces_.release_all(); }

  [[nodiscard]] void* allocate(std::size_t bytes) override { return device_->allocate(bytes); }
  void release(void* memory) override { device_->release(memory); }
  void upload(void* device, const void* host, std::size_t bytes) override;
  void download(void* host, const void* device, std::size_t bytes) override;

 private:
  struct Loaded {
    std::unique_ptr<CodeObject> code;
    std::unique_ptr<GemmKernel> kernel;
  };

  [[nodiscard]] const RegisteredKernel& require_kernel(const dispatch::GemmCall& call) const;

  std::shared_ptr<Device> device_;
  Registry registry_;
  Selector selector_;
  std::vector<Loaded> loaded_;  ///< as DispatchTable::kernels
  Workspaces workspaces_;
};

/// As open_device, but its refusal says what the table was made for.
std::shared_ptr<Device> open_table_device(const DispatchTable& table, int ordinal);

}  // namespace kernelfarm
