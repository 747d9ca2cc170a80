cmake_minimum_required(VERSION 3.25)
project(GateTest LANGUAGES CXX)
find_package(KernelFarm REQUIRED)

set(ExternalData_OBJECT_STORES "${CMAKE_SOURCE_DIR}/store")
kernelfarm_add_sweep(timed FAMILY program ${GATE})
