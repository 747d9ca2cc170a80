#include "dispatch/selector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <limits>

#include "core/error.hpp"

namespace kernelfarm {
namespace {

bool takes_call(const RegisteredKernel& kernel, const dispatch::GemmCall& call) {
  return call_refusal(*kernel.traits, kernel.split_k, call) == nullptr;
}

/// No kernel asks for more than 256 bytes.
std::int64_t alignment_class(const void* pointer) {
  return __builtin_ctzll(reinterpret_cast<std::uintptr_t>(pointer) | 256U);
}

std::int64_t next_selector_serial() {
  static std::atomic<std::int64_t> serial;
  return ++serial;
}

}  // namespace

Selector::Selector(const Registry& registry, int compute_units)
    : compute_units_(compute_units), serial_(next_selector_serial()) {
  const DispatchTable& table = registry.table();
  std::map<std::string, Group*> by_name;
  for (const TableKernel& kernel : table.kernels) {
    if (!kernel.gemm) continue;
    const dispatch::GemmCall call = gemm_call_for(descriptor_of(kernel));
    if (group_of(call) != kernel.group) {
      throw InputError(fmt::format(R"({} is listed under "{}", but its binary is "{}")", kernel.name,
                                   kernel.group, group_of(call)));
    }
    Group& group = groups_[group_index(call)];
    by_name[kernel.group] = &group;
    const bool is_fallback =
        table.fallbacks.contains(kernel.group) && table.fallbacks.at(kernel.group) == kernel.name;
    group.kernels.insert(is_fallback ? group.kernels.begin() : group.kernels.end(),
                         &registry.named(kernel.name));
  }
  for (const TunedProblem& problem : table.problems) {
    if (by_name.contains(problem.group)) add_problem(registry, problem, *by_name[problem.group]);
  }
}

void Selector::add_problem(const Registry& registry, const TunedProblem& problem, Group& group) const {
  const auto size = [&](const char* key) {
    if (problem.sizes.contains(key) && problem.sizes.at(key) > 0) return problem.sizes.at(key);
    throw InputError(fmt::format("a tuned problem of \"{}\" has no size {}", problem.group, key));
  };
  TunedShape& shape = group.shapes.emplace_back(TunedShape{{size("m"), size("n"), size("k")}});
  std::vector<std::pair<std::size_t, double>> timings;
  double best_pace = 0;
  for (const TableChoice& choice : problem.choices) {
    const RegisteredKernel& kernel = registry.named(choice.kernel, choice.split_k);
    if (!kernel.traits) continue;
    shape.choices.push_back(&kernel);
    const double time_ms = choice.time_ms.value_or(0);
    if (time_ms <= 0) continue;
    auto model =
        std::ranges::find_if(group.models, [&](const auto& known) { return &known.kernel() == &kernel; });
    if (model == group.models.end()) model = group.models.emplace(model, kernel, compute_units_);
    timings.emplace_back(model - group.models.begin(), time_ms);
    best_pace = std::max(best_pace, model->work(shape.sizes) / time_ms);
  }
  for (const auto& [model, time_ms] : timings)
    group.models[model].add_measurement(shape.sizes, time_ms * best_pace);
}

std::size_t Selector::group_index(const dispatch::GemmCall& call) {
  const std::size_t types = static_cast<std::size_t>(call.datatype) * 2 + (call.block_scaled ? 1 : 0);
  return types * layout_names.size() + static_cast<std::size_t>(call.layout);
}

const RegisteredKernel* Selector::select(const dispatch::GemmCall& call) const {
  using Key = std::array<std::int64_t, 8>;
  struct Cached {
    Key key;
    const RegisteredKernel* kernel;
  };
  constexpr int set_bits = 7;
  constexpr std::size_t ways = 4;
  thread_local std::array<std::array<Cached, ways>, 1U << set_bits> cache{};

  const std::int64_t kind = static_cast<std::int64_t>(group_index(call)) << 24 |
                            static_cast<int>(call.strategy) << 16 | alignment_class(call.a) << 8 |
                            alignment_class(call.b) << 4 | alignment_class(call.c);
  const Key key{serial_, kind, call.m, call.n, call.k, call.stride_a, call.stride_b, call.stride_c};
  std::uint64_t hash = 0;
  for (const std::int64_t part : key) hash = (hash + static_cast<std::uint64_t>(part)) * 0x9E3779B97F4A7C15U;
  std::array<Cached, ways>& set = cache[hash >> (64 - set_bits)];
  for (const Cached& cached : set) {
    if (cached.key == key) return cached.kernel;
  }
  const RegisteredKernel* kernel = search(call);
  std::shift_right(set.begin(), set.end(), 1);
  set.front() = {key, kernel};
  return kernel;
}

const RegisteredKernel* Selector::search(const dispatch::GemmCall& call) const {
  if (std::min({call.m, call.n, call.k}) < 1) return nullptr;
  const Group& group = groups_.at(group_index(call));
  const GemmSizes sizes{call.m, call.n, call.k};
  const auto first_to_take = [&](const std::vector<const RegisteredKernel*>& kernels) {
    const auto found =
        std::ranges::find_if(kernels, [&](const auto* kernel) { return takes_call(*kernel, call); });
    return found != kernels.end() ? *found : nullptr;
  };
  const auto exact = std::ranges::find(group.shapes, sizes, &TunedShape::sizes);
  const RegisteredKernel* best = exact != group.shapes.end() ? first_to_take(exact->choices) : nullptr;
  if (best != nullptr) return best;

  double least = std::numeric_limits<double>::infinity();
  for (const TimeModel& model : group.models) {
    if (!takes_call(model.kernel(), call)) continue;
    if (const double cost = model.cost(sizes); cost < least) {
      least = cost;
      best = &model.kernel();
    }
  }
  if (best != nullptr) return best;

  // Emulated runs have no times.
  for (const TunedShape& shape : group.shapes) {
    const double distance = squared_distance(logs_of(sizes), logs_of(shape.sizes));
    if (const RegisteredKernel* kernel = distance < least ? first_to_take(shape.choices) : nullptr) {
      least = distance;
      best = kernel;
    }
  }
  return best != nullptr ? best : first_to_take(group.kernels);
}

std::string Selector::refusal(const dispatch::GemmCall& call) const {
  const Group& group = groups_.at(group_index(call));
  const std::string start =
      fmt::format("no kernel takes {} {}x{}x{} with strategy {}", group_of(call), call.m, call.n, call.k,
                  strategy_names.at(static_cast<std::size_t>(call.strategy)));
  if (group.kernels.empty()) return start + ": there is none of that type and layout";
  // One of the right strategy has the more useful reason.
  const auto same = std::ranges::find_if(group.kernels, [&](const RegisteredKernel* kernel) {
    return follows_strategy(kernel->traits->reduction, call.strategy);
  });
  if (same == group.kernels.end()) return start + ": there is none of that strategy";
  return fmt::format("{}: for {}, {}", start, (*same)->info.name, call_refusal(*(*same)->traits, 1, call));
}

}  // namespace kernelfarm
