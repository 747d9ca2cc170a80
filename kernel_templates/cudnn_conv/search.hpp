#pragma once

#include <kernelfarm/module.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "engine.hpp"
#include "operands.hpp"

namespace kernelfarm::cudnn {

/// Times the engines that cuDNN proposes for one problem, in the order of its heuristics.
///
/// PyTorch's `cudnn.benchmark` times the first ten that can be built, and so does this. It goes on to more
/// while its budget lasts. Neither a build nor a launch can be interrupted, so the engines that are most
/// likely to be very slow are not begun: the fallback list is reached only where the heuristics give too few.
class Search {
 public:
  Search(cudnnHandle_t handle, const kernelfarm_problem& problem) : handle_(handle), operands_(problem) {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() { cudnnSetStream(handle_, nullptr); }

  /// Nothing where cuDNN has no engine for `graph`.
  std::optional<Engine> fastest_engine(const Descriptor& graph) {
    for (Descriptor& configuration : proposals(graph, CUDNN_HEUR_MODE_A)) consider(std::move(configuration));
    for (Descriptor& configuration : proposals(graph, CUDNN_HEUR_MODE_FALLBACK)) {
      if (candidates_.size() < usual_engines) consider(std::move(configuration));
    }
    return choose();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Captured = Owned<cudaGraph_t, cudaGraphDestroy>;

  struct Candidate {
    Engine engine;
    double seconds;
    std::string answer;
    int dissenters = 0;  ///< candidates with another answer
  };

  static constexpr std::size_t usual_engines = 10;
  /// From the first engine that runs: loading cuDNN's libraries comes before.
  static constexpr double budget_seconds = 3;
  /// After this, not even the first ten go on.
  static constexpr double limit_seconds = 12;
  static constexpr double never = std::numeric_limits<double>::infinity();

  static double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  /// Some engines round partial sums to 16 bits, and their notes do not say so. Those disagree with the rest,
  /// so the commonest answer comes before speed.
  std::optional<Engine> choose() {
    for (Candidate& candidate : candidates_) {
      for (const Candidate& other : candidates_)
        candidate.dissenters += other.answer != candidate.answer ? 1 : 0;
    }
    const auto best = std::min_element(
        candidates_.begin(), candidates_.end(), [](const Candidate& one, const Candidate& other) {
          return std::tie(one.dissenters, one.seconds) < std::tie(other.dissenters, other.seconds);
        });
    if (best == candidates_.end()) return std::nullopt;
    return std::move(best->engine);
  }

  [[nodiscard]] bool has_time_for(const Descriptor& configuration) const {
    if (candidates_.empty()) return true;
    const double spent = seconds_since(start_);
    if (spent < budget_seconds) return true;
    return spent < limit_seconds && candidates_.size() < usual_engines &&
           !compiles_at_run_time(configuration);
  }

  void consider(Descriptor configuration) {
    if (!has_time_for(configuration) || !sums_plainly(configuration)) return;
    std::optional<Engine> engine = Engine::build(handle_, std::move(configuration));
    if (!engine) return;
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes));
    if (engine->workspace_bytes() > free_bytes / 2) return;
    const double seconds = time_seconds(*engine);
    if (seconds == never) return;
    if (candidates_.empty()) start_ = Clock::now();
    best_seconds_ = std::min(best_seconds_, seconds);
    candidates_.push_back({std::move(*engine), seconds, operands_.answer()});
  }

  /// Of one launch. Infinite for an engine that refuses to run.
  ///
  /// Only short launches go into a graph. Some engines queue kernels for each group of a depthwise
  /// convolution, and capturing a few of their launches takes minutes.
  [[nodiscard]] double time_seconds(const Engine& engine) const {
    constexpr double short_seconds = 1e-3;
    constexpr double hopeless_seconds = 2;
    constexpr int most_launches = 6;
    const Memory workspace = allocate(engine.workspace_bytes());
    double seconds = never;
    for (int launches = 1; launches <= most_launches; ++launches) {
      const Clock::time_point start = Clock::now();
      try {
        engine.launch(operands_.tensors(0), workspace.get(), stream_.get());
      } catch (const Refusal&) {
        return never;
      }
      check(cudaStreamSynchronize(stream_.get()));
      seconds = std::min(seconds, seconds_since(start));
      if (seconds < short_seconds) return replayed_seconds(engine, workspace.get());
      // The first launch also loads the engine's kernels, and one more can meet a hiccup.
      if (seconds > hopeless_seconds && launches > 1) break;
      if (seconds > 2 * best_seconds_ && launches > 2) break;
    }
    return seconds;
  }

  /// A small memset after each launch stands for the harness's spacer, so that no engine is chosen for
  /// overlapping with itself.
  [[nodiscard]] Captured captured(const Engine& engine, void* workspace, std::size_t launches) const {
    cudaStream_t stream = stream_.get();
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    for (std::size_t launch = 0; launch < launches; ++launch) {
      engine.launch(operands_.tensors(launch), workspace, stream);
      check(cudaMemsetAsync(spacer_.get(), 0, 1, stream));
    }
    return Captured([&](cudaGraph_t* made) { return cudaStreamEndCapture(stream, made); });
  }

  /// Replays a graph, as the harness does: the host's time for a launch exceeds a short kernel's.
  [[nodiscard]] double replayed_seconds(const Engine& engine, void* workspace) const {
    constexpr std::size_t fewest_launches = 6;
    constexpr int replays = 3;
    cudaStream_t stream = stream_.get();
    const std::size_t copies = operands_.copies();
    const std::size_t launches = (fewest_launches + copies - 1) / copies * copies;
    const Captured graph = captured(engine, workspace, launches);
    const Owned<cudaGraphExec_t, cudaGraphExecDestroy> replay(cudaGraphInstantiateWithFlags, graph.get(), 0);
    const Owned<cudaEvent_t, cudaEventDestroy> start(cudaEventCreateWithFlags, 0);
    const Owned<cudaEvent_t, cudaEventDestroy> stop(cudaEventCreateWithFlags, 0);
    double least_ms = never;
    for (int count = 0; count < replays; ++count) {
      // The untimed replay keeps the GPU busy while the timed one is submitted.
      check(cudaGraphLaunch(replay.get(), stream));
      check(cudaEventRecord(start.get(), stream));
      check(cudaGraphLaunch(replay.get(), stream));
      check(cudaEventRecord(stop.get(), stream));
      check(cudaEventSynchronize(stop.get()));
      float ms = 0;
      check(cudaEventElapsedTime(&ms, start.get(), stop.get()));
      least_ms = std::min<double>(least_ms, ms);
    }
    return least_ms / 1000 / static_cast<double>(launches);
  }

  cudnnHandle_t handle_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_{cudaStreamCreateWithFlags, cudaStreamNonBlocking};
  Operands operands_;
  Memory spacer_ = allocate(1);

  Clock::time_point start_;
  std::vector<Candidate> candidates_;
  double best_seconds_ = never;
};

}  // namespace kernelfarm::cudnn
