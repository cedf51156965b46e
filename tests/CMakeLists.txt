if(PKG_CONFIG_FOUND)
  pkg_check_modules(cmocka QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT TARGET PkgConfig::cmocka)
  message(STATUS "Tests are off: they need cmocka and pkg-config")
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_compile_options(-Wno-conversion -UNDEBUG)

get_target_property(definitions peal_objects COMPILE_DEFINITIONS)
if("PEAL_HAVE_UCX" IN_LIST definitions)
  set(peal_has_ucx yes)
endif()
if("PEAL_HAVE_PMIX" IN_LIST definitions)
  set(peal_has_pmix yes)
endif()

# Sets `result` to the CASE of each function named test_CASE in a shell script.
function(peal_script_cases result script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} cases REGEX "^test_[a-z0-9_]+\\(\\)")
  list(TRANSFORM cases REPLACE "^test_([a-z0-9_]+).*" "\\1")
  set(${result} ${cases} PARENT_SCOPE)
endfunction()

# One run for peal_job_test, whose variables it reads.
function(peal_add_job pes nodes)
  set(name ${test_NAME}.n${pes})
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:pealrun> -n ${pes})
  if(nodes GREATER 1)
    string(APPEND name .nodes${nodes})
    list(APPEND command --nodes ${nodes})
    list(APPEND test_LABELS nodes)
    if(NOT peal_has_ucx)
      set(command sh -c "echo skipped: built without UCX && exit 77")
    endif()
  endif()
  add_test(NAME ${name}
    COMMAND ${command} ${CMAKE_CROSSCOMPILING_EMULATOR} ${program} ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${test_TIMEOUT} PROCESSORS ${pes}
    SKIP_RETURN_CODE 77 LABELS "${test_LABELS}" ENVIRONMENT "${test_ENV}")
endfunction()

# peal_job_test(NAME name PES count... [LABELS label...] [TIMEOUT seconds] [ENV A=B...] [ONE_HOST]
#               COMMAND target-or-path argument...)
# Adds name.nCOUNT, run under pealrun on one host, for each count. If any count is above 1, it
# also adds two runs labelled "nodes": the first such count with one PE a node, and 5 PEs on 2.
# ONE_HOST leaves those out, for a variant whose subject another test covers across nodes.
# Label a test that starts threads "threads", which also runs it under ThreadSanitizer.
function(peal_job_test)
  cmake_parse_arguments(PARSE_ARGV 0 test "ONE_HOST" "NAME;TIMEOUT" "PES;LABELS;ENV;COMMAND")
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
    peal_add_job(${pes} 1)
  endforeach()
  list(REMOVE_ITEM test_PES 1)
  if(test_PES AND NOT test_ONE_HOST)
    list(GET test_PES 0 pes)
    peal_add_job(${pes} ${pes})
    peal_add_job(5 2)
  endif()
endfunction()

# A test that starts its own jobs. One whose name ends in "nodes" needs UCX.
function(peal_own_test name)
  if(name MATCHES nodes$ AND NOT peal_has_ucx)
    add_test(NAME ${name} COMMAND sh -c "echo skipped: built without UCX && exit 77")
  else()
    add_test(NAME ${name} COMMAND ${ARGN})
  endif()
  string(REGEX MATCH nodes$ label ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 SKIP_RETURN_CODE 77 LABELS "${label}")
endfunction()

peal_add_subfolders()
