# Golden vectors come through ExternalData. The store is in the repository, so no network is needed.
include(ExternalData)
set(ExternalData_SOURCE_ROOT "${PROJECT_SOURCE_DIR}/instances/golden")
set(ExternalData_BINARY_ROOT "${CMAKE_CURRENT_BINARY_DIR}/vectors")
set(ExternalData_OBJECT_STORES "${PROJECT_SOURCE_DIR}/instances/store")
file(GLOB links CONFIGURE_DEPENDS "${ExternalData_SOURCE_ROOT}/*.sha256")
list(TRANSFORM links REPLACE "^(.*)\\.sha256$" "DATA{\\1}")
ExternalData_Expand_Arguments(golden_vectors files ${links})
ExternalData_Add_Target(golden_vectors SHOW_PROGRESS OFF)

add_executable(unit_golden golden.cpp)
_kernelfarm_set_host_options(unit_golden)
target_link_libraries(unit_golden PRIVATE kernelfarm_measure kernelfarm_unit_main)
target_include_directories(unit_golden PRIVATE ../unit)
target_compile_definitions(unit_golden PRIVATE KERNELFARM_GOLDEN_LINKS="${ExternalData_SOURCE_ROOT}"
                                               KERNELFARM_GOLDEN_DIR="${ExternalData_BINARY_ROOT}")
add_dependencies(unit_golden golden_vectors)
add_test(NAME unit.golden COMMAND unit_golden)
