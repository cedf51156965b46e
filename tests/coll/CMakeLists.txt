peal_test_program(coll-algorithms algorithms.c simulator.c INTERNAL)
peal_test(coll.algorithms COMMAND coll-algorithms)
