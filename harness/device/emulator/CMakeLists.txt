find_package(Boost 1.74 CONFIG QUIET COMPONENTS context)
if(NOT TARGET Boost::context OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  message(STATUS "KernelFarm: no emulator: it needs x86-64 and Boost.Context (libboost-context-dev)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelfarm_emulator OBJECT ${sources})
_kernelfarm_set_host_options(kernelfarm_emulator)
target_link_libraries(kernelfarm_emulator PRIVATE kernelfarm_core Boost::context)
# Unoptimised, it is too slow even for tests. Boost switches stacks behind the back of a shadow stack.
target_compile_options(kernelfarm_emulator PRIVATE -O2 -fcf-protection=none)

target_sources(kernelfarm_device PRIVATE $<TARGET_OBJECTS:kernelfarm_emulator>)
target_link_libraries(kernelfarm_device PRIVATE Boost::context ${CMAKE_DL_LIBS})
target_compile_definitions(kernelfarm_device PUBLIC KERNELFARM_WITH_EMULATOR)
