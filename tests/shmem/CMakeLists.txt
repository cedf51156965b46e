# Black-box tests of OpenSHMEM.
add_library(shmem_support STATIC support.c)
target_link_libraries(shmem_support PUBLIC job_support)

# These expand to thousands of checks, which run too briefly to be worth optimising.
set(typed atomics.c deprecated.c reductions.c transfers.c typed_collectives.c waits.c)
set_source_files_properties(${typed} generics.c PROPERTIES COMPILE_OPTIONS "-O0;-g1")

peal_test_program(shmem-suites main.c collectives.c contexts.c empty.c locks.c pointers.c
  sessions.c signals.c teams.c trial.c ${typed} LINK shmem_support)
foreach(program generics handles lifecycle mistakes no_ptrace profiling wider_types)
  peal_test_program(shmem-${program} ${program}.c LINK shmem_support)
endforeach()

peal_test(shmem.calls COMMAND shmem-suites calls PES 1 2 7 2/2 5/2)
# Checked calls take other paths, which the compiler builds apart.
peal_test(shmem.atomics.checked COMMAND shmem-suites calls every_atomic_of_every_type PES 2
  ENV PEAL_CHECK=1)
peal_test(shmem.collectives COMMAND shmem-suites collectives PES 3 3/3 5/2)
peal_test(shmem.collectives COMMAND shmem-suites collectives PES 11 9/4 LABELS unsanitized)
set(alternating ${CMAKE_CURRENT_SOURCE_DIR}/alternate-hosts.sh 2 $<TARGET_FILE:shmem-suites>)
peal_test(shmem.collectives.alternating COMMAND ${alternating} collectives PES 7/2)
peal_test(shmem.calls.alternating COMMAND ${alternating} calls PES 4/2)
peal_test(shmem.threads COMMAND shmem-suites threads PES 1 2 3 2/2 3/2 LABELS threads)
peal_test(shmem.generics COMMAND shmem-generics PES 3)
peal_test(shmem.profiling COMMAND shmem-profiling PES 2 2/2)
peal_test(shmem.handles COMMAND shmem-handles PES 2 2/2)
peal_test(shmem.restarts COMMAND shmem-lifecycle restarts PES 1 3 3/2)
peal_test(shmem.huge_transfers COMMAND shmem-lifecycle huge_transfers PES 2 2/2 LABELS unsanitized)

# What other people's programs need beyond the specification.
peal_test(shmem.wider_types COMMAND shmem-wider_types PES 2)
peal_test(shmem.wider_types.cxx SCRIPT as-cxx.sh wider_types.c LABELS unsanitized)
peal_test(shmem.std_complex.cxx SCRIPT as-cxx.sh std_complex.cpp)

peal_test(shmem SCRIPT jobs.sh ENV PROBE=$<TARGET_FILE:shmem-lifecycle>
  MISTAKES=$<TARGET_FILE:shmem-mistakes> NO_PTRACE=$<TARGET_FILE:shmem-no_ptrace>
  HARNESS=$<TARGET_FILE:test_harness>)
