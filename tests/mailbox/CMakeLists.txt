add_executable(mailbox-tests errors.c events.c fixture.c hostile.c kill.c main.c messages.c)
target_link_libraries(mailbox-tests PRIVATE peal_parts)

function(mailbox_test name labels)
  add_test(NAME mailbox.${name} COMMAND ${ARGN})
  set_tests_properties(mailbox.${name} PROPERTIES
    TIMEOUT 120 SKIP_RETURN_CODE 77 LABELS "${labels}" PROCESSORS 2)
endfunction()

foreach(group messages events errors kill hostile)
  mailbox_test(local.${group} threads mailbox-tests local ${group}.*)
endforeach()
foreach(group messages events errors kill)
  mailbox_test(ucx.${group} "" mailbox-tests messages ${group}.*)
endforeach()
mailbox_test(same_host "" mailbox-tests same-host events.slots_* messages.every_size_*)
