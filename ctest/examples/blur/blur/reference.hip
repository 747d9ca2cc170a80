// The plainest way to the same result, with one thread a pixel.
#include <kernelfarm/kernel.hpp>

extern "C" __global__ void kernelfarm_kernel(const float* image, float* blurred, int height, int width,
                                             float weight) {
  const int row = blockIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= width) return;
  const long long pixel = static_cast<long long>(row) * width + column;
  double sum = image[pixel];
  if (row > 0) sum += image[pixel - width];
  if (row + 1 < height) sum += image[pixel + width];
  if (column > 0) sum += image[pixel - 1];
  if (column + 1 < width) sum += image[pixel + 1];
  blurred[pixel] = static_cast<float>(weight * sum);
}
