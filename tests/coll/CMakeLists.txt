peal_test_program(coll-algorithms algorithms.c simulator.c INTERNAL LINK PkgConfig::cmocka)
peal_test(coll.algorithms COMMAND coll-algorithms)
