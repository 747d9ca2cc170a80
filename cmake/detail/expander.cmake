include_guard(GLOBAL)

# Appends the line `key=value` to a request for the expander.
function(_kernelfarm_add_to_request variable key value)
  if(value MATCHES "\n")
    message(FATAL_ERROR "KernelFarm: the value of ${key} holds a line break")
  endif()
  string(TOLOWER "${key}" key)
  set(${variable} "${${variable}}${key}=${value}\n" PARENT_SCOPE)
endfunction()

# Runs the expander, passes on its errors and warnings, and returns what it printed.
function(_kernelfarm_run_expander output command argument)
  get_property(expander GLOBAL PROPERTY KERNELFARM_EXPANDER)
  execute_process(
    COMMAND "${expander}" ${command} "${argument}" ${ARGN}
    RESULT_VARIABLE status
    OUTPUT_VARIABLE printed
    ERROR_VARIABLE complaints
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
  # CMake does not fold indented lines.
  string(REPLACE "\n" "\n " complaints "${complaints}")
  if(NOT status EQUAL 0 AND complaints STREQUAL "")
    message(FATAL_ERROR "KernelFarm: ${expander} failed: ${status}")
  elseif(NOT status EQUAL 0)
    message(FATAL_ERROR " ${complaints}")
  elseif(NOT complaints STREQUAL "")
    message(WARNING " ${complaints}")
  endif()
  set(${output} "${printed}" PARENT_SCOPE)
endfunction()
