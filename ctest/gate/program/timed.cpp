// Says that it took COST milliseconds, times SLOWDOWN of the environment.
#include <cstdio>
#include <cstdlib>

int main() {
  const char* slowdown = std::getenv("SLOWDOWN");
  const double milliseconds = {{COST}} * (slowdown != nullptr ? std::atof(slowdown) : 1);
  std::printf("{\"perf_result\": {\"latency(ms)\": %g, \"tflops(TFlops)\": %g}}\n", milliseconds,
              1 / milliseconds);
}
