#!/usr/bin/env bash
# `kernelfarm benchmark` runs built instances on new problems, and `run` prints their figures.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./mock_gpu.sh

benchmark() { build/bin/kernelfarm benchmark build "$@"; }

# The same kernels, with GEMM's problem keys.
jq '.problem = { m: 1, n: 1, k: 1, split_k: 1 } | .problems = [{ m: 2 }] | .operation.tensors[].shape = "m * n" |
  .operation.scalars.count = "m * n" | .operation.flops = "1000000000 * k" | del(.launch.supports)' acted/family.json >new.json
mv new.json acted/family.json
build_acts '{ "spaces": [{ "microseconds": [200, 100] }, { "act": "scribbles", "microseconds": 1 }] }'

export MOCK_GPUS=gfx90a,gfx90a
exits_with 1 benchmark --problem-sizes 2,3,1 4,4,2 --split-k 1 2 --verify --warmup 2 --repeat 8 --flush-cache \
  --rotating-count 2 --csv all.csv --best best.txt --json all.json --metric time_ms --devices 1,0 --verbose
printed 'scribbles_1: wrong'
equals "$(gpus_of timed) $(tail -n 1 "$MOCK_GPU_LOG" | cut -d ' ' -f 2)" "0 1 1"
equals "$(jq -c '.benchmark_metadata | [.successful_runs, .failed_runs]' all.json)" "[8,4]"
equals "$(wc -l <all.csv)" 13
equals "$(grep -v '^#' best.txt | cut -d ' ' -f 2-3 | xargs)" \
  "right_100 (10.00 right_100 (10.00 right_100 (20.00 right_100 (20.00"
fails test -e build/results/right_100.json

# Instances that are not built take no part.
rm build/instances/scribbles_1/status.json
succeeds benchmark --problem-sizes 2,2,1
succeeds test -s gemm_benchmark_results.csv -a -s best_kernels.txt

exits_with 2 benchmark --problem-sizes 2,2,1 --devices 0,2
printed 'devices: there is no gfx90a GPU number 2'
exits_with 2 benchmark --problem-sizes 2,2
exits_with 2 benchmark --problem-sizes 2,0,2
exits_with 2 benchmark --problem-sizes 2,2,1 --repeat -1
exits_with 2 benchmark --problem-sizes 2,2,1 --warmup -5
exits_with 2 benchmark --problem-sizes 2,2,1 --metric speed
MOCK_GPUS="" exits_with 77 benchmark --problem-sizes 2,2,1
MOCK_GPUS="" KERNELFARM_REQUIRE_GPU=1 exits_with 1 benchmark --problem-sizes 2,2,1

succeeds build/bin/benchmark_right_200 -m=4 -k=3 -metric=1 -warmup=3 -repeat=5 -csv_filename=one
printed 'tflops\(TFlops\): 15 $'
equals "$(cut -d , -f 1,2,6,10 one.csv | paste -s -d ' ')" "device_name,m,name,metric Mock GPU,4,right_200,tflops"
forget_events
succeeds build/bin/benchmark_right_200 -timer=false -repeat=1 -verify=0 -log=true
printed 'Timing: host clock'
equals "$(count_events timed)" 0
eventually 10 no_process_left
