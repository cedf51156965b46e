/* The ids of arrays, user operations and containers, and the public handles that carry them.
 * Records name an id, so it must be short and the same on every PE, and a public handle has 32
 * bits. base/handle_table.h gives neither. */
#ifndef PEAL_AGGREGATE_IDS_H
#define PEAL_AGGREGATE_IDS_H

#include <stdbool.h>
#include <stdint.h>

#define ID_BITS 14
#define ID_COUNT (1U << ID_BITS)

/* The ids that are in use. Empty when zeroed. */
struct id_set {
    uint64_t words[ID_COUNT / 64];
};

static inline void id_set_add(struct id_set *set, unsigned id)
{
    set->words[id / 64] |= UINT64_C(1) << id % 64;
}

static inline void id_set_remove(struct id_set *set, unsigned id)
{
    set->words[id / 64] &= ~(UINT64_C(1) << id % 64);
}

/* The lowest id from `first` on that is in the set, or that is not. ID_COUNT if there is none. */
unsigned id_set_next_used(const struct id_set *set, unsigned first);
unsigned id_set_next_free(const struct id_set *set, unsigned first);

/* Returns a generation times ID_COUNT, plus the id. It is never 0. Only set-up calls use this, so
 * the PEs get the same handles. */
uint32_t id_new_handle(unsigned id);

#endif
