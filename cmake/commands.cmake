# Defines KernelFarm's public commands, for find_package and add_subdirectory alike.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25...4.1)

include("${CMAKE_CURRENT_LIST_DIR}/detail/settings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_dispatch_library.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_sweep.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/get_target.cmake")
