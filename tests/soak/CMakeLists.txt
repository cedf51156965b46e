file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(soak_job ${sources})
target_link_libraries(soak_job PRIVATE peal Threads::Threads)

set(phases 8)
set(kills 200)
if(PEAL_SANITIZE)
  set(phases 2)
  set(kills 8)
endif()
peal_job_test(NAME soak.mixed PES 1 3 LABELS threads COMMAND soak_job 1 ${phases} 3)
add_test(NAME soak.mixed.n16 COMMAND pealrun -n 16 --timeout 100 $<TARGET_FILE:soak_job> 2 2 2)
set_tests_properties(soak.mixed.n16 PROPERTIES TIMEOUT 120 PROCESSORS 16)

set(environment PEALRUN=$<TARGET_FILE:pealrun> SOAK=$<TARGET_FILE:soak_job> KILLS=${kills}
  STUCK=$<TARGET_FILE:explain_stuck> HAS_UCX=${peal_has_ucx})
set(script ${CMAKE_CURRENT_SOURCE_DIR}/endings.sh)
peal_script_cases(cases ${script})
foreach(case IN LISTS cases)
  add_test(NAME soak.endings.${case} COMMAND bash ${script} test_${case})
  set_tests_properties(soak.endings.${case} PROPERTIES TIMEOUT 180 SKIP_RETURN_CODE 77
    ENVIRONMENT "${environment}")
endforeach()
