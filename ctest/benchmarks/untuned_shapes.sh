#!/usr/bin/env bash
# untuned_shapes.sh PREFIX: on a Hopper GPU, tunes the shipped spaces on a grid, exports them, and times the
# dispatch library beside cuBLASLt on other shapes.
# shellcheck source=consumer.sh
source "$(dirname "$0")/consumer.sh"

# shellcheck disable=SC2016 # CMake's variables
project 'kernelfarm_add_sweep(plain FAMILY gemm_universal SPACE "${shipped}/gemm_universal/hopper_tuning.json")' \
  'kernelfarm_add_sweep(streamed FAMILY gemm_streamk SPACE "${shipped}/gemm_streamk/hopper_tuning.json")' \
  'kernelfarm_add_sweep(fallback FAMILY gemm_universal SPACE "${shipped}/gemm_universal/fallback.json")'
sweep -DKERNELFARM_DATATYPES=fp16 "-DKERNELFARM_PROBLEMS=$shipped/problems/gemm_grid.json"
echo "On the tuned grid:$(grep 'geometric mean' build/report/summary.txt)"
"$prefix/bin/kernelfarm" export build --output tuned/dispatch.json >/dev/null
mv build tuning

# shellcheck disable=SC2016 # CMake's variables
project 'kernelfarm_add_dispatch_library(tuned TABLE tuned/dispatch.json)' \
  'kernelfarm_add_sweep(untuned FAMILY "${here}/dispatched_gemm" LINK_LIBRARIES tuned)'
sweep "-DKERNELFARM_PROBLEMS=$here/untuned_shapes.json"
cat build/report/summary.txt
