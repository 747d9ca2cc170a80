# Written by KernelFarm, unless the project has its own. CTest hides the output of a test that passes, so this
# shows the report's summary after the run.
string(TIMESTAMP start "%s.%f" UTC)
set(CTEST_CUSTOM_POST_TEST
    "\"${CMAKE_COMMAND}\" -Dstart=${start} -P \"${CMAKE_CURRENT_LIST_DIR}/CMakeFiles/KernelFarm/print_summary.cmake\"")
