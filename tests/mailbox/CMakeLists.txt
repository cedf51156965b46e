peal_test_program(mailbox-tests
  discards.c endings.c errors.c events.c fixture.c frames.c hostile.c kill.c main.c messages.c INTERNAL)
peal_test_program(mailbox-stuck stuck.c)

foreach(group messages events errors kill endings discards hostile)
  peal_test(mailbox.local.${group} COMMAND mailbox-tests local ${group}.* LABELS threads)
endforeach()
foreach(group messages events errors kill endings discards frames)
  peal_test(mailbox.tcp.${group} COMMAND mailbox-tests tcp ${group}.* LABELS threads)
endforeach()
peal_test(mailbox.same_host COMMAND mailbox-tests same-host events.slots_* messages.every_size_*)

set(example example.sh $<TARGET_FILE:example-kv-server> $<TARGET_FILE:example-kv-client>)
string(MD5 build_name ${PROJECT_BINARY_DIR})
peal_test(mailbox.example.local SCRIPT ${example} kv-${build_name})
peal_test(mailbox.example.port SCRIPT ${example} :0)
peal_test(mailbox.bench SCRIPT bench.sh $<TARGET_FILE:peal-bench> $<TARGET_FILE:pealrun>)
peal_test(mailbox.waits SCRIPT waits.sh ENV STUCK=$<TARGET_FILE:mailbox-stuck> TIMEOUT 60)

peal_test(rig.mailbox.namespaces SCRIPT namespaces.sh $<TARGET_FILE:mailbox-tests>
  STAGE rigs TIMEOUT 400)
peal_test(rig.mailbox.verbs SCRIPT verbs.sh ${PROJECT_BINARY_DIR}/guest
  $<TARGET_FILE:mailbox-tests> $<TARGET_FILE:peal-bench> STAGE rigs TIMEOUT 400 NEEDS peal_has_ucx)
