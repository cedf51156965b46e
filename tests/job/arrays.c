/* What arrays.h declares. */
#include "arrays.h"

#include <stdlib.h>

static uint64_t count_on(int pe, shape form, uint64_t size)
{
    switch (form) {
    case SHAPE_UNEVEN:
        return pe % 3 == 1 ? 0 : size / 2 + 37 * (uint64_t)pe + 1;
    case SHAPE_ONE_WORD:
        return pe == n_pes - 1;
    case SHAPE_BALANCED:
        return (size + (uint64_t)(n_pes - 1 - pe)) / (uint64_t)n_pes;
    default:
        return size;
    }
}

layout layout_make(shape form, uint64_t size, peal_distribution distribution)
{
    layout made = {.distribution = distribution};
    for (int pe = 0; pe < n_pes; pe++) {
        made.counts[pe] = count_on(pe, form, size);
        made.total += made.counts[pe];
    }
    return made;
}

element layout_element(const layout *where, uint64_t position)
{
    element at = {0, position};
    while (at.index >= where->counts[at.pe])
        at.index -= where->counts[at.pe++];
    return at;
}

uint64_t layout_global_index(const layout *where, element at)
{
    if (where->distribution == PEAL_CYCLIC)
        return at.index * (uint64_t)n_pes + (uint64_t)at.pe;
    uint64_t index = at.index;
    for (int pe = 0; pe < at.pe; pe++)
        index += where->counts[pe];
    return index;
}

peal_array array_of(void *memory, uint64_t count, peal_type type, peal_distribution distribution,
                    size_t item_size)
{
    peal_array_options options = {sizeof options, type, distribution, item_size};
    peal_array array = 0;
    CHECK_OK(peal_array_register(memory, count, &options, &array));
    CHECK(array != 0);
    return array;
}

peal_handler handler_of(void (*function)(const peal_call *call), size_t payload_size, void *user)
{
    peal_handler handler = 0;
    CHECK_OK(peal_handler_register(function, payload_size, user, &handler));
    CHECK(handler != 0);
    return handler;
}

table table_open(uint64_t count)
{
    int64_t *words = zeroed(count, sizeof *words);
    return (table){array_of(words, count, PEAL_INT64, PEAL_CYCLIC, 0), words};
}

void table_close(table closing)
{
    CHECK_OK(peal_array_unregister(closing.array));
    free(closing.words);
}
