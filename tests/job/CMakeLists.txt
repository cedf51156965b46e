# Black-box tests of the public interfaces. They assume nothing about how PEs reach each other.
add_library(job_support STATIC arrays.c keys.c model.c)
target_link_libraries(job_support PUBLIC test_harness peal)

peal_test_program(job-suites main.c access.c bad_access.c bad_aggregation.c bad_regions.c blocks.c
  buffers.c builtins.c crossings.c habu_builtins.c habu_handlers.c handlers.c handles.c heap.c
  ordering.c passive.c phases.c recursion.c regions.c shmem_calls.c LINK job_support)
peal_test_program(job-lifecycle lifecycle.c LINK job_support)
peal_test_program(job-fatal fatal.c LINK job_support)
peal_test_program(job-habu-abi habu_abi.c LINK job_support)
peal_test_program(job-exits exits.c LINK job_support)

# This one must not link the library.
add_executable(job-late-load late_load.c)
target_link_libraries(job-late-load PRIVATE test_harness ${CMAKE_DL_LIBS})
add_dependencies(job-late-load peal)

# No public call sends a damaged batch.
peal_test_program(job-decoders decoders.c INTERNAL)
peal_test(job.decoders COMMAND job-decoders)

set(suite COMMAND job-suites)
peal_test(job.core ${suite} core PES 1 2 3 8 2/2 5/2)
peal_test(job.aggregate ${suite} aggregate PES 1 2 3 2/2 3/2)
peal_test(job.aggregate ${suite} aggregate PES 8 5/2 LABELS unsanitized)
peal_test(job.habu ${suite} habu PES 1 2 3 8 2/2 5/2)
peal_test(job.statuses ${suite} statuses PES 1 3 3/2)
peal_test(job.limits ${suite} limits PES 2)
peal_test(job.regions ${suite} regions PES 1 2 2/2 3/2)
peal_test(job.passive ${suite} passive PES 2 2/2 5/2)
peal_test(job.ordering ${suite} ordering PES 3 3/3 5/2)
peal_test(job.heap_growth ${suite} heap_growth PES 2 2/2)
peal_test(job.heap_growth ${suite} heap_growth PES 5/2 STAGE long)
peal_test(job.checked.habu ${suite} habu PES 2 2/2 ENV PEAL_CHECK=1)
peal_test(job.habu_abi COMMAND job-habu-abi PES 2 2/2)

peal_test(job.core_threads ${suite} core_threads PES 1 2 2/2 5/2 LABELS threads)
peal_test(job.regions_threads ${suite} regions_threads PES 2 2/2 5/2 LABELS threads)
peal_test(job.ordering_threads ${suite} ordering_threads PES 2 2/2 5/2 LABELS threads)
peal_test(job.aggregate_threads ${suite} aggregate_threads PES 1 2 3/2 LABELS threads)
peal_test(job.aggregate_threads ${suite} aggregate_threads PES 3)
peal_test(job.aggregate_threads ${suite} aggregate_threads PES 2/2 5/2 STAGE long)
peal_test(job.habu_threads ${suite} habu_threads PES 1 3 3/2 LABELS threads)
peal_test(job.many_contexts ${suite} many_contexts PES 3 3/2 LABELS threads)

# The grid of 2 PEs is one row. Those of 3, 5 and 7 have a short last row.
set(two_hop ENV PEAL_ROUTING=two-hop)
peal_test(job.two_hop.aggregate ${suite} aggregate PES 2 3/2 ${two_hop})
peal_test(job.two_hop.aggregate ${suite} aggregate PES 7 ${two_hop} LABELS unsanitized)
peal_test(job.two_hop.aggregate ${suite} aggregate PES 2/2 5/2 ${two_hop} STAGE long)
peal_test(job.two_hop.habu ${suite} habu PES 2 7 5/2 ${two_hop})
peal_test(job.two_hop.aggregate_threads ${suite} aggregate_threads PES 3 ${two_hop} LABELS threads)
peal_test(job.two_hop.aggregate_threads ${suite} aggregate_threads PES 3/3 ${two_hop})
peal_test(job.two_hop.aggregate_threads ${suite} aggregate_threads PES 5/2 ${two_hop} STAGE long)
peal_test(job.two_hop.habu_threads ${suite} habu_threads PES 3 5/2 ${two_hop} LABELS threads)

foreach(case updates one_sided block_gets)
  peal_test(job.buffers.${case} ${suite} buffers ${case} PES 2 2/2 5/2)
endforeach()
peal_test(job.buffers.sleeper ${suite} buffers sleeper PES 2 3 2/2 5/2)

peal_test(job.alone COMMAND job-lifecycle alone)
peal_test(job.alone.restart COMMAND job-lifecycle restart)
peal_test(job.restart COMMAND job-lifecycle restart PES 1 3 3/3 5/2)
peal_test(job.no_thread COMMAND job-lifecycle no_thread PES 2)
foreach(case no_network stale_key untouched_bss)
  peal_test(job.${case} COMMAND job-lifecycle ${case} PES 2 2/2)
endforeach()
peal_test(job.forked_child COMMAND job-lifecycle forked_child PES 1 2 2/2)
peal_test(job.sized_heap COMMAND job-lifecycle sized_heap PES 1 3 3/2 ENV SHMEM_SYMMETRIC_SIZE=3.1M)
peal_test(job.late_load COMMAND job-late-load $<TARGET_FILE:peal> PES 2 2/2)
foreach(case child_finalizes handler_uses_the_job chained_callbacks signals_stay_blocked
    heap_outlives_main)
  peal_test(job.${case} COMMAND job-exits ${case} PES 2 3/2)
endforeach()

peal_test(job.settings SCRIPT settings.sh $<TARGET_FILE:job-lifecycle>)
peal_test(job.exits SCRIPT exits.sh $<TARGET_FILE:job-exits>)
peal_test(job.fatal SCRIPT fatal.sh $<TARGET_FILE:job-fatal>)
peal_test(job.fatal.nodes SCRIPT fatal.sh $<TARGET_FILE:job-fatal> --nodes 2 LABELS unsanitized)
