/* The inner loops of the bulk calls: sorting an array of global indices into lanes. */
#ifndef PEAL_AGGREGATE_SCATTER_H
#define PEAL_AGGREGATE_SCATTER_H

#include "aggregate/issue.h"

/* In items. Hardware prefetchers stop at the edge of a page. */
#define STREAM_AHEAD 512

/* Stages a checked request once for each index, with successive operands and reply indices. */
void scatter(const char *routine, int context, struct request request, const uint64_t *indices,
             size_t count);

#endif
