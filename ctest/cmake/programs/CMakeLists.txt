cmake_minimum_required(VERSION 3.25)
project(Programs LANGUAGES CXX)
find_package(KernelFarm REQUIRED)

kernelfarm_add_sweep(counting FAMILY counter SPACE space.json INCLUDE_DIRECTORIES include COMPILE_OPTIONS ${OPTIONS})
