# shellcheck shell=bash

# Sweeps a built-in family and the project's own, and checks that the project's other parts are untouched.
check_consumer() {
  cp -R "$1/ctest/cmake/programs/counter" .
  echo 'int main() {}' >theirs.cpp
  echo '# theirs' >CTestCustom.in
  cat >>CMakeLists.txt <<'LISTS'
add_executable(theirs theirs.cpp)
add_test(NAME theirs COMMAND theirs)
install(TARGETS theirs)
configure_file(CTestCustom.in CTestCustom.cmake)
LISTS
  configure -DKERNELFARM_ARCH=emu-gfx942 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
  build
  succeeds run_tests
  equals "$(jq -r '"\(.family) \(.status)"' build/results/*.json | xargs)" "counter ok gemm_universal ok"

  equals "$(run_tests --show-only=json-v1 | sed -n '/^{/,$p' | jq -r '.tests[].name | sub("_universal.*"; "")' | sort | xargs)" \
    "counter_1 gemm kernelfarm_report kernelfarm_workers theirs"
  equals "$(jq -r '.[] | select(.file | endswith("theirs.cpp")) | .command | sub(" -o .*"; "") | split(" ")[1:] | add // ""' \
    build/compile_commands.json)" ""
  equals "$(<build/CTestCustom.cmake)" "# theirs"
  succeeds cmake --install build --prefix installed
  equals "$(find installed -type f)" installed/bin/theirs
}
