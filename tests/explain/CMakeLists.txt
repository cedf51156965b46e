foreach(program stuck traffic poller)
  add_executable(explain_${program} ${program}.c)
  target_link_libraries(explain_${program} PRIVATE peal Threads::Threads)
endforeach()
foreach(program synthetic outside)
  add_executable(explain_${program} ${program}.c)
  target_link_libraries(explain_${program} PRIVATE peal_parts)
endforeach()

set(pealrun ${PROJECT_SOURCE_DIR}/tools/pealrun)
add_executable(test_grouping grouping.c ${pealrun}/explain.c)
target_include_directories(test_grouping PRIVATE ${pealrun} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_grouping PRIVATE pealrun_support peal_parts PkgConfig::cmocka)
add_test(NAME explain.grouping COMMAND test_grouping)
set_tests_properties(explain.grouping PROPERTIES TIMEOUT 60)

string(REGEX MATCH thread tsan "${PEAL_SANITIZE}")
set(environment PEALRUN=$<TARGET_FILE:pealrun> STUCK=$<TARGET_FILE:explain_stuck>
  TRAFFIC=$<TARGET_FILE:explain_traffic> SYNTHETIC=$<TARGET_FILE:explain_synthetic>
  POLLER=$<TARGET_FILE:explain_poller> TSAN=${tsan}
  OUTSIDE=$<TARGET_FILE:explain_outside> HAS_UCX=${peal_has_ucx})
foreach(topic hangs polling report)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.sh)
  peal_script_cases(cases ${script})
  if(PEAL_SANITIZE) # the page is the same in every build
    list(REMOVE_ITEM cases page_in_a_browser)
  endif()
  foreach(case IN LISTS cases)
    add_test(NAME explain.${topic}.${case} COMMAND bash ${script} test_${case})
    set_tests_properties(explain.${topic}.${case} PROPERTIES TIMEOUT 60 SKIP_RETURN_CODE 77
      ENVIRONMENT "${environment}")
  endforeach()
endforeach()
set_tests_properties(explain.report.counts_on_one_host explain.hangs.each_way_to_be_stuck
  PROPERTIES LABELS threads)
