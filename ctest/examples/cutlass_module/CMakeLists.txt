cmake_minimum_required(VERSION 3.25)
project(CutlassModule CXX)
find_package(KernelFarm REQUIRED)
find_path(CUTLASS_INCLUDE cutlass/cutlass.h HINTS ENV CUTLASS_ROOT ENV CONDA_PREFIX PATH_SUFFIXES include REQUIRED)

kernelfarm_add_sweep(cutlass FAMILY cutlass_gemm PROBLEMS problems.json INCLUDE_DIRECTORIES "${CUTLASS_INCLUDE}"
                     COMPILE_OPTIONS --expt-relaxed-constexpr)
# The same operation, types and problems, so one report ranks these beside KernelFarm's own and cuBLASLt.
kernelfarm_add_sweep(built_in FAMILY gemm_universal PROBLEMS problems.json)
