# These download packages, so only `make test-python` runs them.
peal_script_cases(cases ${CMAKE_CURRENT_SOURCE_DIR}/shmem4py.sh)
foreach(case IN LISTS cases)
  add_test(NAME python.${case} CONFIGURATIONS python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shmem4py.sh
    $<TARGET_FILE_DIR:pealrun> ${CMAKE_CURRENT_BINARY_DIR}/venv ${case})
  set(role FIXTURES_REQUIRED)
  if(case STREQUAL install)
    set(role FIXTURES_SETUP)
  endif()
  set_tests_properties(python.${case} PROPERTIES ${role} shmem4py LABELS python TIMEOUT 600
    SKIP_RETURN_CODE 77 ENVIRONMENT "HAS_UCX=${peal_has_ucx};SANITIZED=${PEAL_SANITIZE}")
endforeach()
