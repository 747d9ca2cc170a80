cmake_minimum_required(VERSION 3.25)
project(Commands CXX)
find_package(KernelFarm REQUIRED)

kernelfarm_add_sweep(plain FAMILY plain_gemm)
kernelfarm_add_sweep(host FAMILY host_gemm)
kernelfarm_add_sweep(scaled FAMILY scaled_dot)

add_library(foreign MODULE foreign.cpp)
target_compile_features(foreign PRIVATE cxx_std_20)
target_include_directories(foreign PRIVATE "${CMAKE_BINARY_DIR}/share/kernelfarm/kernel_templates")
