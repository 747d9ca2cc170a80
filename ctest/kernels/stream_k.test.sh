#!/usr/bin/env bash
# Each strategy is right on a long K, the fixed orders do not depend on who arrives first, and a lost part shows.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh

cat >space.json <<'END'
{"datatype": "bf16", "reduction_strategy": ["atomic", "linear", "tree"],
 "problems": [{"m": 128, "n": 128, "k": 16384}]}
END
configure_for emu-gfx942 -DFAMILY=gemm_streamk -DSPACE=space.json
build

# Every sum is 2^30 - 2^30 plus small terms, which fp32 keeps or drops according to the order of the additions.
one='\x00\x00\x80\x3f'
{ repeat 64 '\x00\x00\x80\x4b'; repeat 192 "$one"; repeat 64 '\x00\x00\x80\xcb'; repeat 192 "$one"; } >row
for _ in {1..128}; do cat row; done | write_npy a.npy '<f4' 128 512
repeat 512 "$one" >row
for _ in {1..128}; do cat row; done | write_npy b.npy '<f4' 512 128
for strategy in linear tree; do
  for seed in {1..8}; do
    succeeds env KERNELFARM_EMULATOR_SEED="$seed" build/bin/kernelfarm run "$(grep $strategy build/instances/index.txt)" \
      -m=128 -n=128 -k=512 -verify=0 -input_a=a.npy -input_b=b.npy -output="$strategy.$seed.npy"
    succeeds cmp $strategy.1.npy "$strategy.$seed.npy"
  done
done

succeeds run_tests
equals "$(jq -s '[.[].runs[].lds_cycles[].conflicts] | add' build/results/*.json)" 0
check_spoiled_kernels_are_caught
