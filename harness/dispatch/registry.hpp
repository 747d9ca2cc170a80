#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dispatch/table.hpp"
#include "kernelfarm/dispatch.hpp"
#include "operations/gemm_kernel.hpp"

namespace kernelfarm {

/// A kernel with one split of K.
struct RegisteredKernel {
  dispatch::KernelInfo info;
  std::size_t index = 0;  ///< in DispatchTable::kernels
  int split_k = 1;
  std::optional<GemmTraits> traits;  ///< absent when the dispatcher cannot launch it
};

/// A table's kernels, keyed by identifier. Needs no GPU.
class Registry {
 public:
  /// Throws InputError when the table contradicts itself or its binaries.
  explicit Registry(DispatchTable table);
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;

  [[nodiscard]] const DispatchTable& table() const { return table_; }
  [[nodiscard]] const std::map<std::string, RegisteredKernel>& kernels() const { return by_identifier_; }

  /// For a choice or a fallback of the table.
  [[nodiscard]] const RegisteredKernel& named(const std::string& name, int split_k = 1) const {
    return *by_name_.at({name, split_k});
  }

  /// The winner on the group's nearest tuned problem, or null.
  [[nodiscard]] const RegisteredKernel* nearest(std::string_view group, const ProblemSizes& sizes) const;

 private:
  void add(std::size_t index, int split_k);
  void add_choice(const std::string& group, const TableChoice& choice);

  DispatchTable table_;
  std::map<std::string, RegisteredKernel> by_identifier_;
  std::map<std::pair<std::string, int>, const RegisteredKernel*> by_name_;
};

/// Throws InputError for a binary that has none.
Descriptor descriptor_of(const TableKernel& kernel);

}  // namespace kernelfarm
