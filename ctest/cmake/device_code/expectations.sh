# shellcheck shell=bash

# Builds all three kinds for a GPU target, and checks what the launcher reads from them with no GPU.
check_device_code() {
  configure_for "$1" "-DMORE_KINDS=module;program"
  build
  equals "$(compile_field kernel_3 '[.status, .type_string] | join(" ")')" \
    "ok kernel<count=3, dynamic_shared_bytes=1000, matrix=true>"
  equals "$(compile_field kernel_3 '.resources | [.matrix_instructions, .shared_bytes, .spills, .registers > 4] | @csv')" \
    3,1256,0,true
  equals "$(compile_field kernel_0 '[.status, (.error | test("no matrix instruction"))] | @tsv' | xargs)" \
    "compile_failed true"
  equals "$(compile_field kernel_5 '[.status, (.error | test("count=5.*count=4"))] | @tsv' | xargs)" \
    "compile_failed true"
  for name in hosted_module hosted_program; do
    equals "$(compile_field $name '[.error, .resources.matrix_instructions, .resources.registers > 4] | @csv')" '"",2,true'
  done

  build
  printed "no work to do"
  # Only the device pass of the module and the program includes this header.
  echo '#error changed' >>multiply.hpp
  build
  equals "$(compiled)" "hosted_module hosted_program kernel_0 kernel_3 kernel_5"
}
