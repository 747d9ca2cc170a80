include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/recipe.cmake")

# Adds kernelfarm_<name>, which compiles a kernel that the harness itself needs to instances/<name>.bin. Its
# failure fails the build.
function(_kernelfarm_add_support_kernel name source)
  set(binary "${CMAKE_BINARY_DIR}/instances/${name}.bin")
  set(folder "${work}/${name}")
  cmake_path(GET source PARENT_PATH directory)
  _kernelfarm_write_recipe("${folder}/recipe" KIND kernel SOURCE "${source}" BINARY "${binary}" DIRECTORY
                           "${directory}")
  add_custom_command(
    OUTPUT "${binary}"
    COMMAND KernelFarm::compile support "${folder}" "${folder}/recipe"
    DEPENDS "${source}" "${folder}/recipe"
    DEPFILE "${folder}/binary.d"
    COMMENT "Compiling the ${name}"
    VERBATIM)
  add_custom_target(kernelfarm_${name} DEPENDS "${binary}")
endfunction()

# The rest are the commands that the expander's instances.cmake calls, as configuring means them.
# testing/tests.cmake defines them again for CTest.

# Configure again when this file changes.
function(_kernelfarm_watch_file path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
endfunction()

# Writes a family's recipe, and remembers what its instances need.
function(_kernelfarm_add_family family directory kind extension requires)
  if(requires AND NOT requires IN_LIST vendor_libraries)
    message(FATAL_ERROR "${directory}/family.json: requires: ${requires} was not found for ${arch}")
  endif()
  _kernelfarm_write_recipe("${work}/${family}.recipe" KIND ${kind} SOURCE source${extension} DIRECTORY
                           "${directory}" REQUIRES "${requires}")
  set(pool kernelfarm_heavy)
  if(kind STREQUAL "kernel")
    set(pool kernelfarm_light)
  endif()
  set(needs kernelfarm_harness)
  if(gpu_compiler AND NOT kind STREQUAL "program" AND NOT arch MATCHES "^emu-")
    if(NOT TARGET kernelfarm_verifier)
      _kernelfarm_add_support_kernel(verifier "${templates}/verifier/verifier.hip")
    endif()
    list(APPEND needs kernelfarm_verifier)
  endif()
  set(needs_of_${family} ${needs} PARENT_SCOPE)
  set(pool_of_${family} ${pool} PARENT_SCOPE)
  set(source_of_${family} source${extension} PARENT_SCOPE)
  if(NOT gpu_compiler AND (kind STREQUAL "kernel" OR NOT extension STREQUAL ".cpp"))
    set(lacks_compiler TRUE PARENT_SCOPE)
  endif()
endfunction()

# Builds the reference kernel of a family that declares its own operation.
function(_kernelfarm_add_reference family source)
  if(gpu_compiler)
    _kernelfarm_add_support_kernel(${family}.reference "${source}")
    set(needs_of_${family} ${needs_of_${family}} kernelfarm_${family}.reference PARENT_SCOPE)
  endif()
endfunction()

# Adds an instance's target, and puts it in its groups. This runs for every instance, so it grows no list.
function(_kernelfarm_add_instance name family sweeps datatype layout)
  if(TARGET ${name})
    message(FATAL_ERROR "KernelFarm: the instance ${name} has the name of another target. "
                        "Rename that target, or change the instance_name of the family ${family}.")
  endif()
  list(GET sweeps 0 owner)
  get_property(options GLOBAL PROPERTY KERNELFARM_OPTIONS_${owner})
  set(recipes CMakeFiles/KernelFarm/${family}.recipe ${options})
  list(TRANSFORM recipes PREPEND "${CMAKE_BINARY_DIR}/")
  set(folder "${CMAKE_BINARY_DIR}/instances/${name}")
  # A link to status.json. CMake takes quadratic time over outputs that have the same file name.
  set(built "${CMAKE_BINARY_DIR}/CMakeFiles/built/${name}")
  add_custom_command(
    OUTPUT "${built}"
    COMMAND KernelFarm::compile instance ${name} ${recipes}
    DEPENDS "${folder}/${source_of_${family}}" "${folder}/instance.json" ${recipes}
    DEPFILE "${folder}/status.d"
    JOB_POOL ${pool_of_${family}}
    COMMENT "Compiling ${name}"
    VERBATIM)
  add_custom_target(${name} DEPENDS "${built}")
  set_property(TARGET ${name} PROPERTY ADDITIONAL_CLEAN_FILES "${folder}/status.json")
  add_dependencies(${name} ${needs_of_${family}})

  set(groups ${sweeps} benchmark_${family}_all)
  if(datatype AND layout)
    list(APPEND groups benchmark_${family}_${datatype}_${layout})
  endif()
  foreach(group IN LISTS groups)
    if(NOT TARGET ${group})
      add_custom_target(${group})
    endif()
    add_dependencies(${group} ${name})
  endforeach()
endfunction()
