peal_test_program(options-sizes sizes.c)
peal_test(options.sizes COMMAND options-sizes LABELS threads)
