#!/usr/bin/env bash
# MX GEMM on the scaled MFMA: three K tiles, split-K, the scale that means NaN, and swapped scales or nibbles.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh

cat >space.json <<'END'
{"datatype": ["fp4", "fp8"], "tile_m": 32, "tile_n": 32, "tile_k": 128,
 "problems": [{"m": 64, "n": 64, "k": 384}, {"m": 32, "n": 64, "k": 640, "split_k": 2}]}
END
configure_for emu-gfx950 -DFAMILY=mx_gemm -DSPACE=space.json
build

# All values and scales are one, but for a scale of 255 in the second block of A's second row.
repeat 4096 '\x00\x00\x80\x3f' >ones
write_npy a.npy '<f4' 32 128 <ones
write_npy b.npy '<f4' 128 32 <ones
{ repeat 5 '\x7f'; repeat 1 '\xff'; repeat 122 '\x7f'; } | write_npy scale_a.npy '|u1' 32 4
repeat 128 '\x7f' | write_npy scale_b.npy '|u1' 32 4
while read -r name; do
  succeeds build/bin/kernelfarm run "$name" -m=32 -n=32 -k=128 -input_a=a.npy -input_b=b.npy \
    -scale_a=scale_a.npy -scale_b=scale_b.npy -output=c.npy
  equals "$(tail -c 4096 c.npy | od -An -v -f -w4 | tr -d - | uniq -c | xargs)" "32 128 32 nan 960 128"
done <build/instances/index.txt

succeeds run_tests
check_spoiled_kernels_are_caught
