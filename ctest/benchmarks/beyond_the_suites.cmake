# The last step of the `benchmark` preset: what needs trees of its own, and so an installed package.
set(package "${CMAKE_BINARY_DIR}/package")
add_custom_target(
  beyond_the_suites
  COMMAND "${CMAKE_COMMAND}" --install "${CMAKE_BINARY_DIR}" --prefix "${package}" > package.log
  COMMAND "${CMAKE_CURRENT_LIST_DIR}/beyond_the_suites.sh" "${package}" "${CMAKE_BINARY_DIR}"
  USES_TERMINAL VERBATIM)
