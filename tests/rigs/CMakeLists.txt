# Tests on emulated hosts and devices, which are slow or need privileges.
set(rig ENV PROBE=$<TARGET_FILE:launch_probe> PROGRAM=$<TARGET_FILE:launch_program>
  SUITES=$<TARGET_FILE:job-suites>
  WITH_MPI=$<$<TARGET_EXISTS:launch_with_mpi>:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/launch_with_mpi>)

foreach(launcher mpirun hydra)
  peal_test(rig.${launcher} SCRIPT namespaces.sh ${launcher} STAGE rigs TIMEOUT 150 ${rig})
endforeach()
set(verbs NEEDS peal_has_ucx TIMEOUT 900 ${rig})
peal_test(rig.verbs.whole SCRIPT verbs.sh STAGE long ${verbs})
# The aggregation cases that vary the size of a message.
peal_test(rig.verbs SCRIPT verbs.sh *_payloads STAGE rigs ${verbs})
set_tests_properties(rig.verbs PROPERTIES COST 100) # the longest, so it starts first
