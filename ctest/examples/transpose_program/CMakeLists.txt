cmake_minimum_required(VERSION 3.25)
project(TransposeProgram CXX)
# Some points of this space do not compile. They are listed in the report, and their tests skip.
set(KERNELFARM_ALLOW compile_failed)
find_package(KernelFarm REQUIRED)
kernelfarm_add_sweep(transpose FAMILY transpose)
