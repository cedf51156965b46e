foreach(script abi check-layers packages)
  add_test(NAME scripts.${script}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${PROJECT_SOURCE_DIR})
  set_tests_properties(scripts.${script} PROPERTIES TIMEOUT 60 SKIP_RETURN_CODE 77)
endforeach()
