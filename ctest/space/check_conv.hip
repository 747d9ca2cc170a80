// Convolves with a generated header's kernel, and compares with the host. Exits 77 with no GPU.
#include "device_array.hpp"

int main() {
  constexpr int groups = 4;
  constexpr int width = 8;  // the channels of a group, in and out
  constexpr int channels = groups * width;
  constexpr int side = 20;
  std::puts(KERNEL_NAME);
  if (SelectedKernel::refusal({.shape = {.channels = 3, .groups = 2}}) == nullptr) return 1;
  if (!has_gpu()) return 77;

  const DeviceArray<InDataType> input(side * side * channels, -2, 2);
  const DeviceArray<WeiDataType> weights(channels * 9 * width, -2, 2);
  DeviceArray<OutDataType> output(side * side * channels, 7, 7);
  kernelfarm::ConvShape shape{.channels = channels, .filters = channels, .groups = groups};
  shape.axes[1] = shape.axes[2] = {.input = side, .filter = 3, .pad = 1};
  SelectedKernel::launch({input.get(), weights.get(), output.get(), shape});
  output.download();

  long long wrong = 0;
  for (int index = 0; index < side * side * channels; ++index) {
    const int filter = index % channels;
    double sum = 0;
    for (int product = 0; product < 9 * width; ++product) {
      const int row = index / channels / side + product / width / 3 - 1;
      const int column = index / channels % side + product / width % 3 - 1;
      if (row < 0 || row >= side || column < 0 || column >= side) continue;
      sum += input[(row * side + column) * channels + filter / width * width + product % width] *
             weights[filter * 9 * width + product];
    }
    wrong += output.holds(index, sum) ? 0 : 1;
  }
  return report(wrong);
}
