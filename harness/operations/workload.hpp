#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/number_format.hpp"
#include "verifier/compare.hpp"

namespace kernelfarm {

struct TensorSpec {
  std::string name;
  NumberFormat format = NumberFormat::fp32;
  std::vector<std::int64_t> shape;  ///< logical, as in a .npy file
  bool column_major = false;        ///< for matrices
  std::int64_t stride = 0;          ///< elements between rows (columns) in memory; 0 is packed

  [[nodiscard]] std::int64_t elements() const;
  [[nodiscard]] verifier::TensorView view(void* data) const;
  [[nodiscard]] std::vector<std::int64_t> strides() const;

  /// From the first element to the end of the last.
  [[nodiscard]] std::size_t span_bytes() const;

  bool operator==(const TensorSpec&) const = default;
};

/// One problem of an operation, in one set of types and layouts.
struct Workload {
  std::string key;    ///< Run::key
  std::string group;  ///< Run::group
  std::vector<TensorSpec> inputs;
  std::vector<TensorSpec> outputs;
  double flops = 0;
  double bytes = 0;
  std::int64_t reduction = 0;  ///< the products that are summed for one output element
  /// Set by an operation that is not a sum of products. It then has no input with an exact answer.
  std::optional<verifier::Tolerance> tolerance;
};

/// Each tensor once, without the gaps of a stride.
double tensor_bytes(const Workload& workload);

}  // namespace kernelfarm
