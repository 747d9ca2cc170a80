#include "dispatch/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "dispatch/identifier.hpp"

namespace kernelfarm {

Descriptor descriptor_of(const TableKernel& kernel) {
  std::optional<Descriptor> descriptor = Descriptor::find_in(kernel.code);
  if (!descriptor) throw InputError(kernel.binary + ": the binary has no descriptor");
  return std::move(*descriptor);
}

Registry::Registry(DispatchTable table) : table_(std::move(table)) {
  if (table_.kernels.empty()) throw InputError("the dispatch table has no kernels");
  for (std::size_t index = 0; index < table_.kernels.size(); ++index) add(index, 1);
  for (const TunedProblem& problem : table_.problems) {
    for (const TableChoice& choice : problem.choices) add_choice(problem.group, choice);
  }
  for (const auto& [group, name] : table_.fallbacks) add_choice(group, {name});
}

void Registry::add(std::size_t index, int split_k) {
  const TableKernel& kernel = table_.kernels[index];
  const Target& target = target_named(table_.arch);
  RegisteredKernel registered{{kernel.name, {}, kernel.parameters, kernel.code}, index, split_k};
  std::string identifier = kernel.name;
  if (kernel.gemm) {
    const Descriptor descriptor = descriptor_of(kernel);
    registered.traits.emplace(descriptor, target);
    identifier = gemm_identifier(descriptor, split_k);
    // A user's own family may differ from ours only in parameters that the identifier has no place for.
    if (by_identifier_.contains(identifier)) identifier = kernel.name + ':' + identifier;
  }
  const auto place = by_identifier_.emplace(identifier, registered).first;
  place->second.info.identifier = place->first;
  if (!by_name_.emplace(std::pair(kernel.name, split_k), &place->second).second) {
    throw InputError(fmt::format("the dispatch table has the kernel {} twice", kernel.name));
  }
}

void Registry::add_choice(const std::string& group, const TableChoice& choice) {
  const auto whole = by_name_.find({choice.kernel, 1});
  if (whole == by_name_.end() || table_.kernels[whole->second->index].group != group) {
    throw InputError(
        fmt::format("the dispatch table chooses {} for \"{}\", but has no such kernel in that group",
                    choice.kernel, group));
  }
  if (!by_name_.contains({choice.kernel, choice.split_k})) add(whole->second->index, choice.split_k);
}

const RegisteredKernel* Registry::nearest(std::string_view group, const ProblemSizes& sizes) const {
  // The 1 gives sizes of 0, such as a padding, a logarithm.
  const auto log_size = [](std::int64_t size) {
    return std::log1p(std::max(0.0, static_cast<double>(size)));
  };
  const RegisteredKernel* winner = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (const TunedProblem& problem : table_.problems) {
    if (problem.group != group || problem.choices.empty()) continue;
    double distance = 0;
    for (const auto& [key, size] : sizes) {
      const auto tuned = problem.sizes.find(key);
      if (tuned == problem.sizes.end()) {
        throw dispatch::UnsupportedCall(
            fmt::format("the problems of \"{}\" have no size \"{}\"", group, key));
      }
      distance += std::pow(log_size(size) - log_size(tuned->second), 2);
    }
    if (distance >= least) continue;
    least = distance;
    winner = &named(problem.choices.front().kernel, problem.choices.front().split_k);
  }
  return winner;
}

}  // namespace kernelfarm
