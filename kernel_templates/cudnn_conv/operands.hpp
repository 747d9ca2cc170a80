#pragma once

#include <kernelfarm/module.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "engine.hpp"

namespace kernelfarm::cudnn {

using Memory = Owned<void*, cudaFree>;

inline Memory allocate(std::size_t bytes) {
  return Memory([bytes](void** made) { return cudaMalloc(made, std::max<std::size_t>(bytes, 1)); });
}

/// The tensors that engines are tried on, in enough copies to fill the L2 twice: the harness will time the
/// chosen engine with a cold cache.
class Operands {
 public:
  explicit Operands(const kernelfarm_problem& problem) {
    constexpr std::size_t most_copies = 48;
    for (int index = 0; index < tensor_count; ++index) {
      const kernelfarm_tensor& tensor = problem.tensors[index];
      bytes_[index] = static_cast<std::size_t>(tensor.shape[0] * tensor.strides[0] * 2 + 1023) / 1024 * 1024;
    }
    int device = 0;
    int l2_bytes = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, device));
    const std::size_t cold_copies =
        1 + 2 * static_cast<std::size_t>(l2_bytes) / (bytes_[0] + bytes_[1] + bytes_[2]);
    copies_.resize(std::min(most_copies, cold_copies));
    // Primes, so that no sum meets the same pairs again and again.
    constexpr std::array<std::size_t, tensor_count> periods{65521, 65519, 65497};
    for (int index = 0; index < tensor_count; ++index) {
      const std::size_t total = copies_.size() * bytes_[index];
      auto* memory = static_cast<char*>(memory_.emplace_back(allocate(total)).get());
      fill(memory, total, periods[index]);
      for (std::size_t copy = 0; copy < copies_.size(); ++copy)
        copies_[copy][index] = memory + copy * bytes_[index];
    }
    check(cudaDeviceSynchronize());
  }

  [[nodiscard]] std::size_t copies() const { return copies_.size(); }
  [[nodiscard]] void* const* tensors(std::size_t launch) const { return copies_[launch % copies()].data(); }

  /// The start of the first copy's output. It is the same from all engines that sum in fp32.
  [[nodiscard]] std::string answer() const {
    constexpr std::size_t most_bytes = std::size_t{1} << 17;
    std::string start(std::min(most_bytes, bytes_.back()), '\0');
    check(cudaMemcpy(start.data(), copies_[0].back(), start.size(), cudaMemcpyDeviceToHost));
    return start;
  }

 private:
  /// As fp16 and as bf16, the values have so few bits that fp32 sums their products exactly, and 16 bits do
  /// not.
  static void fill(char* memory, std::size_t bytes, std::size_t period) {
    constexpr unsigned fixed_bits = 0x3C00;
    constexpr unsigned random_bits = 0x8060;
    std::mt19937 random(period);
    std::vector<std::uint16_t> values(std::min(period, bytes / 2));
    for (std::uint16_t& value : values) value = fixed_bits | (random() & random_bits);
    check(cudaMemcpy(memory, values.data(), 2 * values.size(), cudaMemcpyHostToDevice));
    for (std::size_t done = 2 * values.size(); done < bytes; done *= 2)
      check(cudaMemcpy(memory + done, memory, std::min(done, bytes - done), cudaMemcpyDeviceToDevice));
  }

  std::array<std::size_t, tensor_count> bytes_{};
  std::vector<Memory> memory_;
  std::vector<std::array<void*, tensor_count>> copies_;
};

}  // namespace kernelfarm::cudnn
