/* The same histogram, second way: HABU sends each increment to the bin's owner, which applies a
 * whole batch with plain instructions.
 *
 *     pealcc histogram_habu.c -o histogram && pealrun -n 4 ./histogram */
#include <habu.h>
#include <shmem.h>
#include <stdio.h>

enum {
    BINS_PER_PE = 1000,
    SAMPLES_PER_BIN = 100,
    SAMPLES_PER_PE = BINS_PER_PE * SAMPLES_PER_BIN
};

/* Stands in for real data. A prime stride visits every bin equally often, which is easy to check.
 */
static int64_t bin_of(int64_t sample, int64_t n_pes)
{
    return sample * 1000003 % (BINS_PER_PE * n_pes);
}

int main(void)
{
    shmem_init();
    habu_init(1); /* one context, number 0, for this program's one thread */
    int me = shmem_my_pe(), n_pes = shmem_n_pes();
    static int64_t bins[BINS_PER_PE];
    habu_mem_t histogram = habu_register_memory(bins, sizeof bins[0], BINS_PER_PE);

    /* HABU_CDPE in place of a PE says that bin i lives on PE i % n_pes. */
    for (int64_t i = 0; i < SAMPLES_PER_PE; i++)
        habu_op(histogram, bin_of((int64_t)me * SAMPLES_PER_PE + i, n_pes), HABU_CDPE, HABU_INC,
                NULL, 0);
    habu_barrier(0); /* every increment has run */

    int wrong = 0;
    for (int i = 0; i < BINS_PER_PE; i++)
        wrong += bins[i] != SAMPLES_PER_BIN;
    printf("PE %d: %d bins, %d wrong\n", me, BINS_PER_PE, wrong);
    shmem_finalize();
    return wrong != 0;
}
