# The map, and the table that holds one context's part of it.
peal_test_program(map-table table.c INTERNAL)
peal_test_program(map-suites main.c calls.c handlers.c memory.c model.c trials.c)

peal_test(map.table COMMAND map-table)

# Each job size draws other trials.
set(suite COMMAND map-suites)
set(two_hop ENV PEAL_ROUTING=two-hop)
peal_test(map.plain ${suite} plain PES 1 2 3 3/2)
peal_test(map.threads ${suite} threads PES 1 2 LABELS threads)
peal_test(map.large ${suite} large PES 2)
peal_test(map.checked ${suite} plain random_trials PES 2 ENV PEAL_CHECK=1)
peal_test(map.two_hop.plain ${suite} plain PES 5 ${two_hop})
peal_test(map.two_hop.threads ${suite} threads PES 3 ${two_hop} LABELS threads)

foreach(case words strings many_maps no_addresses no_data no_memory)
  peal_test(map.memory.${case} ${suite} memory ${case} PES 2)
endforeach()
