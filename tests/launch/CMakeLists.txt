foreach(unit pmi_wire pmi_client)
  add_executable(test_${unit} ${unit}.c)
  target_link_libraries(test_${unit} PRIVATE peal_parts PkgConfig::cmocka)
  add_test(NAME launch.${unit} COMMAND test_${unit})
  set_tests_properties(launch.${unit} PROPERTIES TIMEOUT 60)
endforeach()

add_executable(launch_probe probe.c)
target_link_libraries(launch_probe PRIVATE peal_parts)

peal_job_test(NAME launch.exchange PES 1 2 5 TIMEOUT 60 COMMAND launch_probe exchange pealrun)
peal_job_test(NAME launch.threads PES 3 LABELS threads TIMEOUT 60 COMMAND launch_probe threads)

get_target_property(definitions pealrun COMPILE_DEFINITIONS)
if(PEAL_HAVE_HWLOC IN_LIST definitions)
  set(binds yes)
endif()

# Each function named test_CASE in a script is a test of its own.
foreach(topic client failure output signals start)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.sh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} functions REGEX "^test_[a-z0-9_]+\\(\\)")
  foreach(function IN LISTS functions)
    string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" case ${function})
    add_test(NAME launch.${topic}.${case} COMMAND bash ${script} test_${case})
    set_tests_properties(launch.${topic}.${case} PROPERTIES TIMEOUT 60 SKIP_RETURN_CODE 77
      ENVIRONMENT "PEALRUN=$<TARGET_FILE:pealrun>;PROBE=$<TARGET_FILE:launch_probe>;BINDS=${binds}")
  endforeach()
endforeach()
