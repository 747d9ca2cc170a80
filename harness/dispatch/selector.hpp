#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "dispatch/gemm_call.hpp"
#include "dispatch/registry.hpp"

namespace kernelfarm {

/// A kernel within this factor of a winner may stand in for it on shapes nearby.
constexpr double close_choice = 1.3;

/// Picks the kernel for a GEMM: the winner of an exact match, else one of the nearest tuned shape that has a
/// kernel for the call, else the fallback. It takes no lock, allocates nothing and needs no GPU.
class Selector {
 public:
  /// `registry` must outlive it.
  Selector(const Registry& registry, int compute_units);

  /// Null when no kernel takes the call.
  [[nodiscard]] const RegisteredKernel* select(const dispatch::GemmCall& call) const;

  /// For a call that none takes, why not.
  [[nodiscard]] std::string refusal(const dispatch::GemmCall& call) const;

 private:
  struct Choice {
    const RegisteredKernel* kernel;
    double relative_time;  ///< to the winner's; 0 when nothing was timed
  };

  struct TunedShape {
    std::array<std::int64_t, 3> sizes;
    std::array<double, 3> logs;
    std::vector<Choice> choices;
  };

  struct Group {
    std::vector<TunedShape> shapes;
    std::vector<const RegisteredKernel*> kernels;  ///< the fallback first
  };

  static std::size_t group_index(const dispatch::GemmCall& call);
  [[nodiscard]] const RegisteredKernel* search(const dispatch::GemmCall& call) const;
  [[nodiscard]] const RegisteredKernel* choose(const TunedShape& shape, const dispatch::GemmCall& call) const;
  [[nodiscard]] double waves(const RegisteredKernel& kernel, std::int64_t m, std::int64_t n) const;

  std::array<Group, 2 * datatype_names.size() * layout_names.size()> groups_;
  int compute_units_;
  std::int64_t serial_;  ///< tells this selector's entries in a thread's cache from another's
};

}  // namespace kernelfarm
