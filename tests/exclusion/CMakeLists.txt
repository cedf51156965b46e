# Direct atomics beside the plain updates of an array's owner.
add_executable(exclusion-protocol protocol.c routes.c ../job/keys.c)
target_link_libraries(exclusion-protocol PRIVATE test_harness peal_parts)
add_executable(exclusion-mixed mixed.c routes.c)
target_link_libraries(exclusion-mixed PRIVATE job_checks)
foreach(program exclusion-protocol exclusion-mixed)
  target_include_directories(${program} PRIVATE ..)
endforeach()

peal_job_test(NAME exclusion.protocol PES 1 2 LABELS threads COMMAND exclusion-protocol)
peal_job_test(NAME exclusion.protocol.checked PES 1 ENV PEAL_CHECK=1 COMMAND exclusion-protocol)
peal_job_test(NAME exclusion.mixed PES 1 2 LABELS threads COMMAND exclusion-mixed)
