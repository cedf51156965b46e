/* One PE's part of the table: what it holds between passes, and the exact check of a pass of adds.
 * The MPI baseline shares this, so nothing here communicates. */
#ifndef BENCH_UPDATES_TABLE_H
#define BENCH_UPDATES_TABLE_H

#include "input.h"

struct table {
    int64_t *words;
    struct part part;
    bool real;         /* the words are doubles */
    int64_t *expected; /* the words after a pass of adds, if they are kept */
};

/* Gives every word its initial value. */
void table_fill(const struct table *table);

/* Counts and mends the words that differ from their initial value. */
uint64_t table_restore(const struct table *table);

/* Works out once what a pass of adds leaves, where that makes the checks cheaper. The table must
 * hold its initial values. table_forget releases the memory. */
void table_expect_adds(struct table *table, const struct input *input, int pe);
void table_forget(struct table *table);

/* Counts the words that are wrong after a pass of adds, and restores the table. */
uint64_t table_check_adds(const struct table *table, const struct input *input, int pe);

#endif
