# The instances are known only once the tree is expanded, so CTest itself adds their dispatcher tests.
configure_file(dispatch_tests.cmake dispatch_tests.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/dispatch_tests.cmake")
