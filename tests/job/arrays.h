/* Distributed arrays for the aggregation tests. */
#ifndef PEAL_TESTS_ARRAYS_H
#define PEAL_TESTS_ARRAYS_H

#include "harness/job.h"

typedef enum shape {
    SHAPE_EVEN,
    SHAPE_UNEVEN,   /* every PE has a different count, and every third has none */
    SHAPE_ONE_WORD, /* the last PE has one element, the others none */
    SHAPE_BALANCED  /* `size` elements in all, spread as evenly as possible */
} shape;

/* Where an array's elements live, worked out without Peal's help. */
typedef struct layout {
    peal_distribution distribution;
    uint64_t counts[MAX_PES];
    uint64_t total;
} layout;

typedef struct element {
    int pe;
    uint64_t index;
} element;

layout layout_make(shape form, uint64_t size, peal_distribution distribution);

/* Element `position` when PE 0's are counted first, then PE 1's, whatever the distribution. */
element layout_element(const layout *where, uint64_t position);
uint64_t layout_global_index(const layout *where, element at);

/* Collective. */
peal_array array_of(void *memory, uint64_t count, peal_type type, peal_distribution distribution,
                    size_t item_size);
peal_handler handler_of(void (*function)(const peal_call *call), size_t payload_size, void *user);

/* A cyclic array of zeroed words in private memory. Opening and closing are collective. */
typedef struct table {
    peal_array array;
    int64_t *words;
} table;

table table_open(uint64_t count);
void table_close(table closing);

#endif
