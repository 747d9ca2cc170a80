#!/usr/bin/env bash
# Every kernel that is wrong on purpose is caught, and the same kernel with no fault passes.
# To prove the verifier on a GPU, set WRONG_KERNELS_ARCH to its target.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh

configure_for "${WRONG_KERNELS_ARCH:-emu-gfx950}"
build
fails run_tests
every_status_is_as_expected 51

equals "$(record_field gemm_fp16_none_True .config.pad_m)" true
reason_has gemm_fp16_ignores_pad_m_True "pad_m=true, but its binary's descriptor has pad_m=false"

# What a good kernel leaves behind in a warm worker must not pass for the next one's result.
for name in gemm_fp16_empty_False gemm_fp16_refused_launch_False; do
  rm build/results/{gemm_fp16_none_False,$name}.json
  succeeds "$kernelfarm" test build gemm_fp16_none_False
  fails "$kernelfarm" test build $name
done
succeeds "$kernelfarm" report build
eventually 10 no_process_left
