#!/usr/bin/env bash
# The narrow-tile space is Composable Kernel's, in its order. On gfx942 the tiles that overfill the LDS go.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"

space=$source_dir/instances/grouped_conv_fwd/narrow_tiles.json
succeeds "$kernelfarm" list --family grouped_conv_fwd --space "$space" --arch gfx942 --why
printed ' 64 removed: tiles_fit_lds .* 512 selected'

configure -DKERNELFARM_ARCH=gfx950 "-DSPACE=$space"
equals "$(jq length build/report/candidates.json)" 576

[[ -f $outside_data/conv_candidates.json ]] || skip "Composable Kernel's list of candidates is absent"
tiles='map([.id, .block_size, .m_per_block, .n_per_block, .k_per_block, .ak1, .bk1, .m_per_xdl, .n_per_xdl,
            .m_xdl_per_wave, .n_xdl_per_wave])'
succeeds diff <(jq "$tiles" build/report/candidates.json) <(jq "$tiles" "$outside_data/conv_candidates.json")
