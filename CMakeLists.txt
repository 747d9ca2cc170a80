cmake_minimum_required(VERSION 3.25...4.1)
project(
  KernelFarm
  VERSION 0.1.0
  LANGUAGES CXX)

include(cmake/commands.cmake)
include(cmake/detail/build_expander.cmake)
option(KERNELFARM_TESTS "Build KernelFarm's own tests" OFF)

if(PROJECT_IS_TOP_LEVEL)
  _kernelfarm_setting(SUITE "The shipped sweeps to add: sweep, emulate, streamk, benchmark, check or none")
  _kernelfarm_setting(FAMILY "Sweep this family, a built-in name or a folder, in place of the shipped sweeps")
  _kernelfarm_setting(SPACE "The sweep file for KERNELFARM_FAMILY")
  if(NOT KERNELFARM_TESTS AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  if(NOT KERNELFARM_SUITE)
    set(KERNELFARM_SUITE sweep)
    if(KERNELFARM_TESTS AND NOT KERNELFARM_FAMILY)
      set(KERNELFARM_SUITE none)
    endif()
  endif()
endif()

if(KERNELFARM_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths inside the tree made relative, every tree of a checkout shares one build of the harness.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${CMAKE_BINARY_DIR}" "${KERNELFARM_CCACHE}")
endif()

add_subdirectory(harness)
_kernelfarm_link_families("${PROJECT_SOURCE_DIR}/kernel_templates")
if(NOT PROJECT_IS_TOP_LEVEL)
  _kernelfarm_build_expander()
  return()
endif()

include(cmake/package/install.cmake)
if(NOT KERNELFARM_SUITE STREQUAL "none")
  _kernelfarm_build_expander()
  add_subdirectory(instances shipped_sweeps)
endif()
if(KERNELFARM_TESTS)
  enable_testing()
  add_subdirectory(ctest)
endif()
