# Each example checks its own answer, and says so by its status.
foreach(example bfs hello histogram_habu histogram_shmem word_count)
  peal_job_test(NAME example.${example} PES 1 3 COMMAND example-${example})
endforeach()

find_program(PEAL_PYTHON python3)
foreach(case ranks forms errors nodes)
  set(command sh -c "echo skipped: needs zlib and python3, and no emulator && exit 77")
  if(TARGET example-pagerank AND PEAL_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    set(command ${PEAL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/pagerank.py ${case}
      $<TARGET_FILE:pealrun> $<TARGET_FILE:example-pagerank>)
  endif()
  peal_own_test(example.pagerank.${case} ${command})
endforeach()
