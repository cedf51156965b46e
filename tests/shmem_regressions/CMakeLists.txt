# What other people's OpenSHMEM programs need beyond the specification, and the edges of handles.
add_executable(shmem-wider-types wider_types.c)
target_link_libraries(shmem-wider-types PRIVATE peal)
peal_job_test(NAME shmem.wider_types PES 2 COMMAND shmem-wider-types)

foreach(source wider_types.c std_complex.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME shmem.${name}.cxx
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/as-cxx.sh ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
      ${source})
  set_tests_properties(shmem.${name}.cxx PROPERTIES TIMEOUT 120)
endforeach()

add_executable(shmem-handles handles.c)
target_include_directories(shmem-handles PRIVATE ../job)
target_link_libraries(shmem-handles PRIVATE job_checks)
peal_job_test(NAME shmem.handles PES 2 COMMAND shmem-handles)
