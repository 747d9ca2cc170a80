// {{KERNEL_NAME}}
#include <kernelfarm/module.h>

#include "tuned.hpp"

namespace {

using kernelfarm::dispatch::GemmCall;

kernelfarm::dispatch::Dispatcher& dispatcher() {
  static const auto opened = kernelfarm::dispatch::open_tuned();
  return *opened;
}

}  // namespace

int kernelfarm_module_version() { return KERNELFARM_MODULE_VERSION; }

int kernelfarm_module_plan(const kernelfarm_problem* problem, kernelfarm_plan* plan) {
  const GemmCall call{.m = kernelfarm_size(problem, "m"),
                      .n = kernelfarm_size(problem, "n"),
                      .k = kernelfarm_size(problem, "k")};
  if (dispatcher().select(call) == nullptr)
    return kernelfarm_refuse(plan, KERNELFARM_ERROR, "no kernel takes it");
  plan->state = new GemmCall(call);
  return KERNELFARM_OK;
}

int kernelfarm_module_launch(kernelfarm_plan* plan, void* const* tensors, void* /*workspace*/, void* stream) {
  GemmCall call = *static_cast<GemmCall*>(plan->state);
  call.a = tensors[0];
  call.b = tensors[1];
  call.c = tensors[2];
  dispatcher().gemm(call, stream);
  return KERNELFARM_OK;
}

void kernelfarm_module_release(kernelfarm_plan* plan) { delete static_cast<GemmCall*>(plan->state); }
