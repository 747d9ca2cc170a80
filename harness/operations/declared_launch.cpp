#include "operations/declared_launch.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/letter_case.hpp"

namespace kernelfarm {
namespace {

constexpr std::int64_t largest_int = std::numeric_limits<int>::max();

std::array<unsigned, 3> declared_extents(const Declaration& declaration) {
  const std::vector<Declaration> given = declaration.list();
  if (given.empty() || given.size() > 3) declaration.refuse("must have one, two or three extents");
  std::array<unsigned, 3> extents{1, 1, 1};
  for (std::size_t axis = 0; axis < given.size(); ++axis)
    extents[axis] = static_cast<unsigned>(given[axis].integer(1, largest_int));
  return extents;
}

class PlainLauncher final : public Launcher {
 public:
  PlainLauncher(DeclaredLaunch launch, std::unique_ptr<Kernel> kernel, Stream stream)
      : launch_(std::move(launch)), kernel_(std::move(kernel)), stream_(stream) {}

  void launch(std::span<void* const> tensors) override { launch_.launch(*kernel_, tensors, stream_); }

 private:
  DeclaredLaunch launch_;
  std::unique_ptr<Kernel> kernel_;
  Stream stream_;
};

}  // namespace

DeclaredLaunch::DeclaredLaunch(const Declaration& launch, const Declaration& scalars,
                               const Workload& workload) {
  launch.allow_only({"entry", "grid", "block", "shared_bytes", "arguments", "supports", "source"});
  if (launch.has("supports") && !launch["supports"].truth()) {
    refusal_ = "false for this problem: " + plain_text(launch["supports"].json());
    return;
  }
  if (launch.has("entry")) entry_ = launch["entry"].text();
  shape_.grid = declared_extents(launch["grid"]);
  shape_.block = declared_extents(launch["block"]);
  if (launch.has("shared_bytes"))
    shape_.dynamic_shared_bytes = static_cast<unsigned>(launch["shared_bytes"].integer(0, largest_int));

  std::vector<std::string> tensors;
  for (const auto* specs : {&workload.inputs, &workload.outputs}) {
    for (const TensorSpec& spec : *specs) tensors.push_back(spec.name);
  }
  if (!launch.has("arguments")) {
    for (std::size_t index = 0; index < tensors.size(); ++index)
      arguments_.push_back({.tensor = static_cast<int>(index)});
    for (const std::string& name : scalars.keys()) arguments_.push_back(scalar(scalars[name]));
    return;
  }
  for (const Declaration& argument : launch["arguments"].list()) {
    const std::string name = plain_text(argument.json());
    const auto tensor = std::ranges::find(tensors, name);
    if (tensor != tensors.end()) {
      arguments_.push_back({.tensor = static_cast<int>(tensor - tensors.begin())});
    } else {
      arguments_.push_back(scalar(scalars.has(name) ? scalars[name] : argument));
    }
  }
}

DeclaredLaunch::Argument DeclaredLaunch::scalar(const Declaration& declaration) {
  const bool typed = declaration.json().is_object();
  if (typed) declaration.allow_only({"type", "value"});
  const Declaration value = typed ? declaration["value"] : declaration;
  const char* usual = value.is_fraction() ? "fp32" : "int32";
  const std::string type = declaration.has("type") ? lower_case(declaration["type"].text()) : usual;
  if (type == "fp32")
    return {
        .bits = std::bit_cast<std::uint32_t>(static_cast<float>(value.real())), .bytes = 4, .floating = true};
  if (type == "fp64")
    return {.bits = std::bit_cast<std::uint64_t>(value.real()), .bytes = 8, .floating = true};
  if (type != "int32" && type != "int64") declaration["type"].refuse("must be int32, int64, fp32 or fp64");
  const std::int64_t most = type == "int32" ? largest_int : std::numeric_limits<std::int64_t>::max();
  return {.bits = static_cast<std::uint64_t>(value.integer(-most - 1, most)),
          .bytes = type == "int32" ? 4U : 8U};
}

std::unique_ptr<Launcher> DeclaredLaunch::launcher(Device& device, const CodeObject& code) const {
  if (!refusal_.empty()) throw Unsupported(refusal_);
  return std::make_unique<PlainLauncher>(*this, code.kernel(entry_), device.stream());
}

std::string DeclaredLaunch::identity() const {
  std::string text = entry_;
  for (const Argument& argument : arguments_)
    text += " " + std::to_string(argument.tensor) + ":" + std::to_string(argument.bits);
  return text;
}

void DeclaredLaunch::launch(const Kernel& kernel, std::span<void* const> tensors, Stream stream) const {
  std::vector<KernelArgument> values;
  values.reserve(arguments_.size());
  for (const Argument& argument : arguments_) {
    const void* data = argument.tensor < 0 ? static_cast<const void*>(&argument.bits)
                                           : static_cast<const void*>(&tensors[argument.tensor]);
    values.push_back({data, argument.bytes, argument.floating});
  }
  kernel.launch(shape_, values, stream);
}

}  // namespace kernelfarm
