# Each example checks its own answer, and says so by its status.
foreach(example bfs hash_table hello histogram histogram_habu histogram_shmem regions ring
    word_count)
  peal_test(example.${example} COMMAND example-${example} PES 1 3 5/2)
endforeach()

foreach(case ranks forms errors nodes)
  peal_test(example.pagerank.${case} NEEDS PEAL_PYTHON example-pagerank
    COMMAND ${PEAL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/pagerank.py ${case} $<TARGET_FILE:pealrun>
      $<TARGET_FILE:example-pagerank>)
endforeach()
