# What a program can do wrong, and what Peal then says: docs/checks.md.
add_executable(mistakes-cases main.c collectives.c correct.c gasnet.c hangs.c misuse.c)
target_include_directories(mistakes-cases PRIVATE ../job)
target_link_libraries(mistakes-cases PRIVATE job_checks)

function(add_twin name)
  add_executable(twin-${name} twin.c)
  target_compile_definitions(twin-${name} PRIVATE ${ARGN})
  target_link_libraries(twin-${name} PRIVATE peal)
endfunction()
add_twin(plain)
add_twin(other-code FACTOR=5)
add_twin(swapped SWAPPED)
add_twin(larger WORDS=4000)

function(add_mistakes name)
  peal_own_test(${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "PEALRUN=$<TARGET_FILE:pealrun>;PROBE=$<TARGET_FILE:twin-plain>;SANITIZED=${PEAL_SANITIZE}")
endfunction()

foreach(group collectives hangs gasnet misuse checked correct)
  set(command ${CMAKE_CURRENT_SOURCE_DIR}/cases.sh $<TARGET_FILE:mistakes-cases> ${group}
    $<TARGET_FILE:pealrun>)
  add_mistakes(mistakes.${group} ${command})
  # A sanitized job is slow to start, and the other groups find the same code on one host.
  if(NOT PEAL_SANITIZE OR group STREQUAL hangs)
    add_mistakes(mistakes.${group}.nodes ${command} --nodes 2)
  endif()
endforeach()

peal_script_cases(cases ${CMAKE_CURRENT_SOURCE_DIR}/starts.sh)
foreach(case IN LISTS cases)
  add_mistakes(mistakes.${case} ${CMAKE_CURRENT_SOURCE_DIR}/starts.sh ${case})
endforeach()
