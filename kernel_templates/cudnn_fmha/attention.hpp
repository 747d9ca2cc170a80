#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "../cudnn_conv/engine.hpp"
#include "../modules/entry_points.hpp"
#include "graph.hpp"

namespace kernelfarm::cudnn {

/// One problem of attention. cuDNN recognises its graph, operation by operation, and compiles one kernel for
/// it.
class Attention {
 public:
  Attention(const kernelfarm_problem& problem, cudnnDataType_t type, int width, std::string_view mask)
      : tensors_(problem.tensor_count),
        queries_(modules::as_int(kernelfarm_size(&problem, "seq_q"))),
        keys_(modules::as_int(kernelfarm_size(&problem, "seq_k"))) {
    if (kernelfarm_size(&problem, "hdim") != width) throw modules::Declined("hdim is not its head_dim");
    const bool from_bottom_right = mask == "causal_bottom_right";
    if (from_bottom_right && queries_ > keys_)
      throw modules::Declined("cuDNN takes no row that is wholly masked");
    if (!std::all_of(problem.tensors, problem.tensors + 4, has_aligned_rows))
      throw modules::Declined("cuDNN needs strides that are multiples of 16 bytes");
    const double scale = kernelfarm_real(&problem, "scale", 0);
    scale_ = static_cast<float>(scale != 0 ? scale : 1 / std::sqrt(width));
    try {
      // The last query sees every key, so a user would give a single one no mask.
      describe(problem, type, mask == "causal" || (from_bottom_right && queries_ > 1), from_bottom_right);
      for (Descriptor& configuration : proposals(graph_.finalize(handle_.get()), CUDNN_HEUR_MODE_A)) {
        engine_ = Engine::build(handle_.get(), std::move(configuration));
        if (engine_) return;
      }
    } catch (const Refusal& refusal) {
      throw modules::Declined(refusal.what());
    }
    throw modules::Declined("cuDNN has no engine for it");
  }

  [[nodiscard]] std::size_t workspace_bytes() const { return engine_->workspace_bytes(); }

  void launch(void* const* tensors, void* workspace, void* stream) const {
    std::vector<void*> pointers(tensors, tensors + tensors_);
    pointers.insert(pointers.end(), constants_.begin(), constants_.end());
    engine_->launch(pointers, workspace, static_cast<cudaStream_t>(stream));
  }

 private:
  using Tensor = Graph::Tensor;

  /// cuDNN does not refuse other strides: it writes outside its output.
  static bool has_aligned_rows(const kernelfarm_tensor& tensor) {
    for (int axis = 0; axis < 3; ++axis) {
      if (tensor.shape[axis] > 1 && tensor.strides[axis] % 8 != 0) return false;
    }
    return true;
  }

  Tensor constant(cudnnDataType_t type, void* value) {
    constants_.push_back(value);
    return graph_.constant(type);
  }

  void describe(const kernelfarm_problem& problem, cudnnDataType_t type, bool causal,
                bool from_bottom_right) {
    const auto stored = [&](int index, bool transposed) {
      const kernelfarm_tensor& tensor = problem.tensors[index];
      Graph::Sizes sizes(tensor.shape, tensor.shape + tensor.rank);
      Graph::Sizes strides(tensor.strides, tensor.strides + tensor.rank);
      sizes.resize(4, 1);
      strides.resize(4, 1);
      if (transposed) {
        std::swap(sizes[2], sizes[3]);
        std::swap(strides[2], strides[3]);
      }
      return graph_.stored(tensor.rank == 4 ? type : CUDNN_DATA_FLOAT, sizes, strides);
    };
    const Tensor q = stored(0, false);
    const Tensor k = stored(1, true);
    const Tensor v = stored(2, false);
    const Tensor o = stored(3, false);
    const Tensor lse =
        tensors_ > 4 ? stored(4, false) : graph_.intermediate({q.sizes[0], q.sizes[1], queries_, 1});

    Tensor scores = graph_.multiply(q, k, graph_.intermediate({q.sizes[0], q.sizes[1], queries_, keys_}));
    scores = graph_.pointwise(CUDNN_POINTWISE_MUL, {scores, constant(CUDNN_DATA_FLOAT, &scale_)});
    if (causal) scores = masked(scores, from_bottom_right);
    const Tensor maxima = graph_.reduce_rows(CUDNN_REDUCE_TENSOR_MAX, scores);
    const Tensor powers =
        graph_.pointwise(CUDNN_POINTWISE_EXP, {graph_.pointwise(CUDNN_POINTWISE_SUB, {scores, maxima})});
    const Tensor sums = graph_.reduce_rows(CUDNN_REDUCE_TENSOR_ADD, powers);
    graph_.pointwise(CUDNN_POINTWISE_ADD, {maxima, graph_.pointwise(CUDNN_POINTWISE_LOG, {sums})}, lse);
    graph_.multiply(
        graph_.pointwise(CUDNN_POINTWISE_DIV, {powers, sums}, graph_.intermediate(scores.sizes, type)), v, o);
  }

  Tensor masked(const Tensor& scores, bool from_bottom_right) {
    const auto integers = [&](cudnnPointwiseMode_t mode, const std::vector<Tensor>& inputs, int axis = 0) {
      return graph_.pointwise(mode, inputs, graph_.intermediate(scores.sizes, CUDNN_DATA_INT32),
                              CUDNN_DATA_INT32, axis);
    };
    Tensor last_keys = integers(CUDNN_POINTWISE_GEN_INDEX, {scores}, 2);
    const Tensor keys = integers(CUDNN_POINTWISE_GEN_INDEX, {scores}, 3);
    if (from_bottom_right) {
      last_keys = integers(CUDNN_POINTWISE_ADD, {last_keys, constant(CUDNN_DATA_INT32, &keys_)});
      last_keys = integers(CUDNN_POINTWISE_SUB, {last_keys, constant(CUDNN_DATA_INT32, &queries_)});
    }
    const Tensor visible =
        graph_.pointwise(CUDNN_POINTWISE_CMP_GE, {last_keys, keys},
                         graph_.intermediate(scores.sizes, CUDNN_DATA_BOOLEAN), CUDNN_DATA_BOOLEAN);
    return graph_.pointwise(CUDNN_POINTWISE_BINARY_SELECT,
                            {scores, constant(CUDNN_DATA_FLOAT, &hidden_), visible});
  }

  Owned<cudnnHandle_t, cudnnDestroy> handle_{cudnnCreate};
  Graph graph_;
  std::optional<Engine> engine_;
  int tensors_;
  std::vector<void*> constants_;  ///< to the four below, in the order of their ids
  int queries_;
  int keys_;
  float scale_ = 0;
  float hidden_ = -std::numeric_limits<float>::infinity();
};

}  // namespace kernelfarm::cudnn
