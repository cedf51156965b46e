# Direct atomics beside the plain updates of an array's owner.
peal_test_program(exclusion-protocol protocol.c routes.c ../job/keys.c INTERNAL)
peal_test_program(exclusion-mixed mixed.c routes.c LINK job_support)

peal_test(exclusion.protocol COMMAND exclusion-protocol PES 1 2 2/2 5/2 LABELS threads)
peal_test(exclusion.protocol.checked COMMAND exclusion-protocol PES 1 ENV PEAL_CHECK=1)
peal_test(exclusion.mixed COMMAND exclusion-mixed PES 1 2 2/2 3/2 LABELS threads)
