cmake_minimum_required(VERSION 3.25)
project(DeviceCode LANGUAGES CXX)
find_package(KernelFarm REQUIRED)

foreach(kind IN ITEMS kernel ${MORE_KINDS})
  kernelfarm_add_sweep(${kind}s FAMILY ${kind} INCLUDE_DIRECTORIES .)
endforeach()
