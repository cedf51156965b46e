# What `make package` wrote, used far from this checkout. Only `make test-outside` runs these.
foreach(way archive deb fetch)
  add_test(NAME outside.${way} CONFIGURATIONS outside
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${way}.sh ${CMAKE_CURRENT_SOURCE_DIR}
      ${PROJECT_BINARY_DIR}/package ${PROJECT_VERSION})
  set_tests_properties(outside.${way} PROPERTIES LABELS outside TIMEOUT 900 SKIP_RETURN_CODE 77)
endforeach()
