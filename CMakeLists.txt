cmake_minimum_required(VERSION 3.25...4.1)
project(
  KernelFarm
  VERSION 0.1.0
  LANGUAGES CXX)

option(KERNELFARM_TESTS "Build KernelFarm's own tests" OFF)

add_subdirectory(harness)

if(KERNELFARM_TESTS)
  enable_testing()
  add_subdirectory(ctest/unit)
endif()
