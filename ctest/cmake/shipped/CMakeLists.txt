cmake_minimum_required(VERSION 3.25)
project(Shipped LANGUAGES CXX)
find_package(KernelFarm REQUIRED)
add_subdirectory("${KernelFarm_DIR}/../instances" shipped_sweeps)
