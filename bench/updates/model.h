/* What each kind of case must do to the table, and the exact check that it did. */
#ifndef BENCH_UPDATES_MODEL_H
#define BENCH_UPDATES_MODEL_H

#include "workload.h"

enum effect {
    EFFECT_ADD,
    EFFECT_INC,
    EFFECT_FETCH_ADD,
    EFFECT_PROBE,
    EFFECT_PROBE_REPLY,
    EFFECT_GET,
    EFFECT_PUT,
    EFFECT_PUT_SIGNAL,
};

/* Fills `values` for one pass: with what puts send, or with a word that no fetch can return. */
void model_prepare(const struct workload *load, enum effect effect);

/* Checks every word of the table and every fetched value after a pass, and leaves the table as it
 * was at first. Collective. Returns the number of wrong results that this PE found. */
uint64_t model_check(const struct workload *load, enum effect effect);

/* Takes `amount` from the word at each offset. */
void model_subtract(int64_t *table, const uint64_t *offsets, size_t count, int64_t amount);

/* Counts and mends the words that differ from initial_word; table[0] has global index `first`. */
uint64_t model_restore(int64_t *table, size_t words, uint64_t first);

#endif
