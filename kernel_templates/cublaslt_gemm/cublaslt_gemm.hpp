#pragma once

#include <cublasLt.h>
#include <kernelfarm/module.h>

#include <initializer_list>

// cuBLASLt is column-major, so it computes the transpose: C^T = B^T A^T. Its A is our B.
namespace kernelfarm::cublaslt {

constexpr size_t workspace_bytes = size_t{32} << 20;

enum class Activation : unsigned char { none, relu, gelu };
enum class Scaling : unsigned char { none, tensor, rowcol, block };

inline cudaDataType_t type_of(const kernelfarm_tensor& tensor) {
  if (strcmp(tensor.format, "fp32") == 0) return CUDA_R_32F;
  if (strcmp(tensor.format, "fp16") == 0) return CUDA_R_16F;
  return strcmp(tensor.format, "bf16") == 0 ? CUDA_R_16BF : CUDA_R_8F_E4M3;
}

/// A single row or column has two strides of 1, and is then the same matrix either way. A batch has
/// one more axis, before those of its matrices.
inline bool is_row_major(const kernelfarm_tensor& tensor) {
  const int last = tensor.rank - 1;
  return tensor.strides[last] == 1 && tensor.strides[last - 1] >= tensor.shape[last];
}

/// -1 where the problem has no such tensor.
inline int position_of(const kernelfarm_problem& problem, const char* name) {
  int index = problem.tensor_count - 1;
  while (index >= 0 && strcmp(problem.tensors[index].name, name) != 0) --index;
  return index;
}

/// The library's kernels for unaligned matrices round to the output's type, and leave the bias and the
/// activation to a second kernel. That is more error than the verifier allows any kernel.
inline bool rounds_twice(const kernelfarm_problem& problem, Activation activation) {
  const bool has_epilogue = position_of(problem, "bias") >= 0 || activation == Activation::gelu;
  if (!has_epilogue || type_of(problem.tensors[problem.tensor_count - 1]) == CUDA_R_32F) return false;
  const int residual = position_of(problem, "residual");
  // Its kernels for a single row do add the bias themselves.
  if (problem.tensors[0].shape[0] == 1 && activation != Activation::gelu && residual < 0) return false;
  constexpr int alignment = 8;
  for (const int index : {0, 1, residual, problem.tensor_count - 1}) {
    if (index < 0) continue;
    const kernelfarm_tensor& matrix = problem.tensors[index];
    const int inner = is_row_major(matrix) ? 1 : 0;
    if (matrix.shape[inner] % alignment != 0 || matrix.strides[1 - inner] % alignment != 0) return true;
  }
  return false;
}

/// Runs the algorithm that the library ranks at `Heuristic`, from 0.
template <int Heuristic>
class Gemm {
 public:
  Gemm() = default;
  Gemm(const Gemm&) = delete;
  Gemm& operator=(const Gemm&) = delete;

  ~Gemm() {
    cublasLtMatmulPreferenceDestroy(preference_);
    for (cublasLtMatrixLayout_t layout : layouts_) cublasLtMatrixLayoutDestroy(layout);
    for (const Scales& scales : scales_) {
      cublasLtMatrixTransformDescDestroy(scales.transform);
      cublasLtMatrixLayoutDestroy(scales.given);
      cublasLtMatrixLayoutDestroy(scales.wanted);
    }
    cublasLtMatmulDescDestroy(operation_);
    cublasLtDestroy(handle_);
  }

  cublasStatus_t plan(const kernelfarm_problem& problem, Activation activation, Scaling scaling) {
    note(cublasLtCreate(&handle_));
    note(cublasLtMatmulDescCreate(&operation_, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    note(cublasLtMatmulPreferenceCreate(&preference_));
    const kernelfarm_tensor* const tensors = problem.tensors;
    output_ = problem.tensor_count - 1;
    bias_ = position_of(problem, "bias");
    const int residual = position_of(problem, "residual");
    addend_ = residual >= 0 ? residual : output_;
    alpha_ = static_cast<float>(kernelfarm_real(&problem, "alpha", 1));
    beta_ = residual >= 0 ? static_cast<float>(kernelfarm_real(&problem, "beta", 1)) : 0;

    const int matrices[] = {0, 1, addend_, output_};
    for (int index = 0; index < 4; ++index) describe(layouts_[index], tensors[matrices[index]]);
    set(CUBLASLT_MATMUL_DESC_TRANSB, is_row_major(tensors[0]) ? CUBLAS_OP_N : CUBLAS_OP_T);
    set(CUBLASLT_MATMUL_DESC_TRANSA, is_row_major(tensors[1]) ? CUBLAS_OP_N : CUBLAS_OP_T);
    int epilogue = bias_ >= 0 ? CUBLASLT_EPILOGUE_BIAS : 0;
    if (activation == Activation::relu) epilogue |= CUBLASLT_EPILOGUE_RELU;
    if (activation == Activation::gelu) epilogue |= CUBLASLT_EPILOGUE_GELU;
    if (epilogue != 0) set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    if (scaling != Scaling::none) plan_scales(problem, scaling);
    // The heuristic looks at whether these pointers are set, and at their alignment.
    alignas(256) static constexpr char somewhere = 0;
    const void* const stand_ins[] = {&somewhere, &somewhere};
    point_at(&somewhere, stand_ins);

    note(cublasLtMatmulPreferenceSetAttribute(preference_, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                              &library_bytes_, sizeof library_bytes_));
    // The other schemes of split-K round their partial sums to 16 bits.
    const uint32_t in_fp32 = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    note(cublasLtMatmulPreferenceSetAttribute(preference_, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                                              &in_fp32, sizeof in_fp32));
    if (status_ != CUBLAS_STATUS_SUCCESS) return status_;
    int found = 0;
    note(cublasLtMatmulAlgoGetHeuristic(handle_, operation_, layouts_[1], layouts_[0], layouts_[2],
                                        layouts_[3], preference_, Heuristic + 1, heuristics_, &found));
    return status_ == CUBLAS_STATUS_SUCCESS && found <= Heuristic ? CUBLAS_STATUS_NOT_SUPPORTED : status_;
  }

  cublasStatus_t launch(void* const* tensors, void* workspace, void* given_stream) {
    const auto stream = static_cast<cudaStream_t>(given_stream);
    status_ = CUBLAS_STATUS_SUCCESS;
    const void* scales[2] = {};
    for (int side = 0; side < 2 && has_scales_; ++side) {
      const Scales& plan = scales_[side];
      scales[side] = tensors[2 + side];
      if (plan.transform == nullptr) continue;
      void* const copy = static_cast<char*>(workspace) + plan.offset;
      const float one = 1;
      const float zero = 0;
      note(cublasLtMatrixTransform(handle_, plan.transform, &one, scales[side], plan.given, &zero, nullptr,
                                   nullptr, copy, plan.wanted, stream));
      scales[side] = copy;
    }
    point_at(bias_ >= 0 ? tensors[bias_] : nullptr, scales);
    if (status_ != CUBLAS_STATUS_SUCCESS) return status_;
    return cublasLtMatmul(handle_, operation_, &alpha_, tensors[1], layouts_[1], tensors[0], layouts_[0],
                          &beta_, tensors[addend_], layouts_[2], tensors[output_], layouts_[3],
                          &heuristics_[Heuristic].algo, workspace, library_bytes_, stream);
  }

 private:
  /// Block scales that do not lie as the library wants them are first copied to the end of the workspace.
  struct Scales {
    cublasLtMatrixTransformDesc_t transform = nullptr;
    cublasLtMatrixLayout_t given = nullptr;
    cublasLtMatrixLayout_t wanted = nullptr;
    size_t offset = 0;
  };

  void note(cublasStatus_t status) {
    if (status_ == CUBLAS_STATUS_SUCCESS) status_ = status;
  }

  template <class Value>
  void set(cublasLtMatmulDescAttributes_t attribute, const Value& value) {
    note(cublasLtMatmulDescSetAttribute(operation_, attribute, static_cast<const void*>(&value),
                                        sizeof(Value)));
  }

  void describe(cublasLtMatrixLayout_t& layout, const kernelfarm_tensor& tensor) {
    const int inner = tensor.rank - (is_row_major(tensor) ? 1 : 2);
    const int outer = tensor.rank - (is_row_major(tensor) ? 2 : 1);
    note(cublasLtMatrixLayoutCreate(&layout, type_of(tensor), tensor.shape[inner], tensor.shape[outer],
                                    tensor.strides[outer]));
    if (tensor.rank == 2) return;
    const auto count = static_cast<int32_t>(tensor.shape[0]);
    note(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
    note(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, tensor.strides,
                                          sizeof *tensor.strides));
  }

  void point_at(const void* bias, const void* const* scales) {
    if (bias_ >= 0) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
    if (!has_scales_) return;
    set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scales[0]);
    set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales[1]);
  }

  void plan_scales([[maybe_unused]] const kernelfarm_problem& problem, Scaling scaling) {
    has_scales_ = true;
    if (scaling == Scaling::tensor) return;
#if CUBLAS_VER_MAJOR * 100 + CUBLAS_VER_MINOR >= 1209
    const bool whole_blocks = kernelfarm_size(&problem, "k") % 128 == 0;
    if (scaling == Scaling::block && !whole_blocks) return note(CUBLAS_STATUS_NOT_SUPPORTED);
    for (int side = 0; side < 2; ++side) {
      const bool square = side == 1 && kernelfarm_size(&problem, "group_size_n") == 128;
      cublasLtMatmulMatrixScale_t mode = CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F;
      if (scaling == Scaling::block) {
        mode = square ? CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F : CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F;
        // It wants K innermost for square blocks, and outermost for the others.
        plan_copy(scales_[side], problem.tensors[2 + side], square ? 0 : side);
      }
      set(side == 0 ? CUBLASLT_MATMUL_DESC_B_SCALE_MODE : CUBLASLT_MATMUL_DESC_A_SCALE_MODE, mode);
    }
#else
    note(CUBLAS_STATUS_NOT_SUPPORTED);
#endif
  }

  /// The library wants the axis `inner` contiguous, and filled up to 16 bytes.
  void plan_copy(Scales& scales, const kernelfarm_tensor& tensor, int inner) {
    const int64_t pitch = (tensor.shape[inner] + 3) / 4 * 4;
    const int64_t lines = tensor.shape[1 - inner];
    if (tensor.strides[inner] == 1 && tensor.strides[1 - inner] == pitch) return;
    const size_t bytes = (pitch * lines * sizeof(float) + 255) / 256 * 256;
    if (bytes > library_bytes_) return note(CUBLAS_STATUS_NOT_SUPPORTED);
    scales.offset = library_bytes_ -= bytes;
    describe(scales.given, tensor);
    note(cublasLtMatrixLayoutCreate(&scales.wanted, CUDA_R_32F, tensor.shape[inner], lines, pitch));
    note(cublasLtMatrixTransformDescCreate(&scales.transform, CUDA_R_32F));
    const cublasOperation_t turn = (is_row_major(tensor) ? 1 : 0) == inner ? CUBLAS_OP_N : CUBLAS_OP_T;
    note(cublasLtMatrixTransformDescSetAttribute(scales.transform, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA,
                                                 &turn, sizeof turn));
  }

  cublasStatus_t status_ = CUBLAS_STATUS_SUCCESS;
  cublasLtHandle_t handle_ = nullptr;
  cublasLtMatmulDesc_t operation_ = nullptr;
  cublasLtMatrixLayout_t layouts_[4] = {};  ///< of A, B, what beta multiplies, and C
  cublasLtMatmulPreference_t preference_ = nullptr;
  cublasLtMatmulHeuristicResult_t heuristics_[Heuristic + 1] = {};
  Scales scales_[2];
  bool has_scales_ = false;
  size_t library_bytes_ = workspace_bytes;
  float alpha_ = 1;
  float beta_ = 0;
  // Positions among the tensors.
  int bias_ = -1;
  int addend_ = 0;
  int output_ = 0;
};

inline int status_for(kernelfarm_plan* plan, cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return KERNELFARM_OK;
  return kernelfarm_refuse(plan,
                           status == CUBLAS_STATUS_NOT_SUPPORTED ? KERNELFARM_UNSUPPORTED : KERNELFARM_ERROR,
                           cublasLtGetStatusString(status));
}

}  // namespace kernelfarm::cublaslt
