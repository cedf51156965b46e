# Only client.c says whether the client is threaded; the rest serves both.
add_library(gasnet_cases OBJECT main.c accesses.c collectives.c floods.c messages.c queries.c)
target_link_libraries(gasnet_cases PUBLIC test_harness peal)
foreach(mode seq par)
  string(TOUPPER GASNET_${mode} definition)
  add_library(gasnet_${mode} STATIC client.c)
  target_compile_definitions(gasnet_${mode} PRIVATE ${definition})
  target_link_libraries(gasnet_${mode} PUBLIC job_support)
  peal_test_program(gasnet-${mode} LINK gasnet_cases gasnet_${mode})
endforeach()
peal_test_program(gasnet-mistakes mistakes.c LINK gasnet_par)
peal_test_program(gasnet-lifecycle lifecycle.c LINK gasnet_par)

peal_test(gasnet.seq COMMAND gasnet-seq queries messages floods accesses collectives
  PES 1 2 3 2/2 5/2)
peal_test(gasnet.par COMMAND gasnet-par messages floods PES 2 2/2 5/2)
peal_test(gasnet.threads COMMAND gasnet-par threads PES 1 2 2/2 5/2 LABELS threads)
peal_test(gasnet.collectives COMMAND gasnet-par collectives PES 8 8/8)
foreach(case gasnet_first gasnet_between gasnet_last)
  peal_test(gasnet.${case} COMMAND gasnet-lifecycle ${case} PES 3 3/2)
endforeach()
foreach(case one_exits exit_beside_threads exit_runs_what_has_arrived handlers_are_no_deadlock)
  peal_test(gasnet.${case} COMMAND gasnet-lifecycle ${case} PES 2 2/2 5/2)
endforeach()
peal_test(gasnet.bad_segments COMMAND gasnet-lifecycle bad_segments PES 2 2/2
  ENV SHMEM_SYMMETRIC_SIZE=8M)

peal_test(gasnet.mistakes SCRIPT mistakes.sh $<TARGET_FILE:gasnet-mistakes>)
peal_test(gasnet.mistakes.nodes SCRIPT mistakes.sh $<TARGET_FILE:gasnet-mistakes> --nodes 2
  LABELS unsanitized)
