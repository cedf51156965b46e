# The aggregation engine's bulk paths, and what it gets right without the program's help.
peal_test_program(aggregate-suites main.c blocking.c bulk.c calls.c collectives.c fairness.c
  freeing.c holders.c huge.c large.c locations.c memory.c owners.c paths.c plan.c statuses.c
  LINK job_support)
peal_test_program(aggregate-endings endings.c LINK job_support)
peal_test_program(aggregate-typed typed.c)

# Each job size and each setting draws other trials.
set(suite COMMAND aggregate-suites)
set(two_hop ENV PEAL_ROUTING=two-hop)
peal_test(aggregate.paths ${suite} paths PES 1 2 3 3/3 5/2)
peal_test(aggregate.paths_threads ${suite} paths_threads PES 1)
peal_test(aggregate.paths_threads ${suite} paths_threads PES 2 LABELS threads)
peal_test(aggregate.large ${suite} large PES 2)
peal_test(aggregate.large_sample ${suite} large_sample PES 3 3/3 5/2)
peal_test(aggregate.large_threads ${suite} large_threads PES 2 LABELS threads)
peal_test(aggregate.huge ${suite} huge PES 2)
peal_test(aggregate.two_hop.paths ${suite} paths PES 5 ${two_hop})
peal_test(aggregate.two_hop.paths_threads ${suite} paths_threads PES 3 ${two_hop} LABELS threads)
peal_test(aggregate.two_hop.large ${suite} large_sample PES 4 ${two_hop})
peal_test(aggregate.no_buffers.paths ${suite} paths PES 3 ENV PEAL_BUFFER_SIZE=0)
peal_test(aggregate.small_buffers.paths ${suite} paths PES 3 ENV PEAL_BUFFER_SIZE=40K)
peal_test(aggregate.small_buffers.large ${suite} large_sample PES 2 ENV PEAL_BUFFER_SIZE=1M)
peal_test(aggregate.tiny_buffers.large ${suite} large_sample PES 1 ENV PEAL_BUFFER_SIZE=200K)

peal_test(aggregate.statuses ${suite} statuses PES 1 3)
peal_test(aggregate.owners ${suite} owners PES 1 2 LABELS threads)
peal_test(aggregate.collectives ${suite} collectives PES 1 3 5/2)
peal_test(aggregate.two_hop.collectives ${suite} collectives PES 5 ${two_hop})
peal_test(aggregate.holders ${suite} holders PES 2 2/2 5/2 LABELS threads)
peal_test(aggregate.fairness ${suite} fairness PES 1 3 TIMEOUT 30)

peal_test(aggregate.memory.binary_tree ${suite} memory binary_tree PES 2)
peal_test(aggregate.memory.bushy_tree ${suite} memory bushy_tree PES 3)
peal_test(aggregate.two_hop.memory.binary_tree ${suite} memory binary_tree PES 4 ${two_hop})
peal_test(aggregate.memory.buffers ${suite} memory buffers PES 2)
peal_test(aggregate.memory.short ${suite} memory short_of_memory PES 2)
peal_test(aggregate.memory.no_addresses ${suite} memory short_of_addresses PES 2)
peal_test(aggregate.small_buffers.memory ${suite} memory buffers PES 2 ENV PEAL_BUFFER_SIZE=2000000)

set(endings SCRIPT ../mistakes/cases.sh $<TARGET_FILE:aggregate-endings>)
peal_test(aggregate.endings.correct ${endings} correct LABELS threads)
peal_test(aggregate.endings.correct.nodes ${endings} correct --nodes 2)
peal_test(aggregate.endings.failing ${endings} failing)
peal_test(aggregate.endings.failing.nodes ${endings} failing --nodes 2)

peal_test(aggregate.typed COMMAND aggregate-typed PES 1)
peal_test(aggregate.typed.cxx SCRIPT typed.sh LABELS unsanitized)

# Not labelled "threads": ThreadSanitizer cannot see the order that OpenMP's runtime keeps.
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
  peal_test_program(aggregate-openmp openmp.c LINK job_support OpenMP::OpenMP_C)
endif()
peal_test(aggregate.openmp COMMAND aggregate-openmp PES 2 NEEDS OpenMP_C_FOUND)
