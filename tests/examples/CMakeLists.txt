# Each example checks its own answer, and says so by its status.
foreach(example bfs hello histogram_habu histogram_shmem word_count)
  peal_job_test(NAME example.${example} PES 1 3 COMMAND example-${example})
endforeach()
