# Prints the report's summary, if the CTest run that began at `start` wrote one.
set(summary "${CMAKE_CURRENT_LIST_DIR}/../../report/summary.txt")
file(TIMESTAMP "${summary}" written "%s.%f" UTC)
if(written GREATER start)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E echo "")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E cat "${summary}")
endif()
