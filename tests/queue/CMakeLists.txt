add_library(queue_support STATIC support.c controllers.c)
target_link_libraries(queue_support PUBLIC peal_parts PkgConfig::cmocka)

function(queue_test name labels)
  add_test(NAME queue.${name} COMMAND ${ARGN})
  set_tests_properties(queue.${name} PROPERTIES TIMEOUT 180 SKIP_RETURN_CODE 77 LABELS "${labels}")
endfunction()

foreach(name protocol crowds file mock_gpu nvme)
  add_executable(queue-${name} ${name}.c)
  target_link_libraries(queue-${name} PRIVATE queue_support)
  if(NOT name STREQUAL nvme)
    queue_test(${name} threads queue-${name})
  endif()
endforeach()
target_sources(queue-mock_gpu PRIVATE mock_kernel.c)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
queue_test(bench threads sh ${here}/bench.sh ${here}/.. $<TARGET_FILE:peal-bench>)
queue_test(example threads sh ${here}/example.sh ${here}/.. $<TARGET_FILE:example-gather>)

if(TARGET example-gather_cuda)
  peal_cuda_program(queue-cuda cuda.cu ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/queue-cuda)
  queue_test(cuda gpu ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/queue-cuda)
  queue_test(cuda_example gpu sh ${here}/example.sh ${here}/.. ${PROJECT_BINARY_DIR}/examples/gather_cuda)
else()
  foreach(name cuda cuda_example)
    queue_test(${name} gpu sh -c "echo skipped: built without nvcc && exit 77")
  endforeach()
endif()

add_test(NAME rig.nvme CONFIGURATIONS rigs
  COMMAND bash ${here}/nvme.sh ${PROJECT_BINARY_DIR}/guest $<TARGET_FILE:queue-nvme>)
set_tests_properties(rig.nvme PROPERTIES LABELS rig TIMEOUT 600 SKIP_RETURN_CODE 77 RUN_SERIAL ON)
