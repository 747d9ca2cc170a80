// CUTLASS's multistage GEMM for Ampere and later, behind KernelFarm's module interface.
#include <cutlass/gemm/device/gemm.h>
#include <kernelfarm/module.h>

namespace {

using Element = cutlass::{{ELEMENT}};
using cutlass::gemm::GemmShape;
constexpr int vector_elements = 8;

using Gemm = cutlass::gemm::device::Gemm<
    Element, cutlass::layout::RowMajor, Element, cutlass::layout::ColumnMajor, Element, cutlass::layout::RowMajor,
    float, cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80, GemmShape<{{TILE_M}}, {{TILE_N}}, {{TILE_K}}>,
    GemmShape<64, 64, {{TILE_K}}>, GemmShape<16, 8, 16>,
    cutlass::epilogue::thread::LinearCombination<Element, vector_elements, float, float>,
    cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<8>, {{STAGES}}>;

}  // namespace

int kernelfarm_module_version() { return KERNELFARM_MODULE_VERSION; }

int kernelfarm_module_plan(const kernelfarm_problem* problem, kernelfarm_plan* plan) {
  const auto size = [=](const char* name) { return static_cast<int>(kernelfarm_size(problem, name)); };
  if (size("split_k") != 1) return kernelfarm_refuse(plan, KERNELFARM_UNSUPPORTED, "this kernel does not split K");
  for (const char* name : {"n", "k", "stride_a", "stride_b", "stride_c"}) {
    if (size(name) % vector_elements != 0) {
      return kernelfarm_refuse(plan, KERNELFARM_UNSUPPORTED, "n, k and the strides must be multiples of 8");
    }
  }
  plan->state = new Gemm::Arguments({size("m"), size("n"), size("k")}, {nullptr, size("stride_a")},
                                    {nullptr, size("stride_b")}, {nullptr, size("stride_c")},
                                    {nullptr, size("stride_c")}, {1, 0});
  return KERNELFARM_OK;
}

int kernelfarm_module_launch(kernelfarm_plan* plan, void* const* tensors, void* workspace, void* stream) {
  Gemm::Arguments arguments = *static_cast<const Gemm::Arguments*>(plan->state);
  arguments.ref_A.reset(static_cast<const Element*>(tensors[0]));
  arguments.ref_B.reset(static_cast<const Element*>(tensors[1]));
  arguments.ref_D.reset(static_cast<Element*>(tensors[2]));
  const cutlass::Status status = Gemm()(arguments, workspace, static_cast<cudaStream_t>(stream));
  if (status == cutlass::Status::kSuccess) return KERNELFARM_OK;
  return kernelfarm_refuse(plan, KERNELFARM_ERROR, cutlass::cutlassGetStatusString(status));
}

void kernelfarm_module_release(kernelfarm_plan* plan) { delete static_cast<Gemm::Arguments*>(plan->state); }
