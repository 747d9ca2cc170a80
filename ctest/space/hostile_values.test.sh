#!/usr/bin/env bash
# Values that CMake, Ninja or a shell would act on stay text, and inside the build tree.
# Runs on every CMake.
# shellcheck source=../cmake/scenario.sh
source "$KERNELFARM_SOURCE/ctest/cmake/scenario.sh"

mkdir echo
cat >echo/family.json <<'JSON'
{
  "name": "echo", "kind": "program", "template": "echo.cpp", "instance_name": "{datatype}",
  "parameters": { "datatype": ["a;b", "${CMAKE_BINARY_DIR} $<CONFIG> $(touch escaped)", "'\"]]", "../../escaped"] }
}
JSON
cat >echo/echo.cpp <<'CPP'
#include <cstdio>
int main() { std::puts(R"end({{DATATYPE}})end"); }
CPP
configure -DKERNELFARM_ARCH=gfx942 -DFAMILY=echo
build
succeeds run_tests
equals "$(jq -rs 'map(.type_string) | sort[]' build/results/*.json)" "$(jq -r '.parameters.datatype | sort[]' echo/family.json)"
equals "$(find "$work" -name 'escaped*')" ""
