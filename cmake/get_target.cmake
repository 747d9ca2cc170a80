include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/expander.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/gpu_compilers.cmake")

#[=======================================================================[.rst:
kernelfarm_get_target
---------------------

.. code-block:: cmake

  kernelfarm_get_target(<variable>)

Sets ``<variable>`` to the build tree's GPU target, such as ``gfx942``, ``sm_90a`` or ``emu-gfx950``. That is
``KERNELFARM_ARCH``, or else the detected GPU, or else the first of gfx950 and sm_90a that has a compiler.
#]=======================================================================]
function(kernelfarm_get_target variable)
  if(ARGN)
    message(FATAL_ERROR "kernelfarm_get_target: unknown arguments: ${ARGN}")
  endif()
  get_property(arch GLOBAL PROPERTY KERNELFARM_TARGET)
  if(NOT arch)
    set(fallback gfx950)
    if(NOT KERNELFARM_ARCH)
      _kernelfarm_find_amd_compiler(clang gfx950)
      _kernelfarm_find_nvidia_compiler(nvcc)
      if(nvcc AND NOT clang)
        set(fallback sm_90a)
      endif()
    endif()
    _kernelfarm_run_expander(answer target "${KERNELFARM_ARCH}" ${fallback})
    string(REGEX MATCH "^([^\n]+)\n([^\n]*)" answer "${answer}")
    set(arch "${CMAKE_MATCH_1}")
    set_property(GLOBAL PROPERTY KERNELFARM_TARGET "${arch}")
    set_property(GLOBAL PROPERTY KERNELFARM_TARGET_SOURCE "${CMAKE_MATCH_2}")
    message(STATUS "KernelFarm: target ${arch} (${CMAKE_MATCH_2})")
  endif()
  set(${variable} "${arch}" PARENT_SCOPE)
endfunction()
