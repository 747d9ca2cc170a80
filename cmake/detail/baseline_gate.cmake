include_guard(GLOBAL)

# Adds the test <sweep>.baseline, which fails when `kernelfarm compare` finds a regression from `file`. Where
# <file>.sha256 exists, the file comes through ExternalData.
function(_kernelfarm_add_baseline_gate sweep file)
  set(options ${ARGN})
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  if(EXISTS "${file}.sha256")
    include(ExternalData)
    # ExternalData trusts an object that is already in a store, so `compare` hashes it again.
    file(STRINGS "${file}.sha256" hash LIMIT_COUNT 1)
    string(STRIP "${hash}" hash)
    list(APPEND options --old-sha256 "${hash}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}.sha256")
    ExternalData_Expand_Arguments(${sweep}_baseline file "DATA{${file}}")
    ExternalData_Add_Target(${sweep}_baseline)
    add_dependencies(${sweep} ${sweep}_baseline)
  elseif(NOT EXISTS "${file}")
    message(FATAL_ERROR "kernelfarm_add_sweep(${sweep}): BASELINE: there is neither ${file} nor a .sha256 link to it")
  endif()
  list(PREPEND options "${file}")
  list(JOIN options "]==] [==[" words)
  set_property(GLOBAL APPEND_STRING PROPERTY KERNELFARM_GATES
                                             "_kernelfarm_add_gate(${sweep} [==[${words}]==])\n")
endfunction()
