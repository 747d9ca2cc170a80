#!/usr/bin/env bash
# The shipped sweeps for the AMD targets.
# shellcheck source=../scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh

# shellcheck source=../../lint/tools.sh
source "$source_dir/ctest/lint/tools.sh"
disassembler=$(llvm_tool llvm-objdump)
for arch in gfx90a gfx942 gfx950; do check_shipped_sweeps $arch '\sv_mfma_' "$disassembler" -d; done
