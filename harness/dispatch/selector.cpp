#include "dispatch/selector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "core/error.hpp"

namespace kernelfarm {
namespace {

std::array<double, 3> logs_of(const std::array<std::int64_t, 3>& sizes) {
  std::array<double, 3> logs{};
  std::ranges::transform(sizes, logs.begin(),
                         [](std::int64_t size) { return std::log2(static_cast<double>(size)); });
  return logs;
}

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
    if (!by_name.contains(problem.group)) continue;
    const auto size = [&](const char* key) {
      if (problem.sizes.contains(key) && problem.sizes.at(key) > 0) return problem.sizes.at(key);
      throw InputError(fmt::format("a tuned problem of \"{}\" has no size {}", problem.group, key));
    };
    TunedShape shape{{size("m"), size("n"), size("k")}};
    shape.logs = logs_of(shape.sizes);
    for (const TableChoice& choice : problem.choices) {
      const RegisteredKernel& kernel = registry.named(choice.kernel, choice.split_k);
      const double best = problem.choices.front().time_ms.value_or(0);
      if (kernel.traits)
        shape.choices.push_back({&kernel, best > 0 ? choice.time_ms.value_or(best) / best : 0});
    }
    by_name[problem.group]->shapes.push_back(std::move(shape));
  }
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
  const std::array<double, 3> logs = logs_of({call.m, call.n, call.k});
  const RegisteredKernel* nearest = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (const TunedShape& shape : group.shapes) {
    double distance = 0;
    for (std::size_t axis = 0; axis < logs.size(); ++axis) {
      distance += (logs[axis] - shape.logs[axis]) * (logs[axis] - shape.logs[axis]);
    }
    if (const RegisteredKernel* kernel = distance < least ? choose(shape, call) : nullptr) {
      nearest = kernel;
      least = distance;
    }
  }
  if (nearest != nullptr) return nearest;
  const auto any =
      std::ranges::find_if(group.kernels, [&](const auto* kernel) { return takes_call(*kernel, call); });
  return any != group.kernels.end() ? *any : nullptr;
}

const RegisteredKernel* Selector::choose(const TunedShape& shape, const dispatch::GemmCall& call) const {
  const bool exact = shape.sizes == std::array{call.m, call.n, call.k};
  const RegisteredKernel* best = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [kernel, relative_time] : shape.choices) {
    // What was far behind here is a worse guess than the winner of another shape.
    const bool far_behind = relative_time > close_choice && call.strategy == dispatch::Strategy::any;
    if ((far_behind && !exact) || !takes_call(*kernel, call)) continue;
    if (exact || relative_time == 0) return kernel;
    // A few more tiles can cost one kernel a whole wave and another nothing.
    const double time =
        relative_time * waves(*kernel, call.m, call.n) / waves(*kernel, shape.sizes[0], shape.sizes[1]);
    if (time >= least) continue;
    least = time;
    best = kernel;
  }
  return best;
}

/// How many tiles the busiest compute unit works through.
double Selector::waves(const RegisteredKernel& kernel, std::int64_t m, std::int64_t n) const {
  const GemmTraits& traits = *kernel.traits;
  const auto tiles_over = [](std::int64_t extent, int tile, int cluster) {
    return cluster * std::ceil(static_cast<double>(extent) / (tile * cluster));
  };
  const double share = tiles_over(m, traits.tile_m, traits.cluster_m) *
                       tiles_over(n, traits.tile_n, traits.cluster_n) * traits.cluster_k * kernel.split_k /
                       compute_units_;
  return traits.reduction == Reduction::split_k ? std::ceil(share) : share;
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
