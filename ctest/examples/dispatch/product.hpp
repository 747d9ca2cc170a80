#pragma once

#include <cstdint>
#include <cstdlib>
#include <random>
#include <vector>

#include "kernelfarm/dispatch.hpp"

/// The bits of an fp16 that holds a small integer.
inline std::uint16_t half_of(int value) {
  if (value == 0) return 0;
  int exponent = 0;
  while (std::abs(value) >> (exponent + 1) != 0) ++exponent;
  return (value < 0 ? 0x8000 : 0) | (exponent + 15) << 10 | ((std::abs(value) << 10 >> exponent) & 0x3FF);
}

/// An fp16 rcr product on the device. Its inputs are -1, 0 and 1, so the right answer is exact.
class Product {
 public:
  Product(kernelfarm::dispatch::Dispatcher& dispatcher, int m, int n, int k)
      : a(m * k), b(n * k), expected(m * n), dispatcher_(dispatcher) {
    std::mt19937 random(m + n + k);
    const auto fill = [&](std::vector<std::uint16_t>& halves) {
      std::vector<signed char> values(halves.size());
      for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<signed char>(static_cast<int>(random() % 3) - 1);
        halves[index] = half_of(values[index]);
      }
      return values;
    };
    const std::vector<signed char> rows = fill(a);
    const std::vector<signed char> columns = fill(b);
    for (int index = 0; index < m * n; ++index) {
      int sum = 0;
      for (int step = 0; step < k; ++step) sum += rows[index / n * k + step] * columns[index % n * k + step];
      expected[index] = half_of(sum);
    }
    call.m = m;
    call.n = n;
    call.k = k;
    call.a = to_device(a);
    call.b = to_device(b);
    call.c = to_device(expected);
    spoil_output();
  }
  Product(const Product&) = delete;
  Product& operator=(const Product&) = delete;
  ~Product() {
    for (void* memory : owned_) dispatcher_.release(memory);
  }

  /// Fills C with NaN.
  void spoil_output() {
    const std::vector<std::uint16_t> rubbish(expected.size(), 0x7FFF);
    dispatcher_.upload(call.c, rubbish.data(), 2 * rubbish.size());
  }

  [[nodiscard]] std::vector<std::uint16_t> output() const {
    std::vector<std::uint16_t> c(expected.size());
    dispatcher_.download(c.data(), call.c, 2 * c.size());
    return c;
  }

  std::vector<std::uint16_t> a;
  std::vector<std::uint16_t> b;
  std::vector<std::uint16_t> expected;
  kernelfarm::dispatch::GemmCall call;

 private:
  void* to_device(const std::vector<std::uint16_t>& halves) {
    void* memory = owned_.emplace_back(dispatcher_.allocate(2 * halves.size()));
    dispatcher_.upload(memory, halves.data(), 2 * halves.size());
    return memory;
  }

  kernelfarm::dispatch::Dispatcher& dispatcher_;
  std::vector<void*> owned_;
};
