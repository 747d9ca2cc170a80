#!/usr/bin/env bash
# Composable Kernel's own sweep files expand, to at least the kernels that its Tile Engine lists.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"

configs=$outside_data/tile_engine_configs
lists=$outside_data/tile_engine_lists
[[ -d $configs ]] || skip "Composable Kernel's files are not at hand"

rows=0
while IFS=$'\t' read -r config arch datatype layout count names; do
  ((count > 0)) || continue
  succeeds "$kernelfarm" list --family gemm_universal --space "$configs/$config" --arch "$arch" \
    --datatypes "$datatype" --layouts "$layout"
  equals "$(zcat "$lists/$names" | grep -cFxf "$log")" "$count"
  rows=$((rows + 1))
done < <(tail -n +2 "$lists/index.tsv")
((rows > 0)) || fail "the index is empty"

for file in "$configs"/*.json; do
  case $(basename "$file") in
    *problems*) continue ;;
    gemm_streamk*) family=gemm_streamk ;;
    mx_gemm*) family=mx_gemm ;;
    *) family=gemm_universal ;;
  esac
  succeeds "$kernelfarm" list --family "$family" --space "$file" --arch gfx950 --count
done

succeeds "$kernelfarm" list --family gemm_universal --space "$configs"/dispatcher__*.json --arch gfx942 --count
printed "warning: .*multi_d_config"

succeeds "$kernelfarm" list --family gemm_universal --space "$configs"/gemm_2025__benchmark_exclude.json --arch gfx942
did_not_print "[_x]192[_x]"

echo '{"trait_config": {"pad_m": ["True"]}}' >quoted.json
succeeds "$kernelfarm" list --family gemm_universal --space quoted.json --arch gfx942
printed "_True_False_False_False_"
