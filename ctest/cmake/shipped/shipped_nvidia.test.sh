#!/usr/bin/env bash
# The shipped sweeps for the NVIDIA targets.
# shellcheck source=../scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh

for arch in sm_80 sm_90a; do check_shipped_sweeps $arch '\s[HIBDQ]G?MMA\.' nvdisasm --print-code; done
