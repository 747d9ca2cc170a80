#!/usr/bin/env bash
# The shipped sweeps for the AMD targets.
# shellcheck source=../scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh

disassembler=$(compgen -c llvm-objdump- | sort -V | tail -n 1 || true)
for arch in gfx90a gfx942 gfx950; do check_shipped_sweeps $arch '\sv_mfma_' "$disassembler" -d; done
