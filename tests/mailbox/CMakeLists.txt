add_executable(mailbox-tests
  endings.c errors.c events.c fixture.c frames.c hostile.c kill.c main.c messages.c)
target_link_libraries(mailbox-tests PRIVATE peal_parts)

function(mailbox_test name labels)
  add_test(NAME mailbox.${name} COMMAND ${ARGN})
  set_tests_properties(mailbox.${name} PROPERTIES
    TIMEOUT 120 SKIP_RETURN_CODE 77 LABELS "${labels}" PROCESSORS 2)
endfunction()

foreach(group messages events errors kill endings hostile)
  mailbox_test(local.${group} threads mailbox-tests local ${group}.*)
endforeach()
foreach(group messages events errors kill endings frames)
  mailbox_test(tcp.${group} threads mailbox-tests tcp ${group}.*)
endforeach()
mailbox_test(same_host "" mailbox-tests same-host events.slots_* messages.every_size_*)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(example ${here}/example.sh $<TARGET_FILE:example-kv-server> $<TARGET_FILE:example-kv-client>)
string(MD5 build_name ${PROJECT_BINARY_DIR})
mailbox_test(example.local "" ${example} kv-${build_name})
mailbox_test(example.port "" ${example} :0)
mailbox_test(bench "" ${here}/bench.sh $<TARGET_FILE:peal-bench> $<TARGET_FILE:pealrun>)

add_executable(mailbox-stuck stuck.c)
target_include_directories(mailbox-stuck PRIVATE ..)
target_link_libraries(mailbox-stuck PRIVATE job_checks)
peal_script_cases(cases ${here}/waits.sh)
foreach(case IN LISTS cases)
  add_test(NAME mailbox.waits.${case} COMMAND bash ${here}/waits.sh test_${case})
  set_tests_properties(mailbox.waits.${case} PROPERTIES TIMEOUT 60
    ENVIRONMENT "PEALRUN=$<TARGET_FILE:pealrun>;STUCK=$<TARGET_FILE:mailbox-stuck>")
endforeach()

function(mailbox_rig name)
  set(command bash ${here}/${name}.sh ${ARGN})
  if(name STREQUAL verbs AND NOT peal_has_ucx)
    set(command sh -c "echo skipped: built without UCX && exit 77")
  endif()
  add_test(NAME rig.mailbox.${name} CONFIGURATIONS rigs COMMAND ${command})
  set_tests_properties(rig.mailbox.${name} PROPERTIES
    LABELS rig TIMEOUT 400 SKIP_RETURN_CODE 77 RUN_SERIAL ON)
endfunction()

mailbox_rig(namespaces $<TARGET_FILE:mailbox-tests>)
mailbox_rig(verbs ${PROJECT_BINARY_DIR}/guest $<TARGET_FILE:mailbox-tests> $<TARGET_FILE:peal-bench>)
