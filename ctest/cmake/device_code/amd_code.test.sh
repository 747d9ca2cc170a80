#!/usr/bin/env bash
# Resources and descriptors of AMD kernels, modules and programs.
# shellcheck source=../scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh
check_device_code gfx942
