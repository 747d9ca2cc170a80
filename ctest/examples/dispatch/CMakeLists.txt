# An application that links tuned kernels. tuning/ makes its table; see docs/dispatch.md.
cmake_minimum_required(VERSION 3.25)
project(DispatchExample LANGUAGES CXX)
find_package(KernelFarm REQUIRED)

set(TABLE "${CMAKE_CURRENT_SOURCE_DIR}/tuned/dispatch.json" CACHE FILEPATH "From `kernelfarm export`")
kernelfarm_add_dispatch_library(tuned TABLE "${TABLE}")

add_executable(shapes shapes.cpp)
target_link_libraries(shapes PRIVATE tuned)
target_compile_options(shapes PRIVATE -O2)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(streams streams.cpp)
  target_link_libraries(streams PRIVATE tuned CUDA::cudart_static)
endif()
