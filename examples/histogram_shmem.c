/* A histogram whose bins are spread over the PEs, first way: one OpenSHMEM atomic for each sample.
 *
 *     pealcc histogram_shmem.c -o histogram && pealrun -n 4 ./histogram */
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
    int me = shmem_my_pe(), n_pes = shmem_n_pes();
    int64_t *bins = shmem_calloc(BINS_PER_PE, sizeof *bins);

    /* Bin i lives on PE i % n_pes. Between hosts, Peal batches these calls by itself. */
    for (int64_t i = 0; i < SAMPLES_PER_PE; i++) {
        int64_t bin = bin_of((int64_t)me * SAMPLES_PER_PE + i, n_pes);
        shmem_int64_atomic_inc(&bins[bin / n_pes], (int)(bin % n_pes));
    }
    shmem_barrier_all(); /* every increment has landed */

    int wrong = 0;
    for (int i = 0; i < BINS_PER_PE; i++)
        wrong += bins[i] != SAMPLES_PER_BIN;
    printf("PE %d: %d bins, %d wrong\n", me, BINS_PER_PE, wrong);
    shmem_finalize();
    return wrong != 0;
}
