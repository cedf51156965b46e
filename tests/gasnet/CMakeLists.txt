# Only client.c says whether the client is threaded; the rest serves both.
add_library(gasnet_cases OBJECT main.c accesses.c collectives.c floods.c messages.c queries.c)
target_link_libraries(gasnet_cases PUBLIC peal)
foreach(mode seq par)
  string(TOUPPER GASNET_${mode} definition)
  add_library(gasnet_${mode} STATIC client.c)
  target_compile_definitions(gasnet_${mode} PRIVATE ${definition})
  target_link_libraries(gasnet_${mode} PUBLIC job_checks)
  add_executable(gasnet-${mode})
  target_link_libraries(gasnet-${mode} PRIVATE gasnet_cases gasnet_${mode})
endforeach()
foreach(program mistakes lifecycle)
  add_executable(gasnet-${program} ${program}.c)
  target_link_libraries(gasnet-${program} PRIVATE gasnet_par)
endforeach()

peal_job_test(NAME gasnet.seq PES 1 2 3
  COMMAND gasnet-seq queries messages floods accesses collectives)
peal_job_test(NAME gasnet.par PES 2 COMMAND gasnet-par messages floods)
peal_job_test(NAME gasnet.threads PES 1 2 LABELS threads COMMAND gasnet-par threads)
peal_job_test(NAME gasnet.collectives PES 8 COMMAND gasnet-par collectives)
foreach(case gasnet_first gasnet_between gasnet_last)
  peal_job_test(NAME gasnet.${case} PES 3 COMMAND gasnet-lifecycle ${case})
endforeach()
foreach(case one_exits exit_beside_threads exit_runs_what_has_arrived handlers_are_no_deadlock)
  peal_job_test(NAME gasnet.${case} PES 2 COMMAND gasnet-lifecycle ${case})
endforeach()
peal_job_test(NAME gasnet.bad_segments PES 2 ENV SHMEM_SYMMETRIC_SIZE=8M
  COMMAND gasnet-lifecycle bad_segments)
peal_job_test(NAME bench.messages PES 2
  COMMAND peal-bench messages --rounds 1 --time 1 --no-progress --no-floor --bytes 24,70000)

set(mistakes ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.sh $<TARGET_FILE:gasnet-mistakes>
  $<TARGET_FILE:pealrun> -n 2)
peal_own_test(gasnet.mistakes ${mistakes})
peal_own_test(gasnet.mistakes.nodes ${mistakes} --nodes 2)
