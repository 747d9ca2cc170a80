#!/usr/bin/env bash
# Plain kernels, with all that <kernelfarm/kernel.hpp> offers, compile for both vendors.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"

cp "$source_dir/ctest/emulator/probes.hip" .
sed -i '1i #include "probes.hip"' gemm/instance.hip
for arch in gfx90a gfx950 sm_90a; do
  configure_for $arch -DSWEEPS=stream_k -DKERNELFARM_FILTER=bf16_atomic_none
  build
  equals "$(compile_field stream_k_bf16_atomic_none '.status + (.error // "")')" ok
done
