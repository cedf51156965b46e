#!/bin/bash
# Usage: arguments.sh SUITES
# PEs that differ in an argument get one line for each call, which names the argument.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

expect 0 "$PEALRUN" -n 3 "$1" small different_arguments
differ="the arguments differ between PEs: the"
output_counts 24 "^peal: PE 0: peal_[a-z_]+: $differ "
some_pe_said "peal_allreduce: $differ count is 0 on PE 0 and 100000 on PE 1$"
some_pe_said "peal_allreduce: $differ operation is PEAL_ADD on PE 0 and PEAL_MAX on PE 2$"
some_pe_said "peal_allreduce: $differ type is PEAL_INT64 on PE 0 and PEAL_UINT64 on PE 2$"
some_pe_said "peal_sort: $differ key type is PEAL_INT64 on PE 0 and PEAL_DOUBLE on PE 2$"
some_pe_said "peal_gather_to: $differ root is 0 on PE 0 and 1 on PE 2$"
some_pe_said "peal_sort: $differ value size is 0 on PE 0 and 8 on PE 1$"
