# Black-box tests of OpenSHMEM.
include_directories(../job)
add_library(shmem_checks STATIC support.c)
target_link_libraries(shmem_checks PUBLIC job_checks)

# These expand to thousands of checks, which run too briefly to be worth optimising.
set(typed atomics.c deprecated.c reductions.c transfers.c typed_collectives.c waits.c)
set_source_files_properties(${typed} generics.c PROPERTIES COMPILE_OPTIONS "-O0;-g1")

add_executable(shmem-suites main.c collectives.c contexts.c empty.c locks.c pointers.c sessions.c
  signals.c teams.c trial.c ${typed})
foreach(program generics lifecycle mistakes profiling)
  add_executable(shmem-${program} ${program}.c)
endforeach()
add_executable(no-ptrace no_ptrace.c)
foreach(program shmem-suites shmem-generics shmem-lifecycle shmem-mistakes shmem-profiling no-ptrace)
  target_link_libraries(${program} PRIVATE shmem_checks)
endforeach()

peal_job_test(NAME shmem.calls PES 1 2 7 COMMAND shmem-suites calls)
# Checked calls take other paths, which the compiler builds apart.
peal_job_test(NAME shmem.atomics.checked PES 2 ONE_HOST ENV PEAL_CHECK=1
  COMMAND shmem-suites calls every_atomic_of_every_type)
peal_job_test(NAME shmem.collectives PES 3 11 COMMAND shmem-suites collectives)
peal_job_test(NAME shmem.threads PES 1 2 3 LABELS threads COMMAND shmem-suites threads)
peal_job_test(NAME shmem.generics PES 3 COMMAND shmem-generics)
peal_job_test(NAME shmem.profiling PES 2 COMMAND shmem-profiling)
peal_job_test(NAME shmem.restarts PES 1 3 COMMAND shmem-lifecycle restarts)

# add_layout(name pes nodes program argument...): one run, in a layout that peal_job_test lacks.
function(add_layout test_NAME pes nodes program)
  set(test_COMMAND ${ARGN})
  set(test_TIMEOUT 120)
  peal_add_job(${pes} ${nodes})
endfunction()

set(suites $<TARGET_FILE:shmem-suites>)
set(alternate ${CMAKE_CURRENT_SOURCE_DIR}/alternate-hosts.sh)
add_layout(shmem.collectives 9 4 ${suites} collectives)
add_layout(shmem.collectives.alternating 7 2 ${alternate} 2 ${suites} collectives)
add_layout(shmem.calls.alternating 4 2 ${alternate} 2 ${suites} calls)
foreach(nodes 1 2)
  add_layout(shmem.huge_transfers 2 ${nodes} $<TARGET_FILE:shmem-lifecycle> huge_transfers)
endforeach()

set(environment PEALRUN=$<TARGET_FILE:pealrun> PROBE=$<TARGET_FILE:shmem-lifecycle>
  MISTAKES=$<TARGET_FILE:shmem-mistakes> NO_PTRACE=$<TARGET_FILE:no-ptrace>
  PEALCXX=$<TARGET_FILE_DIR:pealrun>/pealc++ JOB_CHECKS=$<TARGET_FILE:test_harness>
  SANITIZED=${PEAL_SANITIZE})

function(add_script_job name case nodes labels)
  set(command ${CMAKE_CURRENT_SOURCE_DIR}/jobs.sh ${case} ${nodes})
  if(nodes GREATER 1 AND NOT peal_has_ucx)
    set(command sh -c "echo skipped: built without UCX && exit 77")
  endif()
  add_test(NAME ${name} COMMAND ${command})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 SKIP_RETURN_CODE 77 LABELS "${labels}"
    ENVIRONMENT "${environment}")
endfunction()

peal_script_cases(cases ${CMAKE_CURRENT_SOURCE_DIR}/jobs.sh)
foreach(case IN LISTS cases)
  add_script_job(shmem.${case} ${case} 1 "")
  if(NOT case MATCHES "heap_sizes|overloads|surplus_finalize")
    add_script_job(shmem.${case}.nodes2 ${case} 2 nodes)
  endif()
endforeach()
