foreach(unit pmi_wire pmi_client)
  peal_test_program(test_${unit} ${unit}.c INTERNAL)
  peal_test(launch.${unit} COMMAND test_${unit})
endforeach()

get_target_property(definitions pealrun COMPILE_DEFINITIONS)
if("PEAL_HAVE_HWLOC" IN_LIST definitions)
  set(binds yes)
  set(pealrun ${PROJECT_SOURCE_DIR}/tools/pealrun)
  peal_test_program(test_binding binding.c ${pealrun}/binding.c INTERNAL LINK pealrun_support)
  target_compile_definitions(test_binding PRIVATE ${definitions})
  target_include_directories(test_binding PRIVATE ${pealrun})
  target_include_directories(test_binding SYSTEM PRIVATE ${HWLOC_INCLUDE_DIRS})
  peal_test(launch.binding COMMAND test_binding)
endif()

peal_test_program(launch_probe probe.c INTERNAL)
peal_test(launch.exchange COMMAND launch_probe exchange pealrun PES 1 2 5 5/2)
peal_test(launch.threads COMMAND launch_probe threads PES 3 LABELS threads)

# The probe as a build without PMIx would make it.
peal_test_program(launch_probe_without_pmix probe.c ${PROJECT_SOURCE_DIR}/src/launch/pmix.c INTERNAL)
target_compile_options(launch_probe_without_pmix PRIVATE -UPEAL_HAVE_PMIX)

peal_test_program(launch_program program.c LINK ${CMAKE_DL_LIBS})
peal_test_program(launch_snapshot snapshot.c LINK m)
set(environment BINDS=${binds} PROBE=$<TARGET_FILE:launch_probe>
  PROBE_WITHOUT_PMIX=$<TARGET_FILE:launch_probe_without_pmix>
  PROGRAM=$<TARGET_FILE:launch_program> SNAPSHOT=$<TARGET_FILE:launch_snapshot>)

pkg_check_modules(mpi QUIET IMPORTED_TARGET ompi-c)
pkg_check_modules(mpich QUIET IMPORTED_TARGET mpich)
foreach(library mpi mpich)
  if(TARGET PkgConfig::${library})
    peal_test_program(launch_with_${library} program.c LINK PkgConfig::${library})
    target_compile_definitions(launch_with_${library} PRIVATE WITH_MPI)
    string(TOUPPER WITH_${library} variable)
    list(APPEND environment ${variable}=$<TARGET_FILE:launch_with_${library}>)
  endif()
endforeach()

foreach(topic client failure hydra mpi mpirun oshrun output process signals start)
  peal_test(launch.${topic} SCRIPT ${topic}.sh ENV ${environment} TIMEOUT 60)
endforeach()
