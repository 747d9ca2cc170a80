# The throw-away project of the scripts beside it.
cmake_minimum_required(VERSION 3.25)
project(Kernels LANGUAGES CXX)
find_package(KernelFarm REQUIRED)
if(SPOIL)
  set(options COMPILE_OPTIONS "-include${CMAKE_CURRENT_SOURCE_DIR}/spoil.hpp")
endif()
kernelfarm_add_sweep(kernels FAMILY "${FAMILY}" SPACE "${SPACE}" ${options})
