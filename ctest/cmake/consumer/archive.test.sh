#!/usr/bin/env bash
# Runs on every CMake: a project uses the CPack archive, unpacked anywhere, which names no path of the checkout.
# shellcheck source=../scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./expectations.sh

succeeds cpack --config "$harness_build/CPackConfig.cmake" -B "$work/archive"
mkdir "$work/unpäcked here"
tar -xzf "$work"/archive/kernelfarm-*.tar.gz -C "$work/unpäcked here" --strip-components 1
fails grep -rlI -F "$source_dir" "$work/unpäcked here"
succeeds "$work/unpäcked here/bin/kernelfarm" list --family gemm_universal --arch gfx942 --count

check_consumer "$source_dir" "-DCMAKE_PREFIX_PATH=$work/unpäcked here"
fails grep -rlI -F -e "$source_dir/kernel_templates" -e "$source_dir/cmake" -e "$prefix" build
