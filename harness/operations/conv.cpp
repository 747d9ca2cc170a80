#include "operations/conv.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "launch/conv_plan.hpp"
#include "verifier/conv_reference.hpp"

namespace kernelfarm {
namespace {

struct ConvAxisKeys {
  const char* input;
  const char* filter;
  char letter;
};

constexpr std::array<ConvAxisKeys, abi::conv_axes> conv_axis_keys{
    {{"Di", "Z", 'd'}, {"Hi", "Y", 'h'}, {"Wi", "X", 'w'}}};

class ConvLauncher final : public Launcher {
 public:
  ConvLauncher(Device& device, const CodeObject& code, const Descriptor& descriptor, const ConvShape& shape)
      : device_(device),
        kernel_(code.kernel(descriptor.has("entry") ? descriptor.text("entry") : "kernelfarm_kernel")),
        traits_(descriptor),
        plan_(traits_, shape) {
    if (const char* refusal = plan_.refusal()) throw Unsupported(refusal);
    shape_.block[0] = traits_.limits.threads;
    shape_.dynamic_shared_bytes = plan_.dynamic_shared_bytes();
    shape_.overlaps_previous = traits_.overlaps_previous;
    plan_.limit_to(kernel_->resident_groups(shape_));
    shape_.grid[0] = plan_.groups();
  }

  void launch(std::span<void* const> tensors) override {
    if (!ConvPlan::aligned(tensors[0], tensors[1], tensors[2])) {
      throw Unsupported("a tensor is not aligned to 16 bytes");
    }
    kernel_->launch_with(shape_, plan_.arguments(tensors[0], tensors[1], tensors[2]), device_.stream());
  }

 private:
  Device& device_;
  std::unique_ptr<Kernel> kernel_;
  ConvTraits traits_;
  ConvPlan plan_;
  LaunchShape shape_;
};

class Conv final : public Operation {
 public:
  explicit Conv(const OperationInput& input) {
    read_shape(input.problem);
    const std::string datatype = plain_text(input.values.value("datatype", Json("fp16")));
    describe_tensors(format_named(datatype, input.target));
    workload_.group = "conv " + datatype;
    workload_.reduction = workload_.inputs[1].elements() / shape_.filters;
    workload_.flops =
        2 * static_cast<double>(workload_.outputs[0].elements()) * static_cast<double>(workload_.reduction);
    workload_.bytes = tensor_bytes(workload_);
    workload_.key =
        fmt::format("n{}_c{}_k{}_g{}_i{}_f{}_s{}_p{}_d{}", shape_.images, shape_.channels, shape_.filters,
                    shape_.groups, joined(&ConvExtent::input), joined(&ConvExtent::filter),
                    joined(&ConvExtent::stride), joined(&ConvExtent::pad), joined(&ConvExtent::dilation));
  }

  void reference(Verifier& verifier, std::span<const verifier::TensorView> inputs,
                 std::span<const verifier::Expectation> outputs) const override {
    const auto axis = [&](std::size_t index) {
      const ConvExtent& extent = shape_.axes[index];
      return verifier::ConvReference::Axis{extent.input,  extent.filter, extent.output(),
                                           extent.stride, extent.pad,    extent.dilation};
    };
    verifier.run(verifier::ConvReference{inputs[0], inputs[1], shape_.images, shape_.groups,
                                         shape_.channels / shape_.groups, shape_.filters / shape_.groups,
                                         axis(0), axis(1), axis(2), outputs[0]});
  }

  [[nodiscard]] std::unique_ptr<Launcher> launcher(Device& device, const CodeObject& code,
                                                   const Descriptor& descriptor) const override {
    return std::make_unique<ConvLauncher>(device, code, descriptor, shape_);
  }

  /// Every integer of the problem, in the order of problem().
  [[nodiscard]] Json scalars() const override {
    Json names = Json::object();
    for (const auto& entry : problem_.items()) {
      if (entry.value().is_number()) names[entry.key()] = entry.key();
    }
    return names;
  }

 private:
  void read_shape(const Json& problem) {
    const auto read = [&](const std::string& key, int least, int otherwise) {
      const auto value = static_cast<int>(problem_integer(problem, key, least, otherwise));
      problem_[key] = value;
      return value;
    };
    shape_.images = read("N", 1, 1);
    shape_.channels = read("C", 1, 0);
    shape_.filters = read("K", 1, 0);
    shape_.groups = read("G", 1, 1);
    if (shape_.channels % shape_.groups != 0 || shape_.filters % shape_.groups != 0) {
      throw InputError(
          fmt::format("problem: G: {} must divide both C ({}) and K ({}), which count all groups",
                      shape_.groups, shape_.channels, shape_.filters));
    }
    for (std::size_t index = 0; index < shape_.axes.size(); ++index) {
      const ConvAxisKeys& keys = conv_axis_keys[index];
      ConvExtent& axis = shape_.axes[index];
      axis = {read(keys.input, 1, 1), read(keys.filter, 1, 1),
              read(fmt::format("stride_{}", keys.letter), 1, 1),
              read(fmt::format("pad_{}", keys.letter), 0, 0),
              read(fmt::format("dilation_{}", keys.letter), 1, 1)};
      if (axis.output() < 1) {
        throw InputError(fmt::format(
            "problem: {0}: {1} taps with dilation_{2} {3} do not fit in {4} {5} with pad_{2} {6}",
            keys.filter, axis.filter, keys.letter, axis.dilation, keys.input, axis.input, axis.pad));
      }
    }
    const std::string direction = plain_text(problem.value("direction", Json("forward")));
    if (direction != "forward" && direction != "fwd") {
      throw InputError(fmt::format(R"(problem: direction: "{}" is not offered; use "forward")", direction));
    }
    problem_["direction"] = "forward";
  }

  /// The axes that the tensors have: a flat problem has no depth.
  [[nodiscard]] std::span<const ConvExtent> axes() const {
    const ConvExtent& depth = shape_.axes[0];
    return std::span(shape_.axes).subspan(depth.input == 1 && depth.pad == 0 ? 1 : 0);
  }

  void describe_tensors(NumberFormat format) {
    const std::int64_t channels = shape_.channels / shape_.groups;
    const std::int64_t filters = shape_.filters / shape_.groups;
    std::vector<std::int64_t> input{shape_.images};
    std::vector<std::int64_t> weights{shape_.groups, filters};
    std::vector<std::int64_t> output{shape_.images};
    for (const ConvExtent& axis : axes()) {
      input.push_back(axis.input);
      weights.push_back(axis.filter);
      output.push_back(axis.output());
    }
    input.insert(input.end(), {shape_.groups, channels});
    weights.push_back(channels);
    output.insert(output.end(), {shape_.groups, filters});
    workload_.inputs = {{"a", format, input}, {"b", format, weights}};
    workload_.outputs = {{"c", format, output}};
  }

  /// Such as "56x56".
  [[nodiscard]] std::string joined(int ConvExtent::* size) const {
    std::string text;
    for (const ConvExtent& axis : axes()) text += fmt::format("{}{}", text.empty() ? "" : "x", axis.*size);
    return text;
  }

  ConvShape shape_;
};

}  // namespace

std::unique_ptr<Operation> make_conv(const OperationInput& input) { return std::make_unique<Conv>(input); }

}  // namespace kernelfarm
