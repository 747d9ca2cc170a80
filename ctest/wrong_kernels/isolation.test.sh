#!/usr/bin/env bash
# A kernel that faults, or never returns, costs one record.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh

configure_for emu-gfx942 -DSWEEPS=isolation -DLIMIT=5
build
fails run_tests
every_status_is_as_expected 5
equals "$(xargs -I{} jq -r .status build/results/{}.json <build/instances/index.txt | xargs)" "ok crashed hung ok hung"
reason_has gemm_fp16_null_pointer_False 'out-of-bounds write of 4 bytes at 0x0, .* by workgroup \(0, 0, 0\), wave [0-3], lane 0'
reason_has gemm_fp16_deadlock_False 'deadlock: workgroup \(0, 0, 0\), wave 0, lane 0'
succeeds grep gemm_fp16_endless_loop_False build/report/index.html
eventually 10 no_process_left
