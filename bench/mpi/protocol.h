/* What peal-bench and its MPI baseline say to each other.
 *
 * Rank 0 reads a `struct input` from standard input, and then the process id of each PE. It
 * prints BASELINE_READY. To each `struct baseline_round` it answers with a line: BASELINE_RESULT,
 * the seconds and the number of wrong results. The program ends when its input does.
 *
 * The layout is LAYOUT_BLOCK. With OPERANDS_NONE the work is a gather, and otherwise adds. */
#ifndef BENCH_MPI_PROTOCOL_H
#define BENCH_MPI_PROTOCOL_H

#include "updates/input.h"

#define BASELINE_READY "baseline ready"
#define BASELINE_RESULT "baseline result "

enum baseline_form {
    FORM_PLAIN,
    FORM_BLOCKED,
    FORMS
};

struct baseline_round {
    uint64_t form, passes;
};

#endif
