# The shipped sweeps. Each preset chooses its suite through KERNELFARM_SUITE.
if(NOT KERNELFARM_SUITE MATCHES "^(sweep|emulate|streamk|benchmark|check)$")
  message(FATAL_ERROR "KERNELFARM_SUITE: unknown value \"${KERNELFARM_SUITE}\" "
                      "(known: sweep, emulate, streamk, benchmark, check, none)")
endif()
if(KERNELFARM_SUITE MATCHES "emulate|check" AND NOT KERNELFARM_ARCH)
  set(KERNELFARM_ARCH emu-gfx942)
elseif(KERNELFARM_SUITE STREQUAL "emulate")
  string(REGEX REPLACE "^gfx" "emu-gfx" KERNELFARM_ARCH "${KERNELFARM_ARCH}")
endif()
kernelfarm_get_target(arch)
if(KERNELFARM_SUITE STREQUAL "emulate" AND NOT arch MATCHES "^emu-")
  message(FATAL_ERROR "KERNELFARM_ARCH: ${arch} cannot be emulated; use emu-gfx942 or emu-gfx950")
endif()

if(KERNELFARM_FAMILY OR KERNELFARM_SPACE)
  # The user's paths start from the top folder, where `cmake --workflow` runs.
  set(family gemm_universal)
  if(KERNELFARM_FAMILY MATCHES "/" OR (KERNELFARM_FAMILY AND EXISTS "${CMAKE_SOURCE_DIR}/${KERNELFARM_FAMILY}"))
    cmake_path(ABSOLUTE_PATH KERNELFARM_FAMILY BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE family)
  elseif(KERNELFARM_FAMILY)
    set(family "${KERNELFARM_FAMILY}")
  endif()
  if(KERNELFARM_SPACE)
    cmake_path(ABSOLUTE_PATH KERNELFARM_SPACE BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
    kernelfarm_add_sweep(sweep FAMILY "${family}" SPACE "${KERNELFARM_SPACE}")
  else()
    kernelfarm_add_sweep(sweep FAMILY "${family}")
  endif()
  return()
endif()

# kernelfarm_add_sweep, in the suites that match one regular expression and for the targets that match another.
function(ship name suites targets)
  if(KERNELFARM_SUITE MATCHES "^(${suites})$" AND arch MATCHES "^(${targets})")
    kernelfarm_add_sweep(${name} ${ARGN})
  endif()
endfunction()

# gemm_universal

# gemm_streamk

# mx_gemm

# grouped_conv_fwd
