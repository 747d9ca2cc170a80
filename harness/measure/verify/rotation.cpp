#include "measure/verify/rotation.hpp"

#include <algorithm>
#include <bit>

namespace kernelfarm {
namespace {

/// Inputs under a thousandth of the L2 then stay in it: their time is that of the launch anyway.
constexpr std::size_t most_rotating_copies = 2048;
/// Where even those would leave half the L2 empty, they would only lengthen every burst.
constexpr int copies_of_tiny_tensors = 64;
constexpr std::size_t most_recorded_launches = 4096;

/// Enough for the inputs to fill the L2 twice, unless outputs that dwarf them push them out sooner.
int cold_copies(const Workload& workload, const DeviceInfo& device) {
  const std::size_t inputs = Rotation::bytes_of(workload.inputs);
  const std::size_t outputs = Rotation::bytes_of(workload.outputs);
  if ((inputs + outputs) * most_rotating_copies < device.l2_bytes / 2) return copies_of_tiny_tensors;
  const std::size_t bytes = std::max(inputs, outputs / 8);
  return static_cast<int>(
      std::clamp<std::size_t>((2 * device.l2_bytes + bytes - 1) / bytes, 1, most_rotating_copies));
}

/// A GPU takes some 0.4 ms to write this much, so even a kernel that only stores gets a replay that long.
std::size_t shared_output_limit(const DeviceInfo& device) { return device.memory_bytes / 64; }

}  // namespace

Rotation::Rotation(Device& device, const Workload& workload, const RunOptions& options,
                   const std::vector<GuardedTensor>& inputs, const std::vector<GuardedTensor>& outputs,
                   SharedOutputMemory& shared)
    : device_(device), inputs_(inputs), outputs_(outputs) {
  if (options.cold_cache) turn_ = cold_copies(workload, device.info());
  // More copies than that would cost memory and make nothing colder.
  if (options.rotating_count > 0) turn_ = std::min(turn_, options.rotating_count);
  for (const GuardedTensor& input : inputs) {
    const std::size_t pitch = copy_pitch(input.spec());
    char* memory = input_copies_.emplace_back(device, (turn_ - 1) * pitch).get<char>();
    for (int copy = 1; copy < turn_; ++copy, memory += pitch)
      device.copy(memory, input.data(), input.spec().span_bytes(), device.stream());
  }
  allocate_outputs(workload, shared);
}

void Rotation::allocate_outputs(const Workload& workload, SharedOutputMemory& shared) {
  const std::size_t limit = shared_output_limit(device_.info());
  const std::size_t bytes_a_copy = bytes_of(workload.outputs);
  const auto room = static_cast<int>(std::min(limit / bytes_a_copy, most_recorded_launches + lead_in()));
  most_launches_ = turn_ * std::max(1, (room - lead_in()) / turn_);
  const auto copies = static_cast<std::size_t>(most_launches_ + lead_in() - 1);
  const std::size_t bytes = copies * bytes_a_copy;
  if (bytes > limit) {
    output_memory_ = std::make_shared<DeviceBuffer>(device_, bytes);
  } else {
    // Earlier problems keep the memory that they have, so it grows by doubling.
    if (!shared || shared->bytes() < bytes)
      shared = std::make_shared<DeviceBuffer>(device_, std::min(std::bit_ceil(bytes), limit));
    output_memory_ = shared;
  }
  char* memory = output_memory_->get<char>();
  for (const TensorSpec& output : workload.outputs) {
    output_copies_.push_back(memory);
    memory += copies * copy_pitch(output);
  }
}

std::vector<void*> Rotation::tensors(int input_copy, int output_copy) const {
  const auto address = [](const GuardedTensor& first, char* others, int copy) -> void* {
    return copy == 0 ? first.data() : others + (copy - 1) * copy_pitch(first.spec());
  };
  std::vector<void*> pointers;
  pointers.reserve(inputs_.size() + outputs_.size());
  for (std::size_t input = 0; input < inputs_.size(); ++input)
    pointers.push_back(address(inputs_[input], input_copies_[input].get<char>(), input_copy));
  for (std::size_t output = 0; output < outputs_.size(); ++output)
    pointers.push_back(address(outputs_[output], output_copies_[output], output_copy));
  return pointers;
}

void Rotation::reset_outputs(int copies) const {
  for (std::size_t index = 0; index < outputs_.size(); ++index) {
    const GuardedTensor& output = outputs_[index];
    output.reset_elements();
    if (copies == 1) continue;
    char* const others = output_copies_[index];
    const std::size_t pitch = copy_pitch(output.spec());
    const std::size_t bytes = (copies - 1) * pitch;
    if (output.start() == nullptr) {
      device_.fill(others, output.poison_byte(), bytes, device_.stream());
      continue;
    }
    // By doubling, since there may be thousands.
    device_.copy(others, output.start(), output.spec().span_bytes(), device_.stream());
    for (std::size_t done = pitch; done < bytes; done *= 2)
      device_.copy(others + done, others, std::min(done, bytes - done), device_.stream());
  }
}

verifier::TensorView Rotation::output_copies(std::size_t output) const {
  return view_of(outputs_[output].spec(), output_copies_[output]);
}

std::size_t Rotation::copy_pitch(const TensorSpec& tensor) {
  return (tensor.span_bytes() + 1023) / 1024 * 1024;
}

std::size_t Rotation::bytes_of(const std::vector<TensorSpec>& tensors) {
  std::size_t bytes = 0;
  for (const TensorSpec& tensor : tensors) bytes += copy_pitch(tensor);
  return bytes;
}

std::size_t Rotation::memory_needed(const Workload& workload, const DeviceInfo& device) {
  const int turn = cold_copies(workload, device);
  const std::size_t outputs = (turn + lead_in_for(turn) - 1) * bytes_of(workload.outputs);
  return (turn - 1) * bytes_of(workload.inputs) + (outputs > shared_output_limit(device) ? outputs : 0);
}

}  // namespace kernelfarm
