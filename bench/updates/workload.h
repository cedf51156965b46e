/* The updates suite's table and its stream of random accesses.
 *
 * Access i of PE p goes to PE (p + shift(i)) % pes, at a word drawn from the seed, i and the
 * target. Each PE's stream is uniform over the whole table, yet for each i exactly one access
 * arrives at each PE. So an owner can list what it must have received in time that does not grow
 * with the job. A skewed stream favours some words of each PE, and no PE. */
#ifndef BENCH_UPDATES_WORKLOAD_H
#define BENCH_UPDATES_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ADDEND = 3,        /* not 1, so that an add cannot pass for an increment */
    SIGNAL_STRIDE = 8, /* each sender's signal has a cache line to itself */
};

struct workload {
    int pe, pes;
    unsigned shift; /* a global index is pe << shift | offset */
    uint64_t mask;
    size_t words;   /* of the table, on each PE */
    size_t updates; /* the length of the arrays below, signals aside */
    size_t block;   /* words in each access of the present case */
    size_t count;   /* accesses by each PE in the present case */
    bool skewed;    /* its offsets follow Zipf's law */

    int64_t *table;     /* symmetric; holds initial_word between passes */
    int64_t *scratch;   /* symmetric; for the checks */
    uint64_t *signals;  /* symmetric; one for each sender */
    uint64_t *indices;  /* where this PE's accesses go, as global indices */
    uint64_t *arrivals; /* where the accesses to this PE land, as offsets */
    int64_t *values;    /* what this PE sends or fetches */
    int64_t *addends;   /* ADDEND throughout, for the bulk calls */
};

/* Collective. */
void workload_create(struct workload *load, unsigned log2_words, size_t updates);
void workload_destroy(struct workload *load);

/* Draws `count` accesses of `block` words each. */
void workload_plan(struct workload *load, size_t count, size_t block, bool skewed);

/* The PE whose access i arrives here. */
int workload_sender(const struct workload *load, size_t i);

/* A random number that depends only on the seed and both arguments. */
uint64_t workload_random(uint64_t stream, uint64_t position);

/* A random offset below `bound`, at most 2^32. If skewed, the kth commonest is drawn 1/k as often
 * as the first, and the common ones lie scattered. */
uint64_t workload_offset(uint64_t stream, uint64_t position, uint64_t bound, bool skewed);

static inline uint64_t global_index(const struct workload *load, int pe, uint64_t offset)
{
    return (uint64_t)pe << load->shift | offset;
}

/* Never negative, even after every update has been added to it. */
static inline int64_t initial_word(uint64_t index)
{
    return (int64_t)((index + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 2);
}

/* What a put writes depends only on its target, so racing puts have one right outcome. */
static inline int64_t put_word(uint64_t index)
{
    return ~initial_word(index);
}

/* Probing inserts keys, which are unique and negative. Any other word is vacant. */
static inline int64_t probe_key(const struct workload *load, size_t i)
{
    return -1 - (int64_t)((size_t)load->pe * load->count + i);
}

/* Tries each PE in turn, then another offset. The step is odd, so every word is reached. */
static inline uint64_t probe_next(const struct workload *load, uint64_t index)
{
    index += load->words;
    return index >> load->shift < (uint64_t)load->pes ? index : (index + 907) & load->mask;
}

#endif
