cmake_minimum_required(VERSION 3.25)
project(BrokenDrivers CXX)
find_package(KernelFarm REQUIRED)

add_library(mock_driver MODULE mock_driver.cpp)
kernelfarm_add_sweep(one FAMILY gemm_universal)
