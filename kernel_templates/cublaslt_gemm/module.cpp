// {{KERNEL_NAME}}
#include "cublaslt_gemm/cublaslt_gemm.hpp"

using Gemm = kernelfarm::cublaslt::Gemm<{{HEURISTIC}} - 1>;
using kernelfarm::cublaslt::status_for;

constexpr auto activation = kernelfarm::cublaslt::Activation::{{_ACTIVATION}};
constexpr auto scaling = kernelfarm::cublaslt::Scaling::{{_SCALING}};

int kernelfarm_module_version() { return KERNELFARM_MODULE_VERSION; }

int kernelfarm_module_plan(const kernelfarm_problem* problem, kernelfarm_plan* plan) {
  if (kernelfarm::cublaslt::rounds_twice(*problem, activation))
    return kernelfarm_refuse(plan, KERNELFARM_UNSUPPORTED, "on unaligned matrices cuBLASLt rounds before its epilogue");
  plan->state = new Gemm;
  plan->workspace_bytes = kernelfarm::cublaslt::workspace_bytes;
  const int status = status_for(plan, static_cast<Gemm*>(plan->state)->plan(*problem, activation, scaling));
  if (status != KERNELFARM_OK) kernelfarm_module_release(plan);
  return status;
}

int kernelfarm_module_launch(kernelfarm_plan* plan, void* const* tensors, void* workspace, void* stream) {
  return status_for(plan, static_cast<Gemm*>(plan->state)->launch(tensors, workspace, stream));
}

void kernelfarm_module_release(kernelfarm_plan* plan) { delete static_cast<Gemm*>(plan->state); }
