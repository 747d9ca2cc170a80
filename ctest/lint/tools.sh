# shellcheck shell=bash

# The newest version on the path, or a skip.
llvm_tool() {
  local version
  for version in {25..20}; do command -v "$1-$version" && return; done
  echo "skipped: no $1 of version 20 or later" >&2
  exit 77
}
