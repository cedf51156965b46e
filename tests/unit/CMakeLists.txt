# One cmocka program for each part of the library that works without a job.
function(peal_unit_test name)
  add_executable(unit-${name} ${name}.c)
  target_link_libraries(unit-${name} PRIVATE peal_parts PkgConfig::cmocka)
  add_test(NAME unit.${name} COMMAND unit-${name})
  set_tests_properties(unit.${name} PROPERTIES TIMEOUT 120 LABELS "${ARGN}")
endfunction()

peal_unit_test(apply)
peal_unit_test(arena)
peal_unit_test(batch)
peal_unit_test(bell threads)
peal_unit_test(buffer threads)
peal_unit_test(columns)
peal_unit_test(divisor)
peal_unit_test(doorbell)
peal_unit_test(lock threads)
peal_unit_test(ring threads)
peal_unit_test(settings)
peal_unit_test(word threads)

add_test(NAME unit.peal-info COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/peal-info.sh
  ${PROJECT_SOURCE_DIR} $<TARGET_FILE:peal-info> ${PROJECT_VERSION})
set_tests_properties(unit.peal-info PROPERTIES TIMEOUT 60)
