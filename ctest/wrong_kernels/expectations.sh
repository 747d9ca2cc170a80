# shellcheck shell=bash

# every_status_is_as_expected COUNT: of that many instances, only the right ones are ok, and only they are ranked.
every_status_is_as_expected() {
  local name expected names
  mapfile -t names <build/instances/index.txt
  equals "${#names[@]}" "$1"
  for name in "${names[@]}"; do
    expected=$(jq -r .derived.expected "build/instances/$name/instance.json")
    record_field "$name" '"\(.name): \(.status): \(.reason)"'
    equals "$name: $(record_field "$name" .status)" "$name: $expected"
  done
  equals "$(jq '[.best_kernels_by_problem[].name | test("_none")] | length > 0 and all' build/report/results.json)" true
}

# reason_has NAME REGEX
reason_has() {
  succeeds record_field "$1" .reason
  printed "$2"
}
