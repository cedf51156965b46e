# The native collectives. Up to 16 PEs on one host use shared memory, and other jobs use messages.
peal_test_program(collectives-suites main.c exchanges.c failures.c memory.c reductions.c sorts.c)
peal_test_program(collectives-mistakes mistakes.c)
peal_test_program(collectives-radix radix.c INTERNAL)

peal_test(collectives.radix COMMAND collectives-radix)

set(suite COMMAND collectives-suites)
peal_test(collectives.small ${suite} small PES 1 2 3 5/2)
peal_test(collectives.checked ${suite} small PES 3/3 ENV PEAL_CHECK=on)
peal_test(collectives.sort ${suite} sort PES 1 2 3 3/2)
peal_test(collectives.many ${suite} many PES 16 19)
peal_test(collectives.no_ptrace ${suite} no_ptrace PES 2 3)
peal_test(collectives.threads ${suite} threads PES 2 LABELS threads)
peal_test(collectives.no_addresses ${suite} memory short_of_addresses PES 1 3 2/2)
peal_test(collectives.no_memory ${suite} memory short_of_memory PES 2)
peal_test(collectives.kept_memory ${suite} memory kept_memory PES 2)
peal_test(collectives.huge ${suite} huge PES 2 2/2 STAGE long TIMEOUT 600)

set(mistakes SCRIPT ../mistakes/cases.sh $<TARGET_FILE:collectives-mistakes> calls)
peal_test(collectives.mistakes ${mistakes})
peal_test(collectives.mistakes.nodes ${mistakes} --nodes 2)

peal_test(collectives.arguments SCRIPT arguments.sh $<TARGET_FILE:collectives-suites>)
peal_test(collectives.bench SCRIPT bench.sh LABELS unsanitized)
