cmake_minimum_required(VERSION 3.25)
project(Commands CXX)
find_package(KernelFarm REQUIRED)

kernelfarm_add_sweep(plain FAMILY plain_gemm)
kernelfarm_add_sweep(host FAMILY host_gemm)
