# Black-box tests of the public interfaces. They assume nothing about how PEs reach each other.
add_library(job_checks STATIC arrays.c keys.c model.c)
target_link_libraries(job_checks PUBLIC test_harness peal)

add_executable(job-suites main.c access.c bad_access.c bad_aggregation.c bad_regions.c blocks.c
  buffers.c builtins.c crossings.c habu_builtins.c habu_handlers.c handlers.c handles.c heap.c
  ordering.c passive.c phases.c recursion.c regions.c shmem_calls.c)
add_executable(job-lifecycle lifecycle.c)
add_executable(job-fatal fatal.c)
add_executable(job-habu-abi habu_abi.c)
add_executable(job-exits exits.c)
foreach(program job-suites job-lifecycle job-fatal job-habu-abi job-exits)
  target_link_libraries(${program} PRIVATE job_checks)
endforeach()

add_executable(job-late-load late_load.c)
target_include_directories(job-late-load PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(job-late-load PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(job-late-load peal)

# The one test here that looks inside: no public call sends a damaged batch.
add_executable(job-decoders decoders.c)
target_link_libraries(job-decoders PRIVATE peal_parts PkgConfig::cmocka)

peal_job_test(NAME job.core PES 1 2 3 8 COMMAND job-suites core)
peal_job_test(NAME job.aggregate PES 1 2 3 8 COMMAND job-suites aggregate)
peal_job_test(NAME job.habu PES 1 2 3 8 COMMAND job-suites habu)
peal_job_test(NAME job.statuses PES 1 3 COMMAND job-suites statuses)
peal_job_test(NAME job.regions PES 1 2 COMMAND job-suites regions)
peal_job_test(NAME job.passive PES 2 COMMAND job-suites passive)
peal_job_test(NAME job.ordering PES 3 COMMAND job-suites ordering)
peal_job_test(NAME job.heap_growth PES 2 COMMAND job-suites heap_growth)
peal_job_test(NAME job.habu_abi PES 2 COMMAND job-habu-abi)

peal_job_test(NAME job.core_threads PES 1 2 LABELS threads COMMAND job-suites core_threads)
peal_job_test(NAME job.regions_threads PES 2 LABELS threads COMMAND job-suites regions_threads)
peal_job_test(NAME job.ordering_threads PES 2 LABELS threads COMMAND job-suites ordering_threads)
peal_job_test(NAME job.aggregate_threads PES 1 2 3 LABELS threads
  COMMAND job-suites aggregate_threads)
peal_job_test(NAME job.habu_threads PES 1 3 LABELS threads COMMAND job-suites habu_threads)

# The grid of 2 PEs is one row. Those of 5 and 7, and of 3 with threads, have a short last row.
set(two_hop ENV PEAL_ROUTING=two-hop)
peal_job_test(NAME job.two_hop.aggregate PES 2 7 ${two_hop} COMMAND job-suites aggregate)
peal_job_test(NAME job.two_hop.habu PES 2 7 ${two_hop} COMMAND job-suites habu)
peal_job_test(NAME job.two_hop.aggregate_threads PES 3 ${two_hop} LABELS threads
  COMMAND job-suites aggregate_threads)
peal_job_test(NAME job.two_hop.habu_threads PES 3 ${two_hop} LABELS threads
  COMMAND job-suites habu_threads)
peal_job_test(NAME job.checked.habu PES 2 ENV PEAL_CHECK=1 COMMAND job-suites habu)
peal_job_test(NAME job.many_contexts PES 3 LABELS threads COMMAND job-suites many_contexts)

peal_job_test(NAME job.buffers.updates PES 2 COMMAND job-suites buffers updates)
peal_job_test(NAME job.buffers.sleeper PES 2 3 COMMAND job-suites buffers sleeper)
peal_job_test(NAME job.buffers.one_sided PES 2 COMMAND job-suites buffers one_sided)
peal_job_test(NAME job.buffers.block_gets PES 2 COMMAND job-suites buffers block_gets)

peal_job_test(NAME job.restart PES 1 3 COMMAND job-lifecycle restart)
peal_job_test(NAME job.no_thread PES 2 COMMAND job-lifecycle no_thread)
peal_job_test(NAME job.no_network PES 2 COMMAND job-lifecycle no_network)
peal_job_test(NAME job.stale_key PES 2 COMMAND job-lifecycle stale_key)
peal_job_test(NAME job.late_load PES 2 COMMAND job-late-load $<TARGET_FILE:peal>)
peal_job_test(NAME job.child_finalizes PES 2 COMMAND job-exits child_finalizes)
foreach(case handler_uses_the_job chained_callbacks signals_stay_blocked)
  peal_job_test(NAME job.${case} PES 2 COMMAND job-exits ${case})
endforeach()
peal_job_test(NAME job.heap_outlives_main PES 2 COMMAND job-exits heap_outlives_main)
peal_job_test(NAME job.forked_child PES 1 2 COMMAND job-lifecycle forked_child)
peal_job_test(NAME job.untouched_bss PES 2 COMMAND job-lifecycle untouched_bss)
peal_job_test(NAME job.sized_heap PES 1 3 ENV SHMEM_SYMMETRIC_SIZE=3.1M
  COMMAND job-lifecycle sized_heap)

foreach(example hash_table histogram regions ring)
  peal_job_test(NAME example.${example} PES 1 3 COMMAND example-${example})
endforeach()

# These start their own jobs, or need no launcher.
add_test(NAME job.alone COMMAND job-lifecycle alone)
add_test(NAME job.alone.restart COMMAND job-lifecycle restart)
add_test(NAME job.settings COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/settings.sh
  $<TARGET_FILE:job-lifecycle> $<TARGET_FILE:pealrun>)
add_test(NAME job.fatal COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fatal.sh
  $<TARGET_FILE:job-fatal> 3 $<TARGET_FILE:pealrun>)
set_tests_properties(job.alone job.alone.restart job.settings job.fatal PROPERTIES TIMEOUT 120)

peal_own_test(job.decoders job-decoders)
peal_own_test(job.fatal.nodes ${CMAKE_CURRENT_SOURCE_DIR}/fatal.sh
  $<TARGET_FILE:job-fatal> 3 $<TARGET_FILE:pealrun> --nodes 2)
peal_script_cases(cases ${CMAKE_CURRENT_SOURCE_DIR}/exits.sh)
foreach(case IN LISTS cases)
  peal_own_test(job.exits.${case} ${CMAKE_CURRENT_SOURCE_DIR}/exits.sh ${case}
    $<TARGET_FILE:job-exits> $<TARGET_FILE:pealrun>)
endforeach()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77)
