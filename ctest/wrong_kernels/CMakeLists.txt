# Kernels that are wrong on purpose. Each instance's derived value `expected` is the status that it must get.
cmake_minimum_required(VERSION 3.25)
project(WrongKernels CXX)
find_package(KernelFarm REQUIRED)

set(SWEEPS "answers;long_sums;memory;stream_k;block_scales" CACHE STRING "The files under sweeps/ to use")
set(LIMIT 60 CACHE STRING "Seconds after which a kernel counts as hung")
foreach(sweep IN LISTS SWEEPS)
  set(family gemm)
  if(sweep MATCHES "^(stream_k|block_scales)$")
    set(family ${sweep})
  endif()
  kernelfarm_add_sweep(${sweep} FAMILY "${PROJECT_SOURCE_DIR}/${family}" SPACE sweeps/${sweep}.json
                       INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}" RUN_TIMEOUT ${LIMIT})
endforeach()
