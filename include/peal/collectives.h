/* Collective operations on ordinary memory: reductions, broadcast, gather, scan, exchange and sort.
 * peal.h includes this.
 *
 * Every call here is collective, and completes aggregated operations as peal_barrier does. Their
 * handlers may write the call's input, but must neither move it nor change its count. Each call
 * fails on every PE or on none: with PEAL_ERR_ARGUMENT if an argument is bad or differs between PEs
 * where it may not, with PEAL_ERR_OVERFLOW or with PEAL_ERR_MEMORY. A call that fails zeroes its
 * result and changes nothing else. A pointer to no items may be NULL, and items need no alignment.
 * If PEs make different calls, the job ends with a message that names both. If they differ
 * only in an argument, PE 0 prints a line that says how. */
#include <peal.h>

#ifndef PEAL_COLLECTIVES_H
#define PEAL_COLLECTIVES_H

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces each of `count` values with its reduction over all PEs, which get the same bits. `op` is
 * PEAL_ADD, PEAL_MIN or PEAL_MAX, or for integers PEAL_AND, PEAL_OR or PEAL_XOR. The count, type
 * and operation are the same on every PE. */
peal_status peal_allreduce(void *values, size_t count, peal_type type, peal_op op);

/* The same over PEs 0 to this one, or for the exclusive scan to the one before it. PE 0 then gets
 * the identity of `op`. */
peal_status peal_scan(void *values, size_t count, peal_type type, peal_op op);
peal_status peal_exclusive_scan(void *values, size_t count, peal_type type, peal_op op);

/* Copies the root's `size` bytes to every other PE. Also fails with PEAL_ERR_PE. */
peal_status peal_broadcast(void *memory, size_t size, int root);

/* Items that a collective call gives. Each array is aligned to 64 bytes and may be written, and it
 * lasts until peal_result_free, even if the job ends first. */
typedef struct peal_result {
    size_t count;
    void *items;    /* a sort's keys */
    void *values;   /* a sort's values, or NULL */
    size_t *counts; /* how many items came from each PE; NULL after a sort */
} peal_result;

/* Releases a result's memory and zeroes it. It is not collective and needs no job, and any thread
 * may call it. NULL and a zeroed result are allowed. */
void peal_result_free(peal_result *result);

/* Give every PE, or the root alone, each PE's `count` items in the order of the PEs. Counts may
 * differ, but the item size and the root may not. The other PEs get no items. peal_gather_to also
 * fails with PEAL_ERR_PE. */
peal_status peal_allgather(const void *items, size_t count, size_t item_size, peal_result *result);
peal_status peal_gather_to(int root, const void *items, size_t count, size_t item_size,
                           peal_result *result);

/* Sends the first counts[0] items to PE 0, the next counts[1] to PE 1, and so on. The result has
 * the blocks that came, in the order of their senders. */
peal_status peal_exchange(const void *items, const size_t *counts, size_t item_size,
                          peal_result *result);

/* Sends item i to pes[i]. The result has each sender's items in the order that it gave them. Also
 * fails with PEAL_ERR_PE. */
peal_status peal_exchange_by_pe(const void *items, const int *pes, size_t count, size_t item_size,
                                peal_result *result);

/* Sorts the keys of all PEs, with a value of `value_size` bytes for each. For keys alone, that
 * is 0 and `values` must be NULL. PE 0 gets the least keys, and the PEs' counts differ by at most
 * one, the larger first. Equal keys keep their order, by PE and then by position. -0.0 equals 0.0,
 * and NaNs come last. The input is not changed. */
peal_status peal_sort(const void *keys, const void *values, size_t count, peal_type key_type,
                      size_t value_size, peal_result *result);

#ifdef __cplusplus
}
#endif

#endif
