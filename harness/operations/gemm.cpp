#include "operations/gemm.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "operations/gemm_kernel.hpp"
#include "operations/gemm_reference.hpp"

namespace kernelfarm {
namespace {

constexpr std::int64_t mx_block = 32;

class GemmLauncher final : public Launcher {
 public:
  GemmLauncher(Device& device, const CodeObject& code, const Descriptor& descriptor, const GemmShape& shape)
      : device_(device), kernel_(device, code, descriptor) {
    if (const char* refusal = kernel_.traits().refusal(shape)) throw Unsupported(refusal);
    plan_ = kernel_.plan(shape);
    scratch_ = DeviceBuffer(device, plan_.scratch_bytes);
    counters_ = DeviceBuffer(device, plan_.counter_bytes);
    if (counters_.bytes() > 0) device.fill(counters_.get(), 0, counters_.bytes(), device.stream());
  }

  void launch(std::span<void* const> tensors) override {
    const bool scaled = tensors.size() > 3;
    kernel_.launch(plan_,
                   {tensors[0], tensors[1], tensors.back(), scaled ? tensors[2] : nullptr,
                    scaled ? tensors[3] : nullptr},
                   {scratch_.get(), counters_.get()}, device_.stream());
  }

  void dirty_workspace() override {
    if (scratch_.bytes() > 0) device_.fill(scratch_.get(), 0xFF, scratch_.bytes(), device_.stream());
  }

  [[nodiscard]] Arithmetic arithmetic() const override {
    return {plan_.clears_output ? plan_.most_parts : 1};
  }

 private:
  Device& device_;
  GemmKernel kernel_;
  GemmPlan plan_;
  DeviceBuffer scratch_;
  DeviceBuffer counters_;
};

class Gemm final : public Operation {
 public:
  Gemm(const OperationInput& input, bool block_scaled) {
    const std::string datatype = plain_text(input.values.value("datatype", Json("fp16")));
    const std::string layout = plain_text(input.values.value("layout", Json("rcr")));
    if (layout.size() != 3 || layout.find_first_not_of("rc") != std::string::npos || layout[2] != 'r') {
      throw InputError(fmt::format("layout: \"{}\" is not one of rcr, rrr, ccr and crr", layout));
    }
    const NumberFormat format = format_named(datatype, input.target);
    const std::int64_t m = problem_integer(input.problem, "m", 1, 0);
    const std::int64_t n = problem_integer(input.problem, "n", 1, 0);
    const std::int64_t k = problem_integer(input.problem, "k", 1, 0);
    const auto split_k = static_cast<int>(problem_integer(input.problem, "split_k", 1, 1));
    workload_.key = fmt::format("m{}_n{}_k{}_splitk{}", m, n, k, split_k);
    workload_.group = fmt::format("{} {} {}", block_scaled ? "mx_gemm" : "gemm", datatype, layout);
    workload_.inputs = {matrix("a", format, m, k, layout[0], input.problem),
                        matrix("b", format, k, n, layout[1], input.problem)};
    workload_.outputs = {matrix("c", gemm_output_format(format), m, n, layout[2], input.problem)};
    shape_ = {
        m,      n, k, workload_.inputs[0].stride, workload_.inputs[1].stride, workload_.outputs[0].stride,
        split_k};
    if (block_scaled) {
      // Kernels refuse a k that is not whole blocks. Rounding up keeps the tensors valid until they do.
      const std::int64_t blocks = (k + mx_block - 1) / mx_block;
      workload_.inputs.push_back({"scale_a", NumberFormat::e8m0, {m, blocks}});
      workload_.inputs.push_back({"scale_b", NumberFormat::e8m0, {n, blocks}});
    }
    workload_.flops = 2.0 * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k);
    workload_.bytes = tensor_bytes(workload_);
    workload_.reduction = k;
    describe_problem(datatype, layout);
  }

  void reference(Verifier& verifier, std::span<const verifier::TensorView> inputs,
                 std::span<const verifier::Expectation> outputs) const override {
    require_whole_blocks();
    compute_gemm_reference(verifier, workload_, inputs, outputs[0]);
  }

  [[nodiscard]] std::unique_ptr<Launcher> launcher(Device& device, const CodeObject& code,
                                                   const Descriptor& descriptor) const override {
    require_whole_blocks();
    return std::make_unique<GemmLauncher>(device, code, descriptor, shape_);
  }

  [[nodiscard]] Json scalars() const override { return {{"m", "m"}, {"n", "n"}, {"k", "k"}}; }

 private:
  void require_whole_blocks() const {
    if (workload_.inputs.size() > 2 && shape_.k % mx_block != 0) throw Unsupported("32 does not divide k");
  }

  /// Also adds a stride that is not packed to the key: it makes another problem.
  TensorSpec matrix(const std::string& name, NumberFormat format, std::int64_t rows, std::int64_t columns,
                    char order, const Json& problem) {
    const std::int64_t packed = order == 'c' ? rows : columns;
    const std::int64_t stride = problem_integer(problem, "stride_" + name, 0, 0);
    if (stride != 0 && stride < packed) {
      throw InputError(fmt::format("problem: stride_{}: {} is less than the {} elements that it must span",
                                   name, stride, packed));
    }
    if (stride > packed) workload_.key += fmt::format("_stride{}{}", name, stride);
    return {name, format, {rows, columns}, order == 'c', std::max(stride, packed)};
  }

  void describe_problem(const std::string& datatype, const std::string& layout) {
    problem_["split_k"] = shape_.split_k;
    problem_["m"] = shape_.m;
    problem_["n"] = shape_.n;
    problem_["k"] = shape_.k;
    problem_["stride_a"] = shape_.stride_a;
    problem_["stride_b"] = shape_.stride_b;
    problem_["stride_c"] = shape_.stride_c;
    problem_["dtype_a"] = datatype;
    problem_["dtype_b"] = datatype;
    problem_["dtype_acc"] = "fp32";
    problem_["dtype_c"] = format_name(workload_.outputs[0].format);
    for (std::size_t side = 0; side < 3; ++side) {
      problem_[fmt::format("layout_{}", "abc"[side])] = layout[side] == 'r' ? "RowMajor" : "ColumnMajor";
    }
    problem_["structured_sparsity"] = false;
  }

  GemmShape shape_;
};

}  // namespace

std::unique_ptr<Operation> make_gemm(const OperationInput& input, bool block_scaled) {
  return std::make_unique<Gemm>(input, block_scaled);
}

}  // namespace kernelfarm
