#include "operations/gemm_reference.hpp"

#include "verifier/gemm_reference.hpp"

namespace kernelfarm {

void compute_gemm_reference(Verifier& verifier, const Workload& workload,
                            std::span<const verifier::TensorView> inputs, const verifier::Expectation& c) {
  const std::vector<std::int64_t>& extents = workload.outputs[0].shape;
  const std::int64_t k = workload.reduction;
  std::array<DeviceBuffer, 2> wide;
  std::array<std::int64_t, 2> widths{};
  for (std::size_t side = 0; side < 2; ++side) {
    constexpr int square = verifier::reference_square;
    widths[side] = (extents[side] + square - 1) / square * square;
    wide[side] = DeviceBuffer(verifier.device(), static_cast<std::size_t>(widths[side] * k) * sizeof(double));
    const bool k_contiguous = workload.inputs[side].column_major == (side == 1);
    const void* scales = inputs.size() > 2 ? inputs[2 + side].data : nullptr;
    verifier.run(verifier::WidenOperand{inputs[side], k_contiguous, scales, extents[side], widths[side], k,
                                        wide[side].get<double>()});
  }
  verifier.run(verifier::GemmReference{wide[0].get<double>(), wide[1].get<double>(), widths[0], widths[1],
                                       extents[0], extents[1], k, c});
  verifier.device().synchronize(verifier.device().stream());
}

}  // namespace kernelfarm
