# shellcheck shell=bash

# A tree with an emulated kernel, and programs that pass, fail and do not compile. Sets `expected`.
start_clean_run() {
  cp -R "$1/ctest/cmake/programs/counter" .
  sed -i 's/"number": \[1\]/"number": [1, 2, 3]/' counter/family.json
  echo '#error on purpose' >counter/extra_2.hpp
  echo 'extern "C" void _exit(int); const int ended = (_exit(3), 0);' >counter/extra_3.hpp
  echo '[{"m": 256, "n": 256, "k": 128}]' >problems.json
  sed -i 's/SAMPLE 1/& PROBLEMS problems.json/' CMakeLists.txt
  sleep 1 # ccache distrusts files that are younger than the compile
  configure -DKERNELFARM_ARCH=emu-gfx942 -DKERNELFARM_RERUN=ON
  expected="compile_failed ok ok wrong"
  ends_like_a_clean_run
}

# Makes every instance out of date.
start_over() { touch build/instances/*/source.*; }

nothing_is_torn() {
  find build/instances build/results build/report -name '*.json' -print0 |
    xargs -0 cat | jq -s length >count || fail "a file is torn"
  equals "$(<count)" "$(find build/instances build/results build/report -name '*.json' | wc -l)"
}

ends_like_a_clean_run() {
  configure
  build
  fails run_tests -j 2
  equals "$(jq -r .status build/results/*.json | sort | xargs)" "$expected"
  equals "$(jq -r '.kernel_results[].status' build/report/results.json | sort | xargs)" "$expected"
  equals "$(jq -c '[.summary[]]' build/report/compilation_results.json)" '[4,4,3,1]'
  eventually 30 no_process_left
}
