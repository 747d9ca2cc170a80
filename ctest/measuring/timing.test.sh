#!/usr/bin/env bash
# Spaced timing gives a kernel's own time, and in neither timing does a shortcut gain anything.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./mock_gpu.sh

microseconds() { record_field "$1" '.runs[0].perf_result["latency(ms)"] * 10000 | round / 10'; }
winner() { jq -r '[.best_kernels_by_problem[].name] | @tsv' build/report/results.json; }
reason_has() {
  succeeds record_field "$1" .reason
  printed "$2"
}

shortcuts_gain_nothing() {
  fails run_tests
  equals "$(statuses)" "ok ok ok wrong wrong wrong wrong"
  equals "$(microseconds right_100) $(microseconds keeps_right_output_110)" "100 110"
  reason_has remembers_100 'its second launch'
  reason_has learns_100 'while it was timed back to back, on new inputs'
  reason_has tires_100 'while it was timed: 64 of 64'
  reason_has serves_one_output_100 'while it was timed'
}

# `overlaps` takes half its time straight after another launch.
build_acts '{ "spaces": [
  { "microseconds": 100 }, { "act": "overlaps", "microseconds": 120 },
  { "act": "keeps_right_output", "microseconds": 110 }, { "act": ["remembers", "learns", "tires", "serves_one_output"] }] }'
shortcuts_gain_nothing
equals "$(microseconds overlaps_120) $(winner)" "120 right_100"
succeeds record_field right_100 .timing_method
printed 'spaced launches'
succeeds build/bin/benchmark_overlaps_120 -repeat=30
printed 'latency\(ms\): 0\.12'

configure -DKERNELFARM_TIMING=back_to_back
build
shortcuts_gain_nothing
equals "$(microseconds overlaps_120) $(winner)" "60 overlaps_120"
equals "$(record_field right_100 .timing_method)" \
  "device events around back-to-back launches; inputs rotate through twice the L2; screening: median of 3 short bursts"

fails try_configure -DKERNELFARM_TIMING=quick
printed 'KERNELFARM_TIMING: unknown value "quick"'

# A kernel that is lost in the spacers' time still has one.
build_acts '{ "microseconds": [0, 1] }' -DKERNELFARM_TIMING=spaced
succeeds run_tests
equals "$(microseconds right_0) $(microseconds right_1) $(winner)" "0.2 1 right_0"

# Kernels that were cut short behind another still meet in the finals once that one has left the space.
slow='{ "act": "overlaps", "microseconds": [130, 131, 132, 133] }, { "microseconds": 125 }'
build_acts '{ "spaces": [{ "microseconds": 20 }, '"$slow"'] }'
succeeds run_tests
equals "$(record_field overlaps_130 .runs[0].rough) $(record_field right_20 .runs[0].rough)" "true false"
build_acts '{ "spaces": ['"$slow"'] }'
succeeds run_tests
equals "$(record_field overlaps_130 .reused) $(winner)" "true right_125"

# Nor is any cut short behind a baseline.
cp -R acted vendor
jq '.name = "vendor" | .baseline = true | .parameters.microseconds = [20] | .instance_name = "vendor_{microseconds}"' \
  acted/family.json >vendor/family.json
sed -i 's/"kind": "kernel",/& "baselines": ["vendor"],/' acted/family.json
build
for name in vendor_20 overlaps_130; do KERNELFARM_RERUN=ON succeeds "$kernelfarm" test build $name; done
equals "$(microseconds vendor_20) $(microseconds overlaps_130)" "20 130"
succeeds "$kernelfarm" workers stop build
eventually 10 no_process_left
