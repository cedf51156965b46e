# What a fence orders, and what delivers a batch session, across the interfaces.
foreach(program fences sessions)
  add_executable(ordering-${program} ${program}.c)
  target_include_directories(ordering-${program} PRIVATE ../job ../gasnet)
  target_link_libraries(ordering-${program} PRIVATE gasnet_par)
  peal_job_test(NAME ordering.${program} PES 2 COMMAND ordering-${program})
endforeach()
peal_job_test(NAME ordering.fences.checked PES 2 ONE_HOST ENV PEAL_CHECK=1 COMMAND ordering-fences)

add_executable(ordering-sampled sampled.c)
target_link_libraries(ordering-sampled PRIVATE peal_parts)
peal_job_test(NAME ordering.sampled PES 2 ONE_HOST COMMAND ordering-sampled)
