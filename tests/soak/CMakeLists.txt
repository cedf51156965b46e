file(GLOB sources CONFIGURE_DEPENDS *.c)
peal_test_program(soak_job ${sources})

set(phases 8)
if(PEAL_SANITIZE)
  set(phases 2)
endif()
peal_test(soak.mixed COMMAND soak_job 1 ${phases} 3 PES 1 3 3/3 5/2 LABELS threads)
peal_test(soak.mixed COMMAND soak_job 2 2 2 PES 16)
peal_test(soak.endings SCRIPT endings.sh TIMEOUT 180
  ENV SOAK=$<TARGET_FILE:soak_job> STUCK=$<TARGET_FILE:explain_stuck>)
peal_test(soak.random_jobs STAGE long TIMEOUT 400 NEEDS peal_has_ucx
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/long.sh ${PROJECT_BINARY_DIR} 60 1)
