# Each C file is a cmocka program for a part of the library that works without a job.
set(threaded buffer event_count lock ring settings starts word)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  peal_test_program(unit-${name} ${source} INTERNAL)
  if(name IN_LIST threaded)
    peal_test(unit.${name} COMMAND unit-${name} LABELS threads)
  else()
    peal_test(unit.${name} COMMAND unit-${name})
  endif()
endforeach()

peal_test(unit.peal-info SCRIPT peal-info.sh $<TARGET_FILE:peal-info> ${PROJECT_VERSION})
