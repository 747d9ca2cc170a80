cmake_minimum_required(VERSION 3.25)
project(DashboardTest LANGUAGES CXX)

if(NOISY_TESTS)
  # Failures as loud as a compiler's, each with a measurement after the point where its output is cut.
  enable_testing()
  string(REPEAT "error: <script>alert(1)</script> =cmd & more\n" 100 noise)
  file(WRITE "${CMAKE_BINARY_DIR}/noise.txt"
       "${noise}<CTestMeasurement type=\"numeric/double\" name=\"tflops\">1.5</CTestMeasurement>\n${noise}")
  foreach(number RANGE 1 ${NOISY_TESTS})
    add_test(NAME noisy_${number} COMMAND sh -c "env; cat noise.txt; exit 1")
  endforeach()
else()
  find_package(KernelFarm REQUIRED)
  kernelfarm_add_sweep(timed FAMILY "${FAMILY}")
endif()
