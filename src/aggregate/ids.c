#include "aggregate/ids.h"

static unsigned next_bit(const struct id_set *set, unsigned first, uint64_t invert)
{
    for (unsigned id = first; id < ID_COUNT; id = (id | 63) + 1) {
        uint64_t bits = (set->words[id / 64] ^ invert) >> id % 64;
        if (bits)
            return id + (unsigned)__builtin_ctzll(bits);
    }
    return ID_COUNT;
}

unsigned id_set_next_used(const struct id_set *set, unsigned first)
{
    return next_bit(set, first, 0);
}

unsigned id_set_next_free(const struct id_set *set, unsigned first)
{
    return next_bit(set, first, UINT64_MAX);
}

uint32_t id_new_handle(unsigned id)
{
    static uint32_t generation;
    generation = generation % (UINT32_MAX >> ID_BITS) + 1;
    return generation << ID_BITS | id;
}
