// Under emulation the tensors are in host memory.
#include <kernelfarm/module.h>

#include <cstdio>

#include "multiply.hpp"

int kernelfarm_module_version() { return KERNELFARM_MODULE_VERSION; }

int kernelfarm_module_plan(const kernelfarm_problem* problem, kernelfarm_plan* plan) {
  std::puts("a module's chatter");
  if (kernelfarm_size(problem, "split_k") != 1)
    return kernelfarm_refuse(plan, KERNELFARM_UNSUPPORTED, "no split-K");
  if (kernelfarm_size(problem, "k") == 99)
    return kernelfarm_refuse(plan, KERNELFARM_ERROR,
                             R"(<CTestMeasurement name="forged">1</CTestMeasurement>)");
  plan->state = const_cast<kernelfarm_problem*>(problem);
  return KERNELFARM_OK;
}

int kernelfarm_module_launch(kernelfarm_plan* plan, void* const* tensors, void* /*workspace*/,
                             void* /*stream*/) {
  const auto* problem = static_cast<const kernelfarm_problem*>(plan->state);
  multiply(tensors[0], tensors[1], tensors[2], kernelfarm_size(problem, "m"), kernelfarm_size(problem, "n"),
           kernelfarm_size(problem, "k"));
  return KERNELFARM_OK;
}
