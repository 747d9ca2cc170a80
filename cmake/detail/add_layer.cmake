include_guard(GLOBAL)

# Adds the static library kernelfarm_<layer> from the sources in the current folder.
function(_kernelfarm_add_layer layer)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(kernelfarm_${layer} STATIC ${sources})
  target_link_libraries(kernelfarm_${layer} PUBLIC ${arg_USES})
  _kernelfarm_set_host_options(kernelfarm_${layer})
endfunction()

# The options of all our host code.
function(_kernelfarm_set_host_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()
