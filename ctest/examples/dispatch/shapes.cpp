// Multiplies matrices of shapes that were never tuned, through the C++ interface and the C one.

#include <array>
#include <iostream>

#include "kernelfarm/dispatcher.h"
#include "product.hpp"
#include "tuned.hpp"

int main() try {
  const auto dispatcher = kernelfarm::dispatch::open_tuned();
  bool all_right = true;
  for (const auto [m, n, k] : {std::array{128, 128, 128},
                               {192, 64, 320},
                               {64, 128, 2048},
                               {1, 1, 1},
                               {67, 35, 333},
                               {129, 257, 65}}) {
    const Product product(*dispatcher, m, n, k);
    dispatcher->gemm(product.call, nullptr);

    std::vector<std::uint16_t> c(product.expected.size());
    const int status = dispatcher_run_gemm(product.a.data(), product.b.data(), c.data(), m, n, k, nullptr);

    const bool right = product.output() == product.expected && status == 0 && c == product.expected;
    std::cout << m << 'x' << n << 'x' << k << (right ? " right: " : " WRONG: ")
              << dispatcher->select(product.call)->name << '\n';
    all_right = all_right && right;
  }
  dispatcher_cleanup();
  return all_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
