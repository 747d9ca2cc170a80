#!/usr/bin/env bash
# large_tree.sh PREFIX [COUNT...]: the cost of each step for trees of gemm_universal instances, with the package
# that is installed at PREFIX. A stand-in compiler copies one object file, so that only the engine is timed.
# It names the portable kernels' headers, as a real one would.
set -euo pipefail
prefix=$(realpath "$1")
shift
(($# > 0)) || set -- 2000 20000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat >CMakeLists.txt <<'LISTS'
cmake_minimum_required(VERSION 3.25)
project(Large LANGUAGES CXX)
find_package(KernelFarm REQUIRED)
kernelfarm_add_sweep(large FAMILY gemm_universal SPACE space.json DATATYPES fp16 bf16 LAYOUTS rcr rrr ccr crr)
LISTS
cat >space.json <<'JSON'
{ "tile_m": [64, 128, 192, 256], "tile_n": [64, 128, 192, 256], "tile_k": [32, 64],
  "warp_m": [1, 2, 4], "warp_n": [1, 2, 4], "warp_k": [1],
  "warp_tile_m": [16, 32], "warp_tile_n": [16, 32], "warp_tile_k": [16, 32],
  "pipeline": ["mem", "compv3", "compv4"], "epilogue": ["default", "cshuffle"], "scheduler": ["intrawave"],
  "pad_m": [false, true], "pad_n": [false, true], "pad_k": [false], "persistent": [false, true] }
JSON
echo 'int stand_in() { return 0; }' | c++ -x c++ -c - -o object.o
echo "object: $(find "$prefix"/share/kernelfarm/kernel_templates/{abi,tile} -name '*.hpp' -printf '%p ')" >headers.d
cat >compiler <<SCRIPT
#!/bin/sh
exec cp "$work/object.o" "$work/headers.d" scratch
SCRIPT
chmod +x compiler

measure() {
  /usr/bin/time -o time.txt -f '%e %U %S %M' "${@:2}" >log.txt 2>&1 || { tail log.txt && exit 1; }
  awk -v count="$count" -v step="$1" \
    '{ printf "%7d  %-12s %8.2f %8.2f %7d\n", count, step, $1, $2 + $3, $4 / 1024 }' time.txt
}

echo "  count  step           wall s    CPU s     MiB"
for count in "$@"; do
  rm -rf build
  measure configure cmake -S . -B build -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" -DKERNELFARM_ARCH=gfx942 \
    "-DKERNELFARM_SAMPLE=$count" "-DKERNELFARM_HIP_COMPILER=$work/compiler" -DKERNELFARM_CCACHE=OFF
  (($(wc -l <build/instances/index.txt) >= count)) || { echo "the space is smaller than $count" && exit 1; }
  measure build ninja -C build
  # The first may find that the files of early instances have left the page cache.
  measure "no-op build" ninja -C build
  measure "no-op again" ninja -C build
  measure test ctest --test-dir build -j 8
  measure report build/bin/kernelfarm report build
done
