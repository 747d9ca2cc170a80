# Asks the dispatcher for each stream-K kernel by type, layout and strategy, on each problem of the sweep. The
# test passes when it picks that kernel, under an identifier with the strategy's suffix, and the result is right.
set(tree [==[@CMAKE_BINARY_DIR@]==])
file(READ "${tree}/instances/streamk_strategies.sweep.json" sweep)
string(JSON last LENGTH "${sweep}" problems)
math(EXPR last "${last} - 1")
file(STRINGS "${tree}/instances/index.txt" names REGEX "_streamk")

foreach(name IN LISTS names)
  file(READ "${tree}/instances/${name}/instance.json" instance)
  foreach(key IN ITEMS datatype layout reduction_strategy)
    string(JSON ${key} GET "${instance}" config ${key})
  endforeach()
  string(REPLACE "_atomic" "" suffix "_streamk_${reduction_strategy}")
  set(identifier "${datatype}_${layout}_[^\n]*[0-9]${suffix}")
  set(expected "identifier=${identifier}\nDispatcher selected: ${name}\n.*Verification: PASS")
  foreach(problem RANGE ${last})
    foreach(key IN ITEMS m n k)
      string(JSON ${key} GET "${sweep}" problems ${problem} ${key})
    endforeach()
    set(test dispatch.${name}.${m}x${n}x${k})
    add_test(${test} "${tree}/bin/kernelfarm" dispatch "${tree}" --datatype ${datatype} --layout ${layout}
             --strategy ${reduction_strategy} --m ${m} --n ${n} --k ${k} --warm-worker)
    set_tests_properties(${test} PROPERTIES LABELS "dispatch;${datatype};${layout}" SKIP_RETURN_CODE 77
                                            FIXTURES_REQUIRED kernelfarm PASS_REGULAR_EXPRESSION "${expected}")
  endforeach()
endforeach()
