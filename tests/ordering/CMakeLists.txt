# What a fence orders, and what delivers a batch session, across the interfaces.
foreach(program fences sessions)
  peal_test_program(ordering-${program} ${program}.c LINK gasnet_par)
  peal_test(ordering.${program} COMMAND ordering-${program} PES 2 2/2 5/2)
endforeach()
peal_test(ordering.fences.checked COMMAND ordering-fences PES 2 ENV PEAL_CHECK=1)

peal_test_program(ordering-sampled sampled.c INTERNAL)
peal_test(ordering.sampled COMMAND ordering-sampled PES 2)
