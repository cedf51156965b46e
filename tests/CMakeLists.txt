if(PKG_CONFIG_FOUND)
  pkg_check_modules(cmocka QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT TARGET PkgConfig::cmocka)
  message(STATUS "Tests are off: they need cmocka and pkg-config")
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_compile_options(-Wno-conversion -UNDEBUG)

find_program(PEAL_PYTHON python3)
get_target_property(definitions peal_objects COMPILE_DEFINITIONS)
if("PEAL_HAVE_UCX" IN_LIST definitions)
  set(peal_has_ucx yes)
endif()
if("PEAL_HAVE_PMIX" IN_LIST definitions)
  set(peal_has_pmix yes)
endif()

add_library(test_harness STATIC harness/check.c harness/job.c)
target_include_directories(test_harness PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_harness PUBLIC PkgConfig::cmocka Threads::Threads)

# peal_test_program(target source... [INTERNAL] [LINK library...])
# Links the harness and libpeal. An INTERNAL program may also use the headers and symbols of src/.
function(peal_test_program target)
  cmake_parse_arguments(PARSE_ARGV 1 program INTERNAL "" LINK)
  add_executable(${target} ${program_UNPARSED_ARGUMENTS})
  target_link_libraries(${target} PRIVATE ${program_LINK} test_harness)
  if(program_INTERNAL)
    target_link_libraries(${target} PRIVATE peal_parts)
  else()
    target_link_libraries(${target} PRIVATE peal)
  endif()
endfunction()

# peal_test(name COMMAND target-or-path argument... [PES size...] [option...])
# peal_test(name SCRIPT file argument... [option...])
#
# PES      Runs the command under pealrun, once for each size: 3 adds name.n3 on one host, and 5/2
#          adds name.n5.nodes2, with 5 PEs on 2 nodes that talk through UCX.
# SCRIPT   Runs a bash script that uses harness/harness.sh. Each function test_CASE in it becomes a
#          test name.CASE, with test_CASE as the last argument. Without any, it is one test.
# LABELS   "threads" also runs the test under ThreadSanitizer, and "unsanitized" keeps it from
#          AddressSanitizer.
# ENV      NAME=VALUE...
# TIMEOUT  In seconds; 120 by default.
# NEEDS    Variables or targets. The test is skipped unless each is true, or exists.
# STAGE    rigs, python, outside or long: only `make test-STAGE` runs the test.
#
# A test whose name ends in "nodes" or "nodesN" is labelled "nodes", and needs UCX.
function(peal_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "TIMEOUT;STAGE" "COMMAND;SCRIPT;PES;LABELS;ENV;NEEDS")
  if(DEFINED test_UNPARSED_ARGUMENTS OR NOT (test_COMMAND OR test_SCRIPT))
    message(FATAL_ERROR "peal_test needs a name and a COMMAND or SCRIPT; it got: ${ARGV}")
  endif()

  if(test_SCRIPT)
    list(POP_FRONT test_SCRIPT script)
    get_filename_component(script ${script} ABSOLUTE)
    list(PREPEND test_ENV SOURCE_DIR=${PROJECT_SOURCE_DIR} BUILD_DIR=${PROJECT_BINARY_DIR}
      PEALRUN=$<TARGET_FILE:pealrun> HAS_UCX=${peal_has_ucx} HAS_PMIX=${peal_has_pmix}
      SANITIZED=${PEAL_SANITIZE})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} cases REGEX "^test_[a-z0-9_]+\\(\\)")
    list(TRANSFORM cases REPLACE "^test_([a-z0-9_]+).*" "\\1")
    foreach(case IN LISTS cases)
      peal_test_register(${name}.${case} bash ${script} ${test_SCRIPT} test_${case})
    endforeach()
    if(NOT cases)
      peal_test_register(${name} bash ${script} ${test_SCRIPT})
    endif()
    return()
  endif()

  list(POP_FRONT test_COMMAND program)
  if(TARGET "${program}")
    set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}>)
  endif()
  set(pealrun ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:pealrun>)
  foreach(size IN LISTS test_PES)
    string(REPLACE / .nodes suffix ${size})
    string(REPLACE / ";--nodes;" size ${size})
    peal_test_register(${name}.n${suffix} ${pealrun} -n ${size} ${program} ${test_COMMAND})
  endforeach()
  if(NOT test_PES)
    peal_test_register(${name} ${program} ${test_COMMAND})
  endif()
endfunction()

# Part of peal_test, whose options it reads: adds one test.
function(peal_test_register name)
  set(command ${ARGN})
  if(name MATCHES "nodes[0-9]*$")
    list(APPEND test_LABELS nodes)
    list(APPEND test_NEEDS peal_has_ucx)
  endif()
  foreach(need IN LISTS test_NEEDS)
    if(NOT ${need} AND NOT TARGET ${need})
      set(command sh -c "echo skipped: this build lacks ${need} && exit 77")
    endif()
  endforeach()
  if(NOT test_TIMEOUT)
    set(test_TIMEOUT 120)
  endif()
  list(APPEND test_LABELS ${test_STAGE})
  add_test(NAME ${name} COMMAND ${command} CONFIGURATIONS ${test_STAGE})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${test_TIMEOUT} SKIP_RETURN_CODE 77
    LABELS "${test_LABELS}" ENVIRONMENT "${test_ENV}")
endfunction()

peal_add_subfolders()
