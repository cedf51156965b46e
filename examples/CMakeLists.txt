# Each example checks its own result; tests/job runs them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
foreach(example hash_table histogram regions ring word_count)
  add_executable(example-${example} ${example}.c)
  target_link_libraries(example-${example} PRIVATE peal)
  set_target_properties(example-${example} PROPERTIES OUTPUT_NAME ${example})
endforeach()
peal_add_subfolders()
