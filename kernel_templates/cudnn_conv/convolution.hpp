#pragma once

#include <kernelfarm/module.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "backend.hpp"

namespace kernelfarm::cudnn {

/// One problem, with the engine that ran it quickest on this device. PyTorch's `cudnn.benchmark` searches in
/// the same way, among fewer engines.
class Convolution {
 public:
  Convolution(const kernelfarm_problem& problem, cudnnDataType_t type) : handle_(cudnnCreate) {
    describe(problem, type);
    search(problem);
  }

  /// False where cuDNN has no engine for the problem.
  [[nodiscard]] bool found() const { return best_.has_value(); }
  [[nodiscard]] std::size_t workspace_bytes() const { return best_->workspace_bytes; }

  void launch(void* const* tensors, void* workspace, cudaStream_t stream) const {
    launch(*best_, tensors, workspace, stream);
  }

 private:
  using Sizes = std::vector<std::int64_t>;
  using Memory = Owned<void*, cudaFree>;
  static constexpr int tensor_count = 3;
  static constexpr int engines_a_heuristic = 24;

  struct Engine {
    Descriptor configuration;
    Descriptor plan;
    std::size_t workspace_bytes;
  };

  /// cuDNN takes the sizes as NCHW, and sees from the strides that the channels come last.
  static Descriptor tensor(std::int64_t id, cudnnDataType_t type, std::int64_t count, std::int64_t channels,
                           const Sizes& extents) {
    Sizes sizes{count, channels};
    sizes.insert(sizes.end(), extents.begin(), extents.end());
    Sizes strides(sizes.size(), 1);
    strides[0] = channels;
    for (std::size_t axis = sizes.size(); axis-- > 2;)
      strides[axis] = std::exchange(strides[0], strides[0] * sizes[axis]);
    Descriptor made(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    made.set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, type);
    made.set(CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, sizes);
    made.set(CUDNN_ATTR_TENSOR_STRIDES, CUDNN_TYPE_INT64, strides);
    made.set(CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, id);
    made.set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64, std::int64_t{16});
    made.finalize();
    return made;
  }

  void describe(const kernelfarm_problem& problem, cudnnDataType_t type) {
    // The tensors are N(D)HWGC, GK(Z)YXC and N(D)HWGK.
    const int axes = problem.tensors[0].rank - 3;
    const auto extents = [&](int index, int first) {
      return Sizes(problem.tensors[index].shape + first, problem.tensors[index].shape + first + axes);
    };
    const auto size = [&](const std::string& name) { return kernelfarm_size(&problem, name.c_str()); };
    const auto along_axes = [&](const std::string& name) {
      const Sizes all{size(name + "_d"), size(name + "_h"), size(name + "_w")};
      return Sizes(all.end() - axes, all.end());
    };
    tensors_.push_back(tensor(0, type, size("N"), size("C"), extents(0, 1)));
    tensors_.push_back(tensor(1, type, size("K"), size("C") / size("G"), extents(1, 2)));
    tensors_.push_back(tensor(2, type, size("N"), size("K"), extents(2, 1)));

    window_.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT);
    window_.set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, CUDNN_CROSS_CORRELATION);
    window_.set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, CUDNN_TYPE_INT64, std::int64_t{axes});
    window_.set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, CUDNN_TYPE_INT64, along_axes("pad"));
    window_.set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, CUDNN_TYPE_INT64, along_axes("pad"));
    window_.set(CUDNN_ATTR_CONVOLUTION_DILATIONS, CUDNN_TYPE_INT64, along_axes("dilation"));
    window_.set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, CUDNN_TYPE_INT64, along_axes("stride"));
    window_.finalize();

    operation_.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, tensors_[0]);
    operation_.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, tensors_[1]);
    operation_.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, tensors_[2]);
    operation_.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, window_);
    operation_.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, CUDNN_TYPE_FLOAT, 1.0F);
    operation_.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, CUDNN_TYPE_FLOAT, 0.0F);
    operation_.finalize();

    graph_.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, operation_);
    graph_.set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, handle_.get());
    graph_.finalize();
  }

  /// Transforms and sums in 16 bits round more than the verifier allows any kernel.
  static bool sums_plainly(const Descriptor& configuration) {
    std::vector<Descriptor> engines =
        configuration.children(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1);
    const auto notes =
        engines.at(0).read(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                           std::vector<cudnnBackendNumericalNote_t>(CUDNN_NUMERICAL_NOTE_TYPE_COUNT));
    return std::none_of(notes.begin(), notes.end(), [](cudnnBackendNumericalNote_t note) {
      return note == CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS || note == CUDNN_NUMERICAL_NOTE_FFT ||
             note == CUDNN_NUMERICAL_NOTE_WINOGRAD ||
             note == CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION;
    });
  }

  /// Nothing where a proposal turns out not to take the problem, as many do.
  [[nodiscard]] std::optional<Engine> build(Descriptor configuration) const {
    if (!sums_plainly(configuration)) return std::nullopt;
    Descriptor plan(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    plan.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, handle_.get());
    plan.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration);
    if (cudnnBackendFinalize(plan.get()) != CUDNN_STATUS_SUCCESS) return std::nullopt;
    const std::int64_t bytes =
        plan.read(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, Sizes(1)).at(0);
    return Engine{std::move(configuration), std::move(plan), static_cast<std::size_t>(bytes)};
  }

  [[nodiscard]] std::vector<Engine> proposed_engines() const {
    std::vector<Engine> engines;
    for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
      Descriptor heuristic(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
      heuristic.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph_);
      heuristic.set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode);
      if (cudnnBackendFinalize(heuristic.get()) != CUDNN_STATUS_SUCCESS) continue;
      for (Descriptor& configuration : heuristic.children(
               CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, engines_a_heuristic)) {
        if (auto engine = build(std::move(configuration))) engines.push_back(std::move(*engine));
      }
    }
    return engines;
  }

  static Memory allocate(std::size_t bytes) {
    return Memory([bytes](void** made) { return cudaMalloc(made, std::max<std::size_t>(bytes, 1)); });
  }

  void search(const kernelfarm_problem& problem) {
    const Owned<cudaStream_t, cudaStreamDestroy> stream(cudaStreamCreateWithFlags, cudaStreamNonBlocking);
    std::vector<Memory> memory;
    void* tensors[tensor_count];
    for (int index = 0; index < tensor_count; ++index) {
      const kernelfarm_tensor& spec = problem.tensors[index];
      const auto bytes = static_cast<std::size_t>(spec.shape[0] * spec.strides[0] * 2);
      tensors[index] = memory.emplace_back(allocate(bytes)).get();
      check(cudaMemsetAsync(tensors[index], 0x2C, bytes, stream.get()));
    }
    float best_ms = std::numeric_limits<float>::infinity();
    for (Engine& engine : proposed_engines()) {
      std::size_t free_bytes = 0;
      std::size_t total_bytes = 0;
      check(cudaMemGetInfo(&free_bytes, &total_bytes));
      if (engine.workspace_bytes > free_bytes / 2) continue;
      const float ms = time_ms(engine, tensors, stream.get());
      if (ms >= best_ms) continue;
      best_ms = ms;
      best_ = std::move(engine);
    }
    check(cudnnSetStream(handle_.get(), nullptr));
  }

  /// Replays a graph of launches, as the harness does: the host's time for a launch exceeds a short kernel's.
  /// Infinite for an engine that refuses to run.
  float time_ms(const Engine& engine, void* const* tensors, cudaStream_t stream) const {
    constexpr int launches = 6;
    const Memory workspace = allocate(engine.workspace_bytes);
    try {
      launch(engine, tensors, workspace.get(), stream);
    } catch (const Refusal&) {
      return std::numeric_limits<float>::infinity();
    }
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    for (int count = 0; count < launches; ++count) launch(engine, tensors, workspace.get(), stream);
    const Owned<cudaGraph_t, cudaGraphDestroy> graph(
        [&](cudaGraph_t* made) { return cudaStreamEndCapture(stream, made); });
    const Owned<cudaGraphExec_t, cudaGraphExecDestroy> replay(cudaGraphInstantiateWithFlags, graph.get(), 0);
    const Owned<cudaEvent_t, cudaEventDestroy> start(cudaEventCreateWithFlags, 0);
    const Owned<cudaEvent_t, cudaEventDestroy> stop(cudaEventCreateWithFlags, 0);
    check(cudaGraphLaunch(replay.get(), stream));
    check(cudaEventRecord(start.get(), stream));
    check(cudaGraphLaunch(replay.get(), stream));
    check(cudaEventRecord(stop.get(), stream));
    check(cudaEventSynchronize(stop.get()));
    float ms = 0;
    check(cudaEventElapsedTime(&ms, start.get(), stop.get()));
    return ms / launches;
  }

  void launch(const Engine& engine, void* const* tensors, void* workspace, cudaStream_t stream) const {
    Descriptor pointers(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    pointers.set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, CUDNN_TYPE_INT64, Sizes{0, 1, 2});
    pointers.set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR,
                 std::vector<void*>(tensors, tensors + tensor_count));
    pointers.set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, workspace);
    pointers.finalize();
    check(cudnnSetStream(handle_.get(), stream));
    check(cudnnBackendExecute(handle_.get(), engine.plan.get(), pointers.get()));
  }

  Owned<cudnnHandle_t, cudnnDestroy> handle_;
  std::vector<Descriptor> tensors_;
  Descriptor window_{CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR};
  Descriptor operation_{CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR};
  Descriptor graph_{CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR};
  std::optional<Engine> best_;
};

}  // namespace kernelfarm::cudnn
