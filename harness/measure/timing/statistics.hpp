#pragma once

#include <vector>

namespace kernelfarm {

/// Fewer cannot reach 95%.
constexpr int samples_for_an_interval = 6;

struct Interval {
  double low = 0;
  double high = 0;
};

/// A median with its 95% confidence interval.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
  int samples = 0;
};

/// The mean of the two middle values when their count is even. `values` must not be empty.
double median_of(std::vector<double> values);

/// The interval is a pair of order statistics, so it assumes no distribution: timings have long tails.
/// Too few samples give their whole range.
Estimate estimate_median(std::vector<double> samples);

}  // namespace kernelfarm
