# Streams, and what the aggregation engine offers to any container.
peal_test_program(stream-suites main.c calls.c handlers.c trials.c)
peal_test_program(stream-engine engine.c INTERNAL)
peal_test_program(stream-endings endings.c INTERNAL)

set(suite COMMAND stream-suites)
set(two_hop ENV PEAL_ROUTING=two-hop)
peal_test(stream.plain ${suite} plain PES 1 2 3 3/2)
peal_test(stream.threads ${suite} threads PES 1 2 LABELS threads)
peal_test(stream.checked ${suite} plain random_trials PES 2 ENV PEAL_CHECK=1)
peal_test(stream.two_hop.plain ${suite} plain PES 5 ${two_hop})
peal_test(stream.two_hop.threads ${suite} threads PES 3 ${two_hop} LABELS threads)
peal_test(stream.many ${suite} many PES 2)
peal_test(stream.memory ${suite} memory PES 2)
peal_test(stream.two_hop.memory ${suite} memory PES 4 ${two_hop})

peal_test(stream.engine COMMAND stream-engine all PES 1 3 2/2 LABELS threads)
peal_test(stream.engine.memory COMMAND stream-engine memory PES 2 LABELS unsanitized)
peal_test(stream.two_hop.engine COMMAND stream-engine all PES 5 ${two_hop})

set(endings SCRIPT ../mistakes/cases.sh $<TARGET_FILE:stream-endings>)
peal_test(stream.endings.correct ${endings} correct)
peal_test(stream.endings.failing ${endings} failing)
peal_test(stream.endings.checked ${endings} checked LABELS unsanitized)
