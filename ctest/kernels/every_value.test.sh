#!/usr/bin/env bash
# A sample that holds every parameter value compiles to matrix instructions on both AMD generations.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"

values_of() { jq -r "[.[].$1] | unique | join(\" \")" build/report/candidates.json; }

for arch in gfx942 gfx950; do
  configure_for $arch -DFAMILY=gemm_universal "-DSPACE=$source_dir/instances/gemm_universal/coverage.json" \
    -DKERNELFARM_SAMPLE=16
  build
  equals "$(jq -s 'map(select(.resources.matrix_instructions > 0)) | length' build/instances/*/status.json)" 16
  equals "$(values_of datatype) $(values_of layout)" "bf16 bf8 fp16 fp8 ccr crr rcr rrr"
  equals "$(values_of pipeline) $(values_of scheduler)" "comp_async compv3 compv4 mem interwave intrawave"
  equals "$(values_of warp_tile_m), $(values_of tile_k)" "4 16 32 64, 16 32 64 128 192 256"
done

echo '{"datatype": "fp8", "tile_k": 128, "warp_tile_m": 16, "warp_tile_n": 16, "warp_tile_k": 128}' >wide.json
succeeds "$kernelfarm" list --family gemm_universal --space wide.json --arch gfx950
fails "$kernelfarm" list --family gemm_universal --space wide.json --arch gfx942
printed warp_tile_needs_gfx950
