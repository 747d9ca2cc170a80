#!/usr/bin/env bash
# A sweep of programs needs no GPU, and points that fail a static_assert are results like any other.
# shellcheck source=../../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"

configure
build
succeeds run_tests
results=build/report/compilation_results.json
equals "$(jq -c .summary $results)" '{"total":6,"tested":6,"successful":4,"failed":2}'
equals "$(jq '.failed_configs | all(.params.vector == 6 and (.error | test("whole number of vectors")))' $results)" true
equals "$(jq -r '.[0].cluster' build/report/candidates.json)" "4, 32, 1"
equals "$(record_field transpose_b128_v4 '[.runs[].perf_result["latency(ms)"] > 0] | join(" ")')" "true true"
equals "$(jq '.best_kernels_by_problem | length' build/report/results.json)" 2
