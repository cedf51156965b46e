add_library(queue_support STATIC support.c controllers.c)
target_link_libraries(queue_support PUBLIC peal_parts test_harness)

foreach(name protocol many_threads file closing mock_gpu nvme stuck ending)
  peal_test_program(queue-${name} ${name}.c INTERNAL LINK queue_support)
endforeach()
target_sources(queue-mock_gpu PRIVATE mock_kernel.c)

foreach(name protocol many_threads file closing mock_gpu)
  peal_test(queue.${name} COMMAND queue-${name} LABELS threads TIMEOUT 180)
endforeach()
peal_test(queue.bench SCRIPT bench.sh $<TARGET_FILE:peal-bench> LABELS threads)
peal_test(queue.waits SCRIPT waits.sh $<TARGET_FILE:queue-stuck> LABELS threads)
peal_test(queue.ending SCRIPT ending.sh $<TARGET_FILE:queue-ending> LABELS threads)
peal_test(queue.example SCRIPT example.sh $<TARGET_FILE:example-gather> LABELS threads)
peal_test(rig.nvme STAGE rigs TIMEOUT 600
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/nvme.sh ${PROJECT_BINARY_DIR}/guest $<TARGET_FILE:queue-nvme>)

if(TARGET example-gather_cuda)
  peal_cuda_program(queue-cuda cuda.cu ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/queue-cuda --keep)
endif()
peal_test(queue.cuda COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/queue-cuda LABELS gpu NEEDS queue-cuda TIMEOUT 180)
peal_test(queue.cuda_example SCRIPT example.sh ${PROJECT_BINARY_DIR}/examples/gather_cuda LABELS gpu NEEDS queue-cuda)
peal_test(queue.cuda_ptx SCRIPT ptx.sh ${CMAKE_CURRENT_BINARY_DIR} NEEDS queue-cuda)
