if(NOT PEAL_TESTS)
  return()
endif()
if(PKG_CONFIG_FOUND)
  pkg_check_modules(cmocka QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT TARGET PkgConfig::cmocka)
  message(STATUS "Tests are off: they need cmocka and pkg-config")
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_compile_options(-Wno-conversion -UNDEBUG)

# peal_job_test(NAME name PES count... [LABELS label...] [TIMEOUT seconds] [ENV A=B...]
#               COMMAND target-or-path argument...)
# Adds the test name.nCOUNT, run under pealrun, for each count. Label a test that starts threads
# "threads", which also runs it under ThreadSanitizer.
function(peal_job_test)
  cmake_parse_arguments(PARSE_ARGV 0 test "" "NAME;TIMEOUT" "PES;LABELS;ENV;COMMAND")
  if(NOT test_NAME OR NOT test_PES OR NOT test_COMMAND OR DEFINED test_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "peal_job_test needs NAME, PES and COMMAND; it got: ${ARGV}")
  endif()
  if(NOT test_TIMEOUT)
    set(test_TIMEOUT 120)
  endif()
  list(POP_FRONT test_COMMAND program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  foreach(pes IN LISTS test_PES)
    add_test(NAME ${test_NAME}.n${pes}
      COMMAND $<TARGET_FILE:pealrun> -n ${pes} ${program} ${test_COMMAND})
    set_tests_properties(${test_NAME}.n${pes} PROPERTIES
      TIMEOUT ${test_TIMEOUT} PROCESSORS ${pes} LABELS "${test_LABELS}" ENVIRONMENT "${test_ENV}")
  endforeach()
endfunction()

peal_add_subfolders()
