#!/usr/bin/env bash
# On a Hopper GPU, seeded random convolutions agree with the references in all three passes.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./random_problems.sh
[[ $(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) == 9.0* ]] || skip "no Hopper GPU"

# sweep PASSES SPACE PROBLEMS, with no baseline. So there is no report either, whose finals would bring one in.
sweep() {
  rm -rf build
  configure_for sm_90a "-DPASSES=$1" "-DSPACE=$2" "-DKERNELFARM_PROBLEMS=$(realpath "$3")" -DKERNELFARM_REQUIRE_GPU=ON
  build
  succeeds run_tests -j 8 -R '^grouped_conv' --fixture-exclude-cleanup kernelfarm
  succeeds "$kernelfarm" workers stop build
}

aligned_problems 40 | jq '. + input.problems' - "$source_dir/instances/problems/conv_tma_edges.json" >aligned.json
for pair in fwd:fwd fused:fwd bwd_data:fwd bwd_weight:bwd_weight; do
  sweep "${pair%:*}" "$source_dir/instances/grouped_conv_${pair#*:}/tma_coverage.json" aligned.json
  succeeds test "$(count_runs ok tma_wgmma)" -gt "$(count_runs unsupported tma_wgmma)"
  succeeds test "$(count_runs ok tma_halo)" -gt 20
done

sweep fwd "$source_dir/instances/grouped_conv_fwd/depthwise_coverage.json" \
  "$source_dir/instances/problems/conv_depthwise_edges.json"
equals "$(count_runs ok depthwise)" 5

# Three of four phases have no taps here, and one warp is slow to store each tile.
mkdir grouped_conv_lagging
echo '{"name": "grouped_conv_lagging", "extends": "grouped_conv_bwd_data", "template": "instance.hip"}' \
  >grouped_conv_lagging/family.json
sed 's/^  kernelfarm::Kernel::run(arguments);/  kernelfarm::Kernel::run(arguments, [](float sum, int, int) {\
  if (threadIdx.x \/ 32 % 4 == 1) __nanosleep(200);\n  return sum;\n});/' \
  "$source_dir/kernel_templates/grouped_conv_fwd/instance.hip" >grouped_conv_lagging/instance.hip
succeeds grep nanosleep grouped_conv_lagging/instance.hip
echo '{"pipeline": "tma_halo", "m_per_block": 128, "n_per_block": 64, "n_per_bundle": 16, "stages": 3,
       "pingpong": [false, true]}' >halo.json
echo '[{"N": 64, "C": 64, "K": 64, "G": 4, "Hi": 56, "Wi": 56, "stride_h": 2, "stride_w": 2}]' >no_taps.json
sweep lagging halo.json no_taps.json
equals "$(count_runs ok tma_halo)" 2

small_problems 30 >small.json
sweep "fwd;bwd_data;bwd_weight" backward.json small.json
equals "$(count_runs ok grouped_conv)" $((3 * 3 * 30))
