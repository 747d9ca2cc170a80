#pragma once

#include <abi/number_format.hpp>

/// C = A B for packed fp16 matrices in the rcr layout.
inline void multiply(const void* a, const void* b, void* c, long long m, long long n, long long k) {
  using namespace kernelfarm::abi;
  for (long long element = 0; element < m * n; ++element) {
    double sum = 0;
    for (long long depth = 0; depth < k; ++depth) {
      sum += load_number(a, NumberFormat::fp16, element / n * k + depth) *
             load_number(b, NumberFormat::fp16, element % n * k + depth);
    }
    store_number(c, NumberFormat::fp16, element, sum);
  }
}
