# tests/mailbox runs these.
foreach(side client server)
  add_executable(example-kv-${side} kv_${side}.c)
  target_link_libraries(example-kv-${side} PRIVATE peal)
  set_target_properties(example-kv-${side} PROPERTIES OUTPUT_NAME kv-${side})
endforeach()
