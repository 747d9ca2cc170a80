cmake_minimum_required(VERSION 3.25)
project(DispatchTuning LANGUAGES CXX)
find_package(KernelFarm REQUIRED)

kernelfarm_add_sweep(plain FAMILY gemm_universal SPACE plain.json)
kernelfarm_add_sweep(streamed FAMILY gemm_streamk SPACE streamed.json)
