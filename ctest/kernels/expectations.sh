# shellcheck shell=bash

statuses() { jq -r .status build/results/*.json | xargs; }

# The tree's instances were all right when last tested, and are all wrong once spoil.hpp is included.
check_spoiled_kernels_are_caught() {
  local right
  right=$(statuses)
  [[ $right =~ ^(ok ?)+$ ]] || fail "statuses: $right"
  configure -DSPOIL=ON
  build
  fails run_tests
  equals "$(statuses)" "${right//ok/wrong}"
}

# write_npy FILE TYPE ROWS COLUMNS: the data comes from standard input.
write_npy() {
  {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '$2', 'fortran_order': False, 'shape': ($3, $4), }"
    cat
  } >"$1"
}

# repeat COUNT BYTES, with the bytes as escapes
repeat() {
  local index
  for ((index = 0; index < $1; index++)); do printf '%b' "$2"; done
}
