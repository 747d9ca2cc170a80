cmake_minimum_required(VERSION 3.25)
project(convolution CXX)
find_package(KernelFarm REQUIRED)
enable_testing()

kernelfarm_add_sweep(convolution FAMILY grouped_conv_fwd SPACE "${SPACE}")
