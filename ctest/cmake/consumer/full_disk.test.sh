#!/usr/bin/env bash
# The disk fills during each step. That is never taken for an instance's result, and the same commands then end
# as a clean run. The small disk is a tmpfs in this test's own mount namespace.
if [[ ${1-} != isolated ]]; then
  isolate=(unshare --mount)
  ((EUID == 0)) || isolate+=(--map-root-user)
  "${isolate[@]}" true || { echo "skipped: no mount namespace can be made" && exit 77; }
  exec "${isolate[@]}" bash "$0" isolated
fi
# shellcheck source=../scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./interruptions.sh

mkdir build
mount -t tmpfs -o size=128m small_disk build || skip "no tmpfs can be mounted"
start_clean_run "$source_dir"

# with_full_disk KIB_LEFT COMMAND...
with_full_disk() {
  head -c 200M /dev/zero >build/ballast 2>/dev/null && fail "the disk did not fill"
  truncate -s "-$1K" build/ballast
  "${@:2}" >"$log" 2>&1 || true
  rm build/ballast
  nothing_is_torn
  ends_like_a_clean_run
}

for left in 0 8 32; do
  start_over
  CCACHE_DISABLE=1 with_full_disk $left ninja -C build -j 2 -k 0 counter_1 counter_2 counter_3
  rm build/results/*.json
  with_full_disk $left run_tests
  with_full_disk $left "$kernelfarm" report build
done
with_full_disk 0 try_configure -DKERNELFARM_RUN_TIMEOUT=100
