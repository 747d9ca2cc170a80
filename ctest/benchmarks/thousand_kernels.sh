#!/usr/bin/env bash
# thousand_kernels.sh PREFIX: 1,000 GEMM instances from configure to report on a Hopper GPU, with no compiler cache.
# shellcheck source=consumer.sh
source "$(dirname "$0")/consumer.sh"

# shellcheck disable=SC2016 # CMake's variable
project 'kernelfarm_add_sweep(hopper FAMILY gemm_universal SPACE "${here}/many_hopper.json" SAMPLE 500)' \
  'kernelfarm_add_sweep(portable FAMILY gemm_universal SPACE "${here}/many_portable.json" SAMPLE 500)'

step() {
  local start=$EPOCHREALTIME
  "${@:2}"
  awk -v step="$1" -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%-18s %7.1f s\n", step, end - start }'
}

timed_sweep() {
  step configure configure -DKERNELFARM_REQUIRE_GPU=ON
  step build quietly ninja -C build
  step "test and report" quietly ctest --test-dir build -j 8
}

step total timed_sweep
cat build/report/summary.txt
