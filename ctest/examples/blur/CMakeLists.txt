cmake_minimum_required(VERSION 3.25)
project(Blur CXX)
find_package(KernelFarm REQUIRED)
kernelfarm_add_sweep(blur FAMILY blur)
