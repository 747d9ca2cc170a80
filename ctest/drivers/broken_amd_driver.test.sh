#!/usr/bin/env bash
# A driver that is there, but broken, is a failure that quotes it.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./broken_driver.sh
only_no_device_is_a_skip gfx942 libamdhip64.so.{5..9}
