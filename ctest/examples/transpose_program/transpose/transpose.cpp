// A blocked transpose on the CPU. As a `program`, it checks and times itself.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

template <int Rows, int Columns, int Vector>
void transpose(const std::vector<int>& from, std::vector<int>& to, int size) {
  static_assert(Columns % Vector == 0, "a block must be a whole number of vectors wide");
  constexpr int height = Rows * Vector;
  for (int top = 0; top < size; top += height) {
    for (int left = 0; left < size; left += Columns) {
      for (int column = left; column < left + Columns && column < size; ++column) {
        for (int row = top; row < top + height && row < size; ++row) {
          to[column * size + row] = from[row * size + column];
        }
      }
    }
  }
}

int main(int count, char** arguments) {
  int size = 1024;
  for (int index = 1; index < count; ++index) {
    if (std::strncmp(arguments[index], "-size=", 6) == 0) size = std::atoi(arguments[index] + 6);
  }
  std::vector<int> from(size * size);
  std::vector<int> to(from.size(), -1);
  for (int element = 0; element < size * size; ++element) from[element] = element;

  constexpr int repeats = 10;
  const auto start = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat) transpose<{{CLUSTER}}>(from, to, size);
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

  for (int element = 0; element < size * size; ++element) {
    if (to[element] == element % size * size + element / size) continue;
    std::fprintf(stderr, "element %d is wrong\n", element);
    return 1;
  }
  const double milliseconds = elapsed.count() / repeats;
  std::printf("transpose<{{CLUSTER}}> is right\n");
  std::printf("{\"perf_result\": {\"latency(ms)\": %g, \"bandwidth(GB/s)\": %g}}\n", milliseconds,
              2e-6 * sizeof(int) * size * size / milliseconds);
}
