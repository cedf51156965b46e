set(script ${PEAL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/kmers.py $<TARGET_FILE:pealrun>
  ${PROJECT_BINARY_DIR}/examples/kmers)
foreach(case lengths forms files pipes sharing balance wrong_cuts faults shared_faults dumps
    usage nodes)
  peal_test(kmers.${case} COMMAND ${script} ${case} NEEDS PEAL_PYTHON example-kmers)
endforeach()
peal_test(kmers.jellyfish COMMAND ${script} jellyfish NEEDS PEAL_PYTHON example-kmers
  LABELS unsanitized)
peal_test(kmers.wide_counts COMMAND ${script} wide_counts NEEDS PEAL_PYTHON example-kmers
  STAGE long TIMEOUT 600)
