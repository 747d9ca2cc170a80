#!/usr/bin/env bash
# repeatability.sh PREFIX: on a Hopper GPU, whether five sweeps in a row agree, and whether `compare` finds a
# kernel that was slowed by 5% on purpose.
# shellcheck source=consumer.sh
source "$(dirname "$0")/consumer.sh"

cp "$shipped/gemm_universal/hopper.json" .
echo '[{"m": 3840, "n": 4096, "k": 2048}]' >problem.json
# shellcheck disable=SC2016 # CMake's variable
project 'kernelfarm_add_sweep(hopper FAMILY ${family} SPACE hopper.json PROBLEMS problem.json DATATYPES fp16)'

# sweep_to NAME SETTING...
sweep_to() {
  sweep "${@:2}"
  cp build/report/results.json "$1.json"
}

for run in 1 2 3 4 5; do
  sweep_to "run$run" -Dfamily=gemm_universal -DKERNELFARM_RERUN=ON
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
sweep_to winners "-DKERNELFARM_FILTER=^($(cut -d ' ' -f 2 winners.txt | sort -u | paste -s -d '|'))\$"
sed -n 's/.*"\(name\|median_ms\)": //p' build/report/finals.json | paste - -

# The same kernels under the same names, in which each thread then idles for a twentieth of the time that it took.
mkdir slowed
echo '{"name": "gemm_universal_slowed", "extends": "gemm_universal", "template": "instance.hip"}' >slowed/family.json
sed 's/^  kernelfarm::Kernel::run(.*);$/  const long long start = clock64();\n&\n  const long long end = clock64();\n  while (clock64() - end < (end - start) \/ 20) {}/' \
  "$prefix/share/kernelfarm/kernel_templates/gemm_universal/instance.hip" >slowed/instance.hip
grep -q clock64 slowed/instance.hip || { echo "instance.hip has no line that this script can slow" && exit 1; }
sweep_to slowed "-Dfamily=$work/slowed"
"$prefix/bin/kernelfarm" compare winners.json slowed.json >log.txt || true
cat log.txt
grep -q '^ *slower ' log.txt || { echo "The slowed kernels were not found" && exit 1; }
((regressions == 0))
