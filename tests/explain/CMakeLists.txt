foreach(program stuck traffic poller)
  peal_test_program(explain_${program} ${program}.c)
endforeach()
foreach(program synthetic outside)
  peal_test_program(explain_${program} ${program}.c INTERNAL)
endforeach()

set(pealrun ${PROJECT_SOURCE_DIR}/tools/pealrun)
peal_test_program(test_grouping grouping.c ${pealrun}/explain.c INTERNAL LINK pealrun_support)
target_include_directories(test_grouping PRIVATE ${pealrun})
peal_test(explain.grouping COMMAND test_grouping TIMEOUT 60)

foreach(topic hangs polling report)
  peal_test(explain.${topic} SCRIPT ${topic}.sh TIMEOUT 60
    ENV STUCK=$<TARGET_FILE:explain_stuck> TRAFFIC=$<TARGET_FILE:explain_traffic>
      SYNTHETIC=$<TARGET_FILE:explain_synthetic> POLLER=$<TARGET_FILE:explain_poller>
      OUTSIDE=$<TARGET_FILE:explain_outside>)
endforeach()
set_property(TEST explain.report.counts_on_one_host explain.hangs.each_way_to_be_stuck
  APPEND PROPERTY LABELS threads)
set_property(TEST explain.report.page_in_a_browser APPEND PROPERTY LABELS unsanitized)
