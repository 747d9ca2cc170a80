#!/usr/bin/env bash
# `kill -9` at seeded moments of the build, the tests and the report; the same commands then end as a clean run.
# shellcheck source=../scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"
source ./interruptions.sh
start_clean_run "$source_dir"

milliseconds() { echo $((${EPOCHREALTIME//[.,]/} / 1000)); }

# kill_during COUNT COMMAND...: the moments are spread over the time that an undisturbed run takes.
kill_during() {
  local round start duration
  for ((round = 0; round <= $1; ++round)); do
    if [[ $2 == ninja ]]; then start_over; fi
    start=$(milliseconds)
    "${@:2}" >/dev/null 2>&1 &
    if ((round == 0)); then
      wait $! || true
      duration=$(($(milliseconds) - start + 1))
      continue
    fi
    sleep "$((RANDOM % duration))e-3"
    kill_job $!
    ends_like_a_clean_run
    nothing_is_torn
  done
}

RANDOM=1
kill_during 8 ninja -C build -j 2
kill_during 8 ctest --test-dir build -j 2
kill_during 4 "$kernelfarm" report build
