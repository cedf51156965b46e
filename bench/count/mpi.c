/* count.c's counting of integer keys, by hand on MPI. It is told the size, so its table never grows
 * and is at most half full. Keys go to their owners in rounds, and the owner prefetches its slots.
 */
#include <mpi.h>
#include <stdio.h>
#include <sys/mman.h>

#include "work.h"

#define ROUND 16384
#define AHEAD 32

struct slot {
    uint64_t key, count; /* the key 0 marks a free slot */
};

static int me, n_pes;
static struct slot *table;
static size_t n_slots;

/* The upper word is the owner, and the lower word is the place in its table. */
static __uint128_t place_of(uint64_t key)
{
    return (__uint128_t)((key ^ key >> 29) * 0xff51afd7ed558ccdU) * (unsigned)n_pes;
}

static size_t home_of(uint64_t key)
{
    return (size_t)((__uint128_t)(uint64_t)place_of(key) * n_slots >> 64);
}

/* `keys` may be read AHEAD places past its end. */
static void insert(const uint64_t *keys, size_t count)
{
    for (const uint64_t *key = keys; key < keys + count; key++) {
        const struct slot *soon = &table[home_of(key[AHEAD])];
        __builtin_prefetch(soon, 0, 2);
        __builtin_prefetch(soon + 2, 0, 2);
        size_t i = home_of(*key);
        while ((table[i].key != 0) & (table[i].key != *key))
            i = i + 1 < n_slots ? i + 1 : 0;
        table[i] = (struct slot){*key, table[i].count + 1};
    }
}

static double count(const struct work *work, struct keys keys)
{
    size_t pes = (size_t)n_pes, most = (work->n_keys - 1) / pes + 1;
    uint64_t *sent = work_allocate(pes * ROUND * sizeof *sent);
    uint64_t *received = work_allocate((pes * ROUND + AHEAD) * sizeof *received);
    int *sent_counts = work_allocate(4 * pes * sizeof(int)), *sent_at = sent_counts + pes;
    int *received_counts = sent_at + pes, *received_at = received_counts + pes;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = work_seconds();
    table = work_allocate(n_slots * sizeof *table);
    for (size_t first = 0; first < most; first += ROUND) {
        for (int pe = 0; pe < n_pes; pe++) {
            sent_counts[pe] = 0;
            sent_at[pe] = pe * ROUND;
        }
        for (size_t i = first; i < first + ROUND && i < keys.count; i++) {
            uint64_t key = ((const uint64_t *)keys.bytes)[i], pe = (uint64_t)(place_of(key) >> 64);
            sent[pe * ROUND + (size_t)sent_counts[pe]++] = key;
        }
        MPI_Alltoall(sent_counts, 1, MPI_INT, received_counts, 1, MPI_INT, MPI_COMM_WORLD);
        for (int pe = 1; pe < n_pes; pe++)
            received_at[pe] = received_at[pe - 1] + received_counts[pe - 1];
        MPI_Alltoallv(sent, sent_counts, sent_at, MPI_UINT64_T, received, received_counts,
                      received_at, MPI_UINT64_T, MPI_COMM_WORLD);
        insert(received, (size_t)received_at[pes - 1] + (size_t)received_counts[pes - 1]);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return work_seconds() - start;
}

int main(int argc, char **argv)
{
    struct work work = work_parse(argc, argv);
    if (work.most)
        work_fail("the MPI baseline has no string keys");
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &n_pes);
    struct keys keys = work_draw(&work, me, n_pes);
    n_slots = 2 * work.universe / (size_t)n_pes + 1024;
    count(&work, keys); /* as in count.c */
    munmap(table, n_slots * sizeof *table);
    double seconds = count(&work, keys);

    struct totals totals = {0};
    for (size_t i = 0; i < n_slots; i++)
        if (table[i].key)
            work_count_entry(&totals, &table[i].key, sizeof table[i].key, table[i].count);
    MPI_Allreduce(MPI_IN_PLACE, &totals, sizeof totals / sizeof(uint64_t), MPI_UINT64_T, MPI_SUM,
                  MPI_COMM_WORLD);
    if (me == 0) {
        work_check(&work, totals);
        printf("{\"count\": %f}\n", seconds);
    }
    MPI_Finalize();
    return 0;
}
