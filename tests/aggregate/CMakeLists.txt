# The aggregation engine's bulk paths, and what it gets right without the program's help.
add_executable(aggregate-suites main.c blocking.c bulk.c calls.c collectives.c fairness.c freeing.c
  holders.c huge.c large.c locations.c memory.c owners.c paths.c plan.c statuses.c)
add_executable(aggregate-endings endings.c)
add_executable(aggregate-typed typed.c)
foreach(program aggregate-suites aggregate-endings aggregate-typed)
  target_include_directories(${program} PRIVATE ../job)
  target_link_libraries(${program} PRIVATE job_checks)
endforeach()

# `command` is a suite, or a list of a suite and a case. The rest is for peal_job_test.
function(add_suite name command)
  peal_job_test(NAME aggregate.${name} ${ARGN} COMMAND aggregate-suites ${command})
endfunction()

# Each job size and each setting draws other trials.
set(two_hop ONE_HOST ENV PEAL_ROUTING=two-hop)
add_suite(paths paths PES 3 2 1)
add_suite(paths_threads paths_threads PES 1 2 ONE_HOST LABELS threads)
add_suite(large large PES 2 ONE_HOST)
add_suite(large_sample large_sample PES 3)
add_suite(large_threads large_threads PES 2 ONE_HOST LABELS threads)
add_suite(huge huge PES 2 ONE_HOST)
add_suite(two_hop.paths paths PES 5 ${two_hop})
add_suite(two_hop.paths_threads paths_threads PES 3 ${two_hop} LABELS threads)
add_suite(two_hop.large large_sample PES 4 ${two_hop})
add_suite(no_buffers.paths paths PES 3 ONE_HOST ENV PEAL_BUFFER_SIZE=0)
add_suite(small_buffers.paths paths PES 3 ONE_HOST ENV PEAL_BUFFER_SIZE=40K)
add_suite(small_buffers.large large_sample PES 2 ONE_HOST ENV PEAL_BUFFER_SIZE=1M)
add_suite(tiny_buffers.large large_sample PES 1 ENV PEAL_BUFFER_SIZE=200K)

add_suite(statuses statuses PES 1 3 ONE_HOST)
add_suite(owners owners PES 1 2 ONE_HOST LABELS threads)
add_suite(collectives collectives PES 3 1)
add_suite(two_hop.collectives collectives PES 5 ${two_hop})
add_suite(holders holders PES 2 LABELS threads)
add_suite(fairness fairness PES 1 3 ONE_HOST TIMEOUT 30)

add_suite(memory.binary_tree "memory;binary_tree" PES 2 ONE_HOST)
add_suite(memory.bushy_tree "memory;bushy_tree" PES 3 ONE_HOST)
add_suite(two_hop.memory.binary_tree "memory;binary_tree" PES 4 ${two_hop})
add_suite(memory.buffers "memory;buffers" PES 2 ONE_HOST)
add_suite(memory.short "memory;short_of_memory" PES 2 ONE_HOST)
add_suite(memory.no_addresses "memory;short_of_addresses" PES 2 ONE_HOST)
add_suite(small_buffers.memory "memory;buffers" PES 2 ONE_HOST ENV PEAL_BUFFER_SIZE=2000000)

foreach(group correct failing)
  set(command ${CMAKE_CURRENT_SOURCE_DIR}/../mistakes/cases.sh $<TARGET_FILE:aggregate-endings>
    ${group} $<TARGET_FILE:pealrun>)
  peal_own_test(aggregate.endings.${group} ${command})
  peal_own_test(aggregate.endings.${group}.nodes ${command} --nodes 2)
endforeach()
set_tests_properties(aggregate.endings.correct PROPERTIES LABELS threads)

peal_job_test(NAME aggregate.typed PES 1 COMMAND aggregate-typed)
peal_own_test(aggregate.typed.cxx ${CMAKE_CURRENT_SOURCE_DIR}/typed.sh ${CMAKE_CURRENT_SOURCE_DIR}
  ${PROJECT_BINARY_DIR})

# Not labelled "threads": ThreadSanitizer cannot see the order that OpenMP's runtime keeps.
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
  add_executable(aggregate-openmp openmp.c)
  target_include_directories(aggregate-openmp PRIVATE ../job)
  target_link_libraries(aggregate-openmp PRIVATE job_checks OpenMP::OpenMP_C)
  peal_job_test(NAME aggregate.openmp PES 2 ONE_HOST COMMAND aggregate-openmp)
else()
  peal_own_test(aggregate.openmp sh -c "echo skipped: the compiler has no OpenMP && exit 77")
endif()
