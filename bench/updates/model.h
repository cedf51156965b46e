/* What each kind of case must do to the table, and the exact check that it did. */
#ifndef BENCH_UPDATES_MODEL_H
#define BENCH_UPDATES_MODEL_H

#include "workload.h"

enum effect {
    EFFECT_ADD,
    EFFECT_FETCH_ADD, /* of operands from 1 to 255 */
    EFFECT_PROBE,
    EFFECT_PROBE_REPLY,
    EFFECT_GET,
    EFFECT_PUT,
    EFFECT_PUT_SIGNAL,
};

static inline bool effect_probes(enum effect effect)
{
    return effect == EFFECT_PROBE || effect == EFFECT_PROBE_REPLY;
}

/* The workload's arrays that such a case and its check need. */
unsigned model_uses(enum effect effect);

/* Fills `values` for one pass: with what puts send, or with a word that no fetch can return. */
void model_prepare(const struct workload *load, enum effect effect);

/* Checks every word of the table and every fetched value after a pass, and leaves the table as it
 * was at first. Collective. Returns the number of wrong results that this PE found. */
uint64_t model_check(const struct workload *load, enum effect effect);

#endif
