#!/usr/bin/env bash
# batched_gemm and grouped_gemm under emulation, from their names and flags to C and PyTorch.
# shellcheck source=../python/interpreter.sh
source "$KERNELFARM_SOURCE/ctest/python/interpreter.sh"
needs_emulator

core=fp16_rcr_compv3_cshuffle_intrawave_True_True_True tile=128x128x64_2x2x1_32x32x16
equals "$("$kernelfarm" list --family batched_gemm --arch gfx942 2>/dev/null)" "batched_gemm_${core}_$tile"
equals "$("$kernelfarm" list --family grouped_gemm --arch gfx942 2>/dev/null)" "grouped_gemm_${core}_False_$tile"

export_table emu-gfx942
equals "$(jq -r .status build/results/*.json | xargs)" "ok ok ok"
batched=$(grep batched build/instances/index.txt)
listed=$(grep 'grouped.*16$' build/instances/index.txt)
counted=$(grep device_rows build/instances/index.txt)

succeeds bash -ec "cd build; $(jq -r '.runs[].reproduce' build/results/*.json)"

# runs FILTER EXPECTED INSTANCE FLAG...: the run is right, and FILTER of its problem is EXPECTED.
runs() {
  "build/bin/benchmark_$3" "${@:4}" -json_output=true >run.json 2>"$log" || fail "no pass from: ${*:3}"
  equals "$(jq -c "[.status, (.problem | $1)]" run.json)" "[\"ok\",$2]"
}
runs '.batch_count, .batch_stride_b' 8,35 "$batched" -m=3 -n=5 -k=7 -verify=1
runs '.split_k' 2 "$batched" -batch_count=2 -m=33 -n=5 -k=70 -split_k=2 -stride_c=7 -batch_stride_a=2400 -batch_stride_c=300
runs '.batch_stride_c' 5 "$batched" -batch_count=3 -m=4 -n=5 -k=7 -stride_c=15 -batch_stride_c=5
runs '.Ks, .stride_Cs, .split_k' '[70,5,0,33],[40,9,6,0],2' "$listed" -group_count=4 -Ms=33,0,2,5 -Ns=35,9,3,0 -Ks=70,5,0,33 \
  -stride_As=72,0,0,0 -stride_Cs=40,0,6,0 -kbatch=2 -verify=1
runs '.Ms | add' 70 "$listed" -group_count=50 -rows=70 -n=3 -k=5
runs '.Ms' '[0,0]' "$listed" -group_count=2 -Ms=0,0 -n=3 -k=5
runs '.rows, .Ms' '80,[0,33,0]' "$counted" -group_count=3 -Ms=0,33,0 -rows=80 -n=40 -k=70 -kbatch=2 -stride_c=48
runs '.Ms, .Ns' '[4,4,4],[5,5,5]' "$listed" -group_count=3 -Ms=1,2 -Ns=7,8,9 -m=4 -n=5 -k=6
printed "warning: -Ms: it has 2 values, not 3"
fails "build/bin/benchmark_$counted" -group_count=2 -Ms=1,2 -Ns=7,8 -k=6
printed "unsupported.*groups may differ only in their rows"
fails "build/bin/benchmark_$listed" -group_count=2 -Ms=1,-2
printed "Ms.*must be at least 0, not -2"
fails "build/bin/benchmark_$batched" -batch_count=17000000 -m=8 -n=8 -k=8
printed "unsupported.*too many tiles for a kernel that is not persistent"

require_python_modules numpy torch
configure -DTABLE=tuned/dispatch.json
build tuned
BATCHED=$batched COUNTED=$counted succeeds python -m unittest test_products.{Operators,Lists,Files,ComposableKernel}
printed "Ran [1-9][0-9]* tests .* OK $"
