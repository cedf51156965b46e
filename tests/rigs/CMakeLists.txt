# Tests on machinery that is slow or needs privileges. Only `ctest -C rigs` runs them.
set(environment PEALRUN=$<TARGET_FILE:pealrun> PROBE=$<TARGET_FILE:launch_probe>
  PROGRAM=$<TARGET_FILE:launch_program> SUITES=$<TARGET_FILE:job-suites>
  WITH_MPI=$<$<TARGET_EXISTS:launch_with_mpi>:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/launch_with_mpi>
  HAS_PMIX=${peal_has_pmix} HAS_UCX=${peal_has_ucx} GUEST_CACHE=${PROJECT_BINARY_DIR}/guest)

function(rig_test name seconds script)
  add_test(NAME rig.${name} CONFIGURATIONS rigs
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(rig.${name} PROPERTIES
    LABELS rig TIMEOUT ${seconds} SKIP_RETURN_CODE 77 RUN_SERIAL ON ENVIRONMENT "${environment}")
endfunction()

peal_script_cases(cases namespaces.sh)
foreach(launcher mpirun hydra)
  foreach(case IN LISTS cases)
    rig_test(${launcher}.${case} 150 namespaces.sh ${launcher} test_${case})
  endforeach()
endforeach()
rig_test(mpirun.with_mpi 150 namespaces.sh mpirun mix_with_mpi)
rig_test(verbs 900 verbs.sh)
