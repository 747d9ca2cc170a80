#!/usr/bin/env bash
# A user's family can derive Composable Kernel's narrow-tile candidates, every key of them, in its order.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"

expected=$outside_data/conv_candidates.json
[[ -f $expected ]] || skip "Composable Kernel's candidates are not at hand"

configure -DKERNELFARM_ARCH=gfx950 -DFAMILY=narrow_tiles
equals "$(jq -S 'map(del(.kernel_name))' build/report/candidates.json | cksum)" "$(jq -S . "$expected" | cksum)"
