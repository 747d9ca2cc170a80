// A library with Composable Kernel's per-kernel interface, on the host. M chooses how it goes wrong.
#include <kernelfarm/dispatcher.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "host_gemm/multiply.hpp"

int dispatcher_initialize() { return 0; }

const char* dispatcher_get_kernel_name() { return "gemm_fp16_rcr_foreign"; }

int dispatcher_run_gemm(const void* a, const void* b, void* c, int64_t m, int64_t n, int64_t k, float* ms) {
  std::printf("chatter with no end of line");
  if (m == 11) return -2;
  if (m == 12) std::abort();
  while (m == 13) ::pause();
  multiply(a, b, c, m == 14 ? m - 1 : m, n, k);
  if (m == 15) static_cast<char*>(c)[2 * m * n] = 0;
  *ms = 0.5F;
  return 0;
}
