foreach(unit pmi_wire pmi_client)
  add_executable(test_${unit} ${unit}.c)
  target_link_libraries(test_${unit} PRIVATE peal_parts PkgConfig::cmocka)
  add_test(NAME launch.${unit} COMMAND test_${unit})
  set_tests_properties(launch.${unit} PROPERTIES TIMEOUT 60)
endforeach()

add_executable(launch_probe probe.c)
target_link_libraries(launch_probe PRIVATE peal_parts)

peal_job_test(NAME launch.exchange PES 1 2 5 TIMEOUT 60 COMMAND launch_probe exchange pealrun)
peal_job_test(NAME launch.threads PES 3 LABELS threads TIMEOUT 60 COMMAND launch_probe threads)

get_target_property(definitions pealrun COMPILE_DEFINITIONS)
if("PEAL_HAVE_HWLOC" IN_LIST definitions)
  set(binds yes)
  set(pealrun ${PROJECT_SOURCE_DIR}/tools/pealrun)
  add_executable(test_binding binding.c ${pealrun}/binding.c)
  target_link_libraries(test_binding PRIVATE pealrun_support)
  target_compile_definitions(test_binding PRIVATE ${definitions})
  target_include_directories(test_binding PRIVATE ${pealrun} ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(test_binding SYSTEM PRIVATE ${HWLOC_INCLUDE_DIRS})
  target_link_libraries(test_binding PRIVATE PkgConfig::cmocka ${CMAKE_DL_LIBS})
  add_test(NAME launch.binding COMMAND test_binding)
  set_tests_properties(launch.binding PROPERTIES TIMEOUT 60)
endif()

add_executable(launch_program program.c)
target_link_libraries(launch_program PRIVATE peal ${CMAKE_DL_LIBS})
set(environment PEALRUN=$<TARGET_FILE:pealrun> PROBE=$<TARGET_FILE:launch_probe>
  PROGRAM=$<TARGET_FILE:launch_program> BINDS=${binds} HAS_PMIX=${peal_has_pmix})

pkg_check_modules(ompi QUIET IMPORTED_TARGET ompi-c)
if(TARGET PkgConfig::ompi)
  add_executable(launch_with_mpi program.c)
  target_compile_definitions(launch_with_mpi PRIVATE WITH_MPI)
  target_link_libraries(launch_with_mpi PRIVATE peal PkgConfig::ompi)
  list(APPEND environment WITH_MPI=$<TARGET_FILE:launch_with_mpi>)
endif()

pkg_check_modules(mpich QUIET IMPORTED_TARGET mpich)
if(TARGET PkgConfig::mpich)
  add_executable(launch_with_mpich program.c)
  target_compile_definitions(launch_with_mpich PRIVATE WITH_MPI)
  target_link_libraries(launch_with_mpich PRIVATE peal PkgConfig::mpich)
  list(APPEND environment WITH_MPICH=$<TARGET_FILE:launch_with_mpich>)
endif()

add_executable(launch_snapshot snapshot.c)
target_link_libraries(launch_snapshot PRIVATE peal m)
list(APPEND environment SNAPSHOT=$<TARGET_FILE:launch_snapshot> HAS_UCX=${peal_has_ucx})

# The probe as a build without PMIx would make it.
add_executable(launch_probe_without_pmix probe.c ${PROJECT_SOURCE_DIR}/src/launch/pmix.c)
target_compile_options(launch_probe_without_pmix PRIVATE -UPEAL_HAVE_PMIX)
target_link_libraries(launch_probe_without_pmix PRIVATE peal_parts)
list(APPEND environment PROBE_WITHOUT_PMIX=$<TARGET_FILE:launch_probe_without_pmix>)

# Each function named test_CASE in a script is a test of its own.
foreach(topic client failure hydra mpi mpirun oshrun output process signals start)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.sh)
  peal_script_cases(cases ${script})
  foreach(case IN LISTS cases)
    add_test(NAME launch.${topic}.${case} COMMAND bash ${script} test_${case})
    set_tests_properties(launch.${topic}.${case} PROPERTIES TIMEOUT 60 SKIP_RETURN_CODE 77
      ENVIRONMENT "${environment}")
  endforeach()
endforeach()
