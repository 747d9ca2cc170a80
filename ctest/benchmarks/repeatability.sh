#!/usr/bin/env bash
# repeatability.sh PREFIX: on a Hopper GPU, whether five sweeps in a row agree, and whether `compare` finds a
# kernel that was slowed by 5% on purpose.
# shellcheck source=consumer.sh
source "$(dirname "$0")/consumer.sh"

cp "$here/../../instances/gemm_universal/hopper.json" .
echo '[{"m": 3840, "n": 4096, "k": 2048}]' >problem.json
# shellcheck disable=SC2016 # CMake's variable
project 'kernelfarm_add_sweep(hopper FAMILY ${family} SPACE hopper.json PROBLEMS problem.json DATATYPES fp16)'

sweep_to() {
  quietly ninja -C build
  quietly ctest --test-dir build -j 8
  cp build/report/results.json "$1.json"
}

configure -Dfamily=gemm_universal -DKERNELFARM_REQUIRE_GPU=ON -DKERNELFARM_RERUN=ON
for run in 1 2 3 4 5; do
  sweep_to "run$run"
  grep -v '^#' build/report/best_kernels.txt | tee -a winners.txt
done
regressions=0
for old in run?.json; do
  for new in run?.json; do
    "$prefix/bin/kernelfarm" compare "$old" "$new" >log.txt || { cat log.txt && regressions=$((regressions + 1)); }
  done
done
echo "Ordered pairs of sweeps with a regression: $regressions"

echo "The winners, timed together:"
configure "-DKERNELFARM_FILTER=^($(cut -d ' ' -f 2 winners.txt | sort -u | paste -s -d '|'))\$"
sweep_to winners
sed -n 's/.*"\(name\|median_ms\)": //p' build/report/finals.json | paste - -

# The same kernels under the same names, in which each thread then idles for a twentieth of the time that it took.
mkdir slowed
echo '{"name": "gemm_universal_slowed", "extends": "gemm_universal", "template": "instance.hip"}' >slowed/family.json
sed 's/^  kernelfarm::Kernel::run(arguments);/  const long long start = clock64();\n&\n  const long long end = clock64();\n  while (clock64() - end < (end - start) \/ 20) {}/' \
  "$here/../../kernel_templates/gemm_universal/instance.hip" >slowed/instance.hip
configure "-Dfamily=$work/slowed"
sweep_to slowed
if "$prefix/bin/kernelfarm" compare winners.json slowed.json; then echo "The slowed kernels were not found"; fi
