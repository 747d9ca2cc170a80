cmake_minimum_required(VERSION 3.25)
project(Measuring CXX)
find_package(KernelFarm REQUIRED)

kernelfarm_add_sweep(acts FAMILY acted SPACE space.json)
if(WITH_PROGRAM)
  kernelfarm_add_sweep(program FAMILY visible_gpu)
endif()
