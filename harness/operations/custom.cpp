#include "operations/custom.hpp"

#include <fmt/core.h>

#include <limits>
#include <optional>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/letter_case.hpp"
#include "core/npy.hpp"
#include "operations/declared_launch.hpp"

namespace kernelfarm {
namespace {

class CustomOperation final : public Operation {
 public:
  explicit CustomOperation(const OperationInput& input) : reference_binary_(input.reference_binary) {
    problem_ = input.problem;
    Json values = input.values;
    values.update(problem_);
    const Declaration operation(input.declaration, values, input.origin + ": operation");
    operation.allow_only(
        {"name", "tensors", "scalars", "flops", "bytes", "reference", "tolerance", "launch"});

    const Declaration tensors = operation["tensors"];
    for (const std::string& name : tensors.keys()) add_tensor(name, tensors[name], input);
    if (workload_.outputs.empty()) tensors.refuse("no tensor has \"output\": true");
    if (operation.has("scalars")) scalars_ = operation["scalars"].json();

    workload_.group = operation.has("name") ? operation["name"].text() : input.family;
    for (const char* key : {"datatype", "layout"}) {
      if (input.values.contains(key)) workload_.group += " " + plain_text(input.values[key]);
    }
    workload_.key = problem_key(problem_);
    workload_.flops = operation.has("flops") ? amount(operation["flops"]) : 0;
    workload_.bytes = operation.has("bytes") ? amount(operation["bytes"]) : tensor_bytes(workload_);
    workload_.tolerance = tolerance(operation["tolerance"]);
    reference_ = std::make_unique<DeclaredLaunch>(
        operation["reference"], Declaration(scalars_, values, input.origin + ": operation.scalars"),
        workload_);
  }

  /// Tensors, scalars and the tolerance may all depend on an instance's parameters.
  [[nodiscard]] std::string identity() const override {
    std::string text = Operation::identity() + sha256(read_file(reference_binary_)) + reference_->identity();
    for (const auto* tensors : {&workload_.inputs, &workload_.outputs}) {
      for (const TensorSpec& tensor : *tensors)
        text += fmt::format("{}{}", format_name(tensor.format), shape_text(tensor.shape));
    }
    const verifier::Tolerance bound = workload_.tolerance.value_or(verifier::Tolerance{});
    return fmt::format("{} {} {}", text, bound.relative, bound.absolute);
  }

  [[nodiscard]] NumberFormat reference_format(const TensorSpec& output) const override {
    return output.format;
  }

  void reference(Verifier& verifier, std::span<const verifier::TensorView> inputs,
                 std::span<const verifier::Expectation> outputs) const override {
    std::vector<void*> tensors;
    for (const verifier::TensorView& input : inputs) tensors.push_back(input.data);
    for (const verifier::Expectation& output : outputs) tensors.push_back(output.values);
    Device& device = verifier.device();
    const std::unique_ptr<CodeObject> code = device.load(read_file(reference_binary_));
    reference_->launcher(device, *code)->launch(tensors);
    device.synchronize(device.stream());
  }

  [[nodiscard]] std::unique_ptr<Launcher> launcher(Device& /*device*/, const CodeObject& /*code*/,
                                                   const Descriptor& /*descriptor*/) const override {
    throw InputError("family.json: a kernel of a family's own operation needs \"launch\"");
  }

  [[nodiscard]] Json scalars() const override { return scalars_; }

 private:
  void add_tensor(const std::string& name, const Declaration& tensor, const OperationInput& input) {
    tensor.allow_only({"type", "shape", "output"});
    // A type is a format's name, or the name of the parameter that holds one.
    const std::string written = tensor["type"].text();
    const std::string type = plain_text(input.values.value(written, Json(written)));
    const std::optional<NumberFormat> format = find_format(lower_case(type), input.target);
    if (!format)
      tensor["type"].refuse(fmt::format("\"{}\" is not a data type (such as fp32, fp16, bf16, int32)", type));
    TensorSpec spec{name, *format};
    for (const Declaration& extent : tensor["shape"].list())
      spec.shape.push_back(extent.integer(1, std::numeric_limits<std::int64_t>::max()));
    if (spec.shape.empty()) spec.shape = {1};
    const bool output = tensor.has("output") && tensor["output"].truth();
    if (output && abi::bits_of(*format) < 8)
      tensor["type"].refuse("an output needs at least 8 bits an element");
    (output ? workload_.outputs : workload_.inputs).push_back(spec);
  }

  static double amount(const Declaration& number) {
    const double value = number.real();
    if (value < 0) number.refuse("must not be negative");
    return value;
  }

  static verifier::Tolerance tolerance(const Declaration& declared) {
    if (!declared.json().is_object()) return {.relative = amount(declared), .absolute = amount(declared)};
    declared.allow_only({"relative", "absolute"});
    return {.relative = declared.has("relative") ? amount(declared["relative"]) : 0,
            .absolute = declared.has("absolute") ? amount(declared["absolute"]) : 0};
  }

  Path reference_binary_;
  Json scalars_ = Json::object();
  std::unique_ptr<DeclaredLaunch> reference_;
};

}  // namespace

std::unique_ptr<Operation> make_custom_operation(const OperationInput& input) {
  return std::make_unique<CustomOperation>(input);
}

}  // namespace kernelfarm
