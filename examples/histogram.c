/* The same histogram as in histogram_shmem.c, third and fastest way: one call for all the samples.
 *
 *     pealcc histogram.c -o histogram && pealrun -n 4 ./histogram */
#include <peal.h>
#include <stdio.h>
#include <stdlib.h>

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

static void require(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "histogram: %s\n", peal_status_string(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    require(peal_init());
    int me = peal_my_pe(), n_pes = peal_n_pes();

    /* Any memory can be a PE's part of an array. Cyclic: bin i lives on PE i % n_pes. */
    int64_t bins[BINS_PER_PE] = {0};
    peal_array_options options = {
        .size = sizeof options, .type = PEAL_INT64, .distribution = PEAL_CYCLIC};
    peal_array histogram;
    require(peal_array_register(bins, BINS_PER_PE, &options, &histogram));

    static int64_t indices[SAMPLES_PER_PE];
    for (int64_t i = 0; i < SAMPLES_PER_PE; i++)
        indices[i] = bin_of((int64_t)me * SAMPLES_PER_PE + i, n_pes);

    /* A program with one thread uses context 0. */
    require(peal_scatter_value(0, histogram, PEAL_ADD, indices, SAMPLES_PER_PE, 1));
    require(peal_barrier()); /* every increment has run */

    int wrong = 0;
    for (int i = 0; i < BINS_PER_PE; i++)
        wrong += bins[i] != SAMPLES_PER_BIN;
    printf("PE %d: %d bins, %d wrong\n", me, BINS_PER_PE, wrong);
    require(peal_finalize());
    return wrong != 0;
}
