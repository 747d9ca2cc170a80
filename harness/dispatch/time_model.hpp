#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "dispatch/registry.hpp"

namespace kernelfarm {

/// M, N and K.
using GemmSizes = std::array<std::int64_t, 3>;

/// Shapes are near each other when the logarithms of their sizes are.
using SizeLogs = std::array<double, 3>;
SizeLogs logs_of(const GemmSizes& sizes);
double squared_distance(const SizeLogs& left, const SizeLogs& right);

/// Predicts how one kernel compares with the others on a shape that was not tuned. Counting tiles gives the
/// steps that no neighbour shows, such as a further wave, and the tuned shapes correct that count.
class TimeModel {
 public:
  TimeModel(const RegisteredKernel& kernel, int compute_units)
      : kernel_(&kernel), compute_units_(compute_units) {}

  [[nodiscard]] const RegisteredKernel& kernel() const { return *kernel_; }

  /// The multiply-adds of the busiest compute unit, padding included, and as many as its loads and
  /// the launch are worth.
  [[nodiscard]] double work(const GemmSizes& sizes) const;

  /// `cost` is the kernel's time, in units of work at the best pace of any kernel on that shape.
  void add_measurement(const GemmSizes& sizes, double cost);

  /// In the same units. There must be a measurement.
  [[nodiscard]] double cost(const GemmSizes& sizes) const;

 private:
  struct Measurement {
    SizeLogs logs;
    double excess;  ///< the logarithm of cost over work
  };

  const RegisteredKernel* kernel_;
  int compute_units_;
  std::vector<Measurement> measurements_;
};

}  // namespace kernelfarm
