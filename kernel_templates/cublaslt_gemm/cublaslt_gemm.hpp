#pragma once

#include <cublasLt.h>
#include <kernelfarm/module.h>

// cuBLASLt is column-major, so it computes the transpose: C^T = B^T A^T.
namespace kernelfarm::cublaslt {

constexpr size_t workspace_bytes = size_t{32} << 20;

inline cudaDataType_t type_of(const kernelfarm_tensor& tensor) {
  if (strcmp(tensor.format, "fp16") == 0) return CUDA_R_16F;
  return strcmp(tensor.format, "bf16") == 0 ? CUDA_R_16BF : CUDA_R_8F_E4M3;
}

/// A single row or column has two strides of 1, and is then the same matrix either way.
inline bool is_row_major(const kernelfarm_tensor& tensor) {
  return tensor.strides[1] == 1 && tensor.strides[0] >= tensor.shape[1];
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
    cublasLtMatmulDescDestroy(operation_);
    cublasLtDestroy(handle_);
  }

  cublasStatus_t plan(const kernelfarm_tensor* tensors) {
    note(cublasLtCreate(&handle_));
    note(cublasLtMatmulDescCreate(&operation_, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    note(cublasLtMatmulPreferenceCreate(&preference_));
    for (int index = 0; index < 3; ++index) {
      const kernelfarm_tensor& tensor = tensors[index];
      const int inner = is_row_major(tensor) ? 1 : 0;
      note(cublasLtMatrixLayoutCreate(&layouts_[index], type_of(tensor), tensor.shape[inner],
                                      tensor.shape[1 - inner], tensor.strides[1 - inner]));
      const cublasOperation_t turn = inner == 1 ? CUBLAS_OP_N : CUBLAS_OP_T;
      if (index == 2) continue;
      note(cublasLtMatmulDescSetAttribute(
          operation_, index == 0 ? CUBLASLT_MATMUL_DESC_TRANSB : CUBLASLT_MATMUL_DESC_TRANSA, &turn,
          sizeof turn));
    }
    note(cublasLtMatmulPreferenceSetAttribute(preference_, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                              &workspace_bytes, sizeof workspace_bytes));
    // The other schemes of split-K round their partial sums to 16 bits.
    const uint32_t in_fp32 = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    note(cublasLtMatmulPreferenceSetAttribute(preference_, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                                              &in_fp32, sizeof in_fp32));
    if (status_ != CUBLAS_STATUS_SUCCESS) return status_;
    int found = 0;
    note(cublasLtMatmulAlgoGetHeuristic(handle_, operation_, layouts_[1], layouts_[0], layouts_[2],
                                        layouts_[2], preference_, Heuristic + 1, heuristics_, &found));
    return status_ == CUBLAS_STATUS_SUCCESS && found <= Heuristic ? CUBLAS_STATUS_NOT_SUPPORTED : status_;
  }

  cublasStatus_t launch(void* const* tensors, void* workspace, void* stream) const {
    const float one = 1;
    const float zero = 0;
    return cublasLtMatmul(handle_, operation_, &one, tensors[1], layouts_[1], tensors[0], layouts_[0], &zero,
                          tensors[2], layouts_[2], tensors[2], layouts_[2], &heuristics_[Heuristic].algo,
                          workspace, workspace_bytes, static_cast<cudaStream_t>(stream));
  }

 private:
  void note(cublasStatus_t status) {
    if (status_ == CUBLAS_STATUS_SUCCESS) status_ = status;
  }

  cublasStatus_t status_ = CUBLAS_STATUS_SUCCESS;
  cublasLtHandle_t handle_ = nullptr;
  cublasLtMatmulDesc_t operation_ = nullptr;
  cublasLtMatrixLayout_t layouts_[3] = {};
  cublasLtMatmulPreference_t preference_ = nullptr;
  cublasLtMatmulHeuristicResult_t heuristics_[Heuristic + 1] = {};
};

inline int status_for(kernelfarm_plan* plan, cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return KERNELFARM_OK;
  return kernelfarm_refuse(plan,
                           status == CUBLAS_STATUS_NOT_SUPPORTED ? KERNELFARM_UNSUPPORTED : KERNELFARM_ERROR,
                           cublasLtGetStatusString(status));
}

}  // namespace kernelfarm::cublaslt
