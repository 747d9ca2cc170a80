#include "dispatch/time_model.hpp"

#include <algorithm>
#include <cmath>

namespace kernelfarm {
namespace {

// Measurements correct these, so they need be right only to a factor of a few.
constexpr double launch_work = 3e6;
constexpr double epilogue_depth = 128;
constexpr double load_work = 48;   ///< of one element
constexpr double ragged_rows = 3;  ///< how much more a load costs whose rows straddle cache lines

/// A cluster lies within one partition of the GPU, so larger ones leave some units over.
constexpr double share_for_large_clusters = 0.91;

/// Holds back a kernel that was timed only far from the shape. Kernels timed on the same shapes lose alike.
constexpr double distrust = 0.15;

}  // namespace

SizeLogs logs_of(const GemmSizes& sizes) {
  SizeLogs logs{};
  std::ranges::transform(sizes, logs.begin(),
                         [](std::int64_t size) { return std::log2(static_cast<double>(size)); });
  return logs;
}

double squared_distance(const SizeLogs& left, const SizeLogs& right) {
  double sum = 0;
  for (std::size_t axis = 0; axis < left.size(); ++axis)
    sum += (left[axis] - right[axis]) * (left[axis] - right[axis]);
  return sum;
}

double TimeModel::work(const GemmSizes& sizes) const {
  const GemmTraits& traits = *kernel_->traits;
  const auto steps = [&](std::size_t axis, int step) {
    return std::ceil(static_cast<double>(sizes.at(axis)) / step);
  };
  const int cluster = traits.cluster_m * traits.cluster_n * traits.cluster_k;
  const double resident =
      std::max(1.0, std::floor(compute_units_ * (cluster > 2 ? share_for_large_clusters : 1) / cluster));
  const double share = steps(0, traits.tile_m * traits.cluster_m) *
                       steps(1, traits.tile_n * traits.cluster_n) * kernel_->split_k / resident;
  const double waves = traits.reduction == Reduction::split_k ? std::ceil(share) : share;
  const double depth =
      std::ceil(steps(2, traits.tile_k) / traits.cluster_k / kernel_->split_k) * traits.tile_k;
  const auto loads = [&](int tile, int sharers, std::int64_t row) {
    return load_work * tile / sharers * (stride_aligned(row, traits.format, 128) ? 1 : ragged_rows);
  };
  const double area = 1.0 * traits.tile_m * traits.tile_n;
  // Loads and products overlap, but not perfectly.
  const double step =
      std::hypot(area, loads(traits.tile_m, traits.cluster_n, sizes[traits.a_k_contiguous ? 2 : 0]) +
                           loads(traits.tile_n, traits.cluster_m, sizes[traits.b_k_contiguous ? 2 : 1]));
  return launch_work + waves * (step * depth + area * epilogue_depth);
}

void TimeModel::add_measurement(const GemmSizes& sizes, double cost) {
  measurements_.push_back({logs_of(sizes), std::log(cost / work(sizes))});
}

double TimeModel::cost(const GemmSizes& sizes) const {
  const SizeLogs logs = logs_of(sizes);
  double excess = 0;
  double weights = 0;
  for (const Measurement& measurement : measurements_) {
    const double spread = 1 + squared_distance(logs, measurement.logs);
    const double weight = 1 / (spread * spread);
    excess += weight * measurement.excess;
    weights += weight;
  }
  return work(sizes) * std::exp(excess / weights) * std::pow(weights, -distrust);
}

}  // namespace kernelfarm
