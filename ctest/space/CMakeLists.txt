# The project of the tests in this folder. FAMILY says what it sweeps.
cmake_minimum_required(VERSION 3.25)
project(Spaces LANGUAGES CXX)
find_package(KernelFarm REQUIRED)
enable_testing()
kernelfarm_add_sweep(sweep FAMILY "${FAMILY}")
