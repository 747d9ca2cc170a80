# shellcheck shell=bash

# check_shipped_sweeps TARGET PATTERN DISASSEMBLER...: a sample of each shipped sweep compiles, passes or skips,
# and has as many matrix instructions as the vendor's disassembler shows, where that is installed.
check_shipped_sweeps() {
  local suite binary
  for suite in streamk benchmark sweep; do
    configure_for "$1" -DKERNELFARM_SUITE=$suite -DKERNELFARM_SAMPLE=1
  done
  build
  equals "$(jq -c .failed_configs build/report/compilation_results.json)" '[]'
  succeeds run_tests
  printed 'tests passed.*report'

  for binary in build/instances/*/kernel.*; do
    (($(jq .resources.matrix_instructions "${binary%/*}/status.json") > 0)) || fail "$binary: no matrix instruction"
    command -v "$3" >/dev/null || continue
    equals "$binary $(jq .resources.matrix_instructions "${binary%/*}/status.json")" \
      "$binary $("${@:3}" "$binary" | grep -cE "$2")"
  done
}
