#include "container/exchange.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "coll/collective.h"
#include "container/result_memory.h"
#include "transport/topology.h"

void exchange_result_free(peal_result *result)
{
    result_memory_put(result->items);
    result_memory_put(result->values);
    result_memory_put(result->counts);
    *result = (peal_result){0};
}

static struct transfer *new_transfers(void)
{
    size_t size = (size_t)topology()->n_pes * sizeof(struct transfer);
    return memset(must_realloc(NULL, size), 0, size); /* glibc's calloc is slower */
}

/* Allocates a result for the receive sizes, and points the targets into it. */
static peal_status prepare_result(struct transfer *transfers, size_t item_size, peal_result *result)
{
    size_t n_pes = (size_t)topology()->n_pes, total = 0;
    for (size_t pe = 0; pe < n_pes; pe++)
        if (__builtin_add_overflow(total, transfers[pe].receive_size, &total))
            return PEAL_ERR_OVERFLOW;
    char *target = result->items = result_memory_get(total, 1);
    result->counts = result_memory_get(n_pes, sizeof *result->counts);
    if (!result->items || !result->counts)
        return PEAL_ERR_MEMORY;
    result->count = total / item_size;
    for (size_t pe = 0; pe < n_pes; target += transfers[pe++].receive_size) {
        transfers[pe].target = target;
        result->counts[pe] = transfers[pe].receive_size / item_size;
    }
    return PEAL_OK;
}

/* The rest of a call whose sends are set. Frees `transfers`. */
static peal_status finish(struct agreement *agreement, struct transfer *transfers, bool allgather,
                          size_t item_size, peal_result *result)
{
    transfer_sizes(agreement, transfers);
    peal_result received = {0};
    if (agreement->status == PEAL_OK)
        agreement->status = prepare_result(transfers, item_size, &received);
    peal_status status =
        allgather ? transfer_allgather(agreement, transfers) : transfer_all(agreement, transfers);
    free(transfers);
    if (status == PEAL_OK)
        *result = received;
    else
        exchange_result_free(&received);
    return status;
}

peal_status exchange_gather(struct agreement *agreement, int root, const void *items, size_t count,
                            size_t item_size, peal_result *result)
{
    struct transfer *transfers = new_transfers();
    for (int pe = 0; pe < topology()->n_pes; pe++)
        if (root == COLL_TO_ALL || root == pe)
            transfers[pe] = (struct transfer){.source = items, .send_size = count * item_size};
    return finish(agreement, transfers, root == COLL_TO_ALL, item_size, result);
}

peal_status exchange_blocks(struct agreement *agreement, const void *items, const size_t *counts,
                            size_t item_size, peal_result *result)
{
    struct transfer *transfers = new_transfers();
    const char *source = items;
    for (int pe = 0; agreement->status == PEAL_OK && source && pe < topology()->n_pes; pe++) {
        transfers[pe] = (struct transfer){.source = source, .send_size = counts[pe] * item_size};
        source += transfers[pe].send_size;
    }
    return finish(agreement, transfers, false, item_size, result);
}

static peal_status count_by_pe(const int *pes, size_t count, size_t *counts)
{
    unsigned n_pes = (unsigned)topology()->n_pes;
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY((unsigned)pes[i] >= n_pes))
            return PEAL_ERR_PE;
        counts[pes[i]]++;
    }
    return PEAL_OK;
}

ALWAYS_INLINE void distribute(char *grouped, size_t *next, const char *items, const int *pes,
                              size_t count, size_t item_size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(grouped + next[pes[i]]++ * item_size, items + i * item_size, item_size);
}

/* A counting sort by PE. `next` has room for a number for each. */
static void group_by_pe(char *grouped, const size_t *counts, size_t *next, const char *items,
                        const int *pes, size_t count, size_t item_size)
{
    for (int pe = 0; pe < topology()->n_pes; pe++)
        next[pe] = pe ? next[pe - 1] + counts[pe - 1] : 0;
    if (item_size == 4)
        distribute(grouped, next, items, pes, count, 4);
    else if (item_size == 8)
        distribute(grouped, next, items, pes, count, 8);
    else if (item_size == 16)
        distribute(grouped, next, items, pes, count, 16);
    else
        distribute(grouped, next, items, pes, count, item_size);
}

peal_status exchange_by_pe(struct agreement *agreement, const void *items, const int *pes,
                           size_t count, size_t item_size, peal_result *result)
{
    size_t n_pes = (size_t)topology()->n_pes, *counts = must_calloc(2 * n_pes, sizeof *counts);
    char *grouped = NULL;
    if (agreement->status == PEAL_OK) {
        grouped = result_memory_get(count, item_size);
        agreement->status = grouped ? count_by_pe(pes, count, counts) : PEAL_ERR_MEMORY;
        if (agreement->status == PEAL_OK)
            group_by_pe(grouped, counts, counts + n_pes, items, pes, count, item_size);
    }
    peal_status status = exchange_blocks(agreement, grouped, counts, item_size, result);
    result_memory_put(grouped);
    free(counts);
    return status;
}
