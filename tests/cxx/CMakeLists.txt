# Tests of peal.hpp, and of C++ exceptions in the C interfaces. Unoptimised, to compile quickly.
foreach(program c_handlers interface)
  peal_cxx_program(cxx-${program} ${program}.cpp ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cxx-${program}
    -O0 -pedantic -I${PROJECT_SOURCE_DIR}/tests)
endforeach()

peal_test(cxx.interface COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cxx-interface
  PES 1 2 3 3/2 NEEDS cxx-interface LABELS threads)
peal_test(cxx.two_hops COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cxx-interface
  PES 3 NEEDS cxx-interface ENV PEAL_ROUTING=two-hop)
peal_test(cxx SCRIPT endings.sh NEEDS cxx-interface)
peal_test(cxx SCRIPT compilers.sh NEEDS cxx-interface LABELS unsanitized)
