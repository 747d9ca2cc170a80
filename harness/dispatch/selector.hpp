#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "dispatch/gemm_call.hpp"
#include "dispatch/registry.hpp"
#include "dispatch/time_model.hpp"

namespace kernelfarm {

/// Picks the kernel for a GEMM: the winner of an exact match, else the one whose times on the nearest tuned
/// shapes promise the most, else the fallback. It takes no lock, allocates nothing and needs no GPU.
class Selector {
 public:
  /// `registry` must outlive it.
  Selector(const Registry& registry, int compute_units);

  /// Null when no kernel takes the call.
  [[nodiscard]] const RegisteredKernel* select(const dispatch::GemmCall& call) const;

  /// For a call that none takes, why not.
  [[nodiscard]] std::string refusal(const dispatch::GemmCall& call) const;

 private:
  struct TunedShape {
    GemmSizes sizes;
    std::vector<const RegisteredKernel*> choices;  ///< the fastest first
  };

  struct Group {
    std::vector<TunedShape> shapes;
    std::vector<TimeModel> models;
    std::vector<const RegisteredKernel*> kernels;  ///< the fallback first
  };

  static std::size_t group_index(const dispatch::GemmCall& call);
  [[nodiscard]] const RegisteredKernel* search(const dispatch::GemmCall& call) const;
  void add_problem(const Registry& registry, const TunedProblem& problem, Group& group) const;

  std::array<Group, 2 * datatype_names.size() * layout_names.size()> groups_;
  int compute_units_;
  std::int64_t serial_;  ///< tells this selector's entries in a thread's cache from another's
};

}  // namespace kernelfarm
