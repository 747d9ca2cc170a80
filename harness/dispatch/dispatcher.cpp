#include "dispatch/dispatcher.hpp"

#include <fmt/core.h>

#include <utility>

namespace kernelfarm {

DeviceDispatcher::DeviceDispatcher(std::shared_ptr<Device> device, DispatchTable table)
    : device_(std::move(device)),
      registry_(std::move(table)),
      selector_(registry_, device_->info().compute_units),
      workspaces_(*device_) {
  for (const TableKernel& kernel : registry_.table().kernels) {
    Loaded& loaded = loaded_.emplace_back();
    if (!kernel.gemm) continue;
    loaded.code = device_->load(kernel.code);
    loaded.kernel = std::make_unique<GemmKernel>(*device_, *loaded.code, descriptor_of(kernel));
  }
}

const RegisteredKernel& DeviceDispatcher::require_kernel(const dispatch::GemmCall& call) const {
  const RegisteredKernel* kernel = selector_.select(call);
  if (kernel == nullptr) throw dispatch::UnsupportedCall(selector_.refusal(call));
  return *kernel;
}

GemmPlan DeviceDispatcher::plan(const dispatch::GemmCall& call) const {
  const RegisteredKernel& chosen = require_kernel(call);
  return loaded_[chosen.index].kernel->plan(shape_of(call, chosen.split_k));
}

const dispatch::KernelInfo* DeviceDispatcher::select(const dispatch::GemmCall& call) const {
  const RegisteredKernel* kernel = selector_.select(call);
  return kernel != nullptr ? &kernel->info : nullptr;
}

void DeviceDispatcher::gemm(const dispatch::GemmCall& call, Stream stream) {
  if (call.m == 0 || call.n == 0) return;
  const bool lacks_scales = call.block_scaled && (call.scale_a == nullptr || call.scale_b == nullptr);
  if (call.a == nullptr || call.b == nullptr || call.c == nullptr || lacks_scales) {
    throw dispatch::UnsupportedCall("a pointer of the call is null");
  }
  const GemmPlan launch = plan(call);
  const Workspaces::Lease lease = workspaces_.lease(launch, stream);
  loaded_[require_kernel(call).index].kernel->launch(launch, pointers_of(call), lease.workspace, stream);
}

const dispatch::KernelInfo* DeviceDispatcher::find(std::string_view group, const ProblemSizes& sizes) const {
  const RegisteredKernel* kernel = registry_.nearest(group, sizes);
  return kernel != nullptr ? &kernel->info : nullptr;
}

void DeviceDispatcher::upload(void* device, const void* host, std::size_t bytes) {
  device_->synchronize(nullptr);
  device_->upload(device, host, bytes);
}

void DeviceDispatcher::download(void* host, const void* device, std::size_t bytes) {
  device_->synchronize(nullptr);
  device_->download(host, device, bytes);
}

std::shared_ptr<Device> open_table_device(const DispatchTable& table, int ordinal) {
  try {
    return open_device(target_named(table.arch), ordinal);
  } catch (const NoDevice& error) {
    throw NoDevice(fmt::format("these kernels were built for {} and run on no other target: {}", table.arch,
                               error.what()));
  }
}

}  // namespace kernelfarm
