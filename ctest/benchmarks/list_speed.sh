#!/usr/bin/env bash
# list_speed.sh KERNELFARM: the CPU seconds and memory of `kernelfarm list` on Tile Engine's default ranges, and
# of what it does past its limits.
set -euo pipefail
kernelfarm=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# space TILE_RANGE PAD_VALUES
space() {
  cat <<JSON
{"tile_m": $1, "tile_n": $1, "tile_k": $1, "warp_m": [4, 2, 1], "warp_n": [4, 2, 1],
 "warp_tile_m": [4, 16, 32], "warp_tile_n": [16, 32, 64], "warp_tile_k": [8, 16, 32, 64, 128],
 "pipeline": ["compv3", "compv4", "mem"], "scheduler": ["intrawave", "interwave"], "epilogue": ["cshuffle", "default"],
 "persistent": [false, true], "pad_m": $2, "pad_n": $2, "pad_k": $2}
JSON
}

# measure TITLE LIST_ARGUMENT...
measure() {
  /usr/bin/time -q -o "$work/time" -f '%U %S %M' "$kernelfarm" list --family gemm_universal --arch gfx942 \
    --datatypes fp16,fp8 --layouts rcr,rrr,ccr,crr --space "$work/space.json" "${@:2}" >"$work/names" 2>/dev/null || true
  awk -v title="$1" -v names="$(wc -l <"$work/names")" \
    '{ printf "%-32s %7d names %6.2f s %6d MB\n", title, names, $1 + $2, $3 / 1024 }' "$work/time"
}

space '{"min": 64, "max": 256, "step": 64}' false >"$work/space.json"
measure "the default ranges"
measure "a sample of them" --sample 300
space '{"min": 64, "max": 256, "step": 64}' '[false, true]' >"$work/space.json"
measure "eight times as many"
space '{"min": 1, "max": 2048}' '[false, true]' >"$work/space.json"
measure "5e15 points, refused"
measure "5e15 points, sampled" --sample 300
