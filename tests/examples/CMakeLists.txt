# Each example checks its own answer, and says so by its status.
foreach(example bfs hash_table hello histogram histogram_habu histogram_shmem regions ring
    word_count)
  peal_test(example.${example} COMMAND example-${example} PES 1 3 5/2)
endforeach()

# These read files, and a script compares what they print with a sequential result.
function(test_with_script example)
  foreach(case IN LISTS ARGN)
    peal_test(example.${example}.${case} NEEDS PEAL_PYTHON example-${example}
      COMMAND ${PEAL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${example}.py ${case}
        $<TARGET_FILE:pealrun> ${PROJECT_BINARY_DIR}/examples/${example})
  endforeach()
endfunction()

test_with_script(components shapes errors nodes)
test_with_script(group_by groups forms errors nodes)
test_with_script(pagerank ranks forms errors nodes)
