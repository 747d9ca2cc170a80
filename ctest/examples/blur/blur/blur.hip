// A five-point stencil. Pixels outside the image count as zero.
#include <kernelfarm/kernel.hpp>

constexpr int tile_x = {{BLOCK_X}};
constexpr int tile_y = {{TILE_Y}};

extern "C" __global__ __launch_bounds__({{THREADS}}) void kernelfarm_kernel(const float* image, float* blurred,
                                                                          int height, int width, float weight) {
  __shared__ float tile[tile_y + 2][tile_x + 2];
  const int top = blockIdx.y * tile_y;
  const int left = blockIdx.x * tile_x;

  // The tile, with a border of one pixel.
  for (int y = threadIdx.y; y < tile_y + 2; y += {{BLOCK_Y}}) {
    for (int x = threadIdx.x; x < tile_x + 2; x += tile_x) {
      const long long row = top + y - 1;
      const int column = left + x - 1;
      const bool inside = row >= 0 && row < height && column >= 0 && column < width;
      tile[y][x] = inside ? image[row * width + column] : 0;
    }
  }
  __syncthreads();

  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < tile_y; y += {{BLOCK_Y}}) {
    const long long row = top + y;
    if (row >= height || left + x >= width) return;
    blurred[row * width + left + x] = weight * (tile[y + 1][x + 1] + tile[y][x + 1] + tile[y + 2][x + 1] +
                                                tile[y + 1][x] + tile[y + 1][x + 2]);
  }
}
