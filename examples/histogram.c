/* A histogram whose bins are spread over the PEs, filled with the bulk call.
 *
 *     pealcc histogram.c -o histogram && pealrun -n 4 ./histogram */
#include <peal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BINS_PER_PE = 1000,
    SAMPLES_PER_PE = 100000
};

static void require(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "histogram: %s\n", peal_status_string(status));
        exit(EXIT_FAILURE);
    }
}

/* Stands in for real data: the bin that a sample falls in. */
static uint64_t bin_of(uint64_t sample, uint64_t n_bins)
{
    return (sample * 0x9e3779b97f4a7c15U >> 32) % n_bins;
}

int main(void)
{
    require(peal_init());
    uint64_t me = (uint64_t)peal_my_pe();
    uint64_t n_pes = (uint64_t)peal_n_pes();
    uint64_t n_bins = BINS_PER_PE * n_pes;

    /* Any memory can be a PE's part of an array. Cyclic: bin i lives on PE i % n_pes. */
    int64_t bins[BINS_PER_PE] = {0};
    peal_array_options options = {
        .size = sizeof options, .type = PEAL_INT64, .distribution = PEAL_CYCLIC};
    peal_array histogram;
    require(peal_array_register(bins, BINS_PER_PE, &options, &histogram));

    static uint64_t indices[SAMPLES_PER_PE];
    for (uint64_t i = 0; i < SAMPLES_PER_PE; i++)
        indices[i] = bin_of(me * SAMPLES_PER_PE + i, n_bins);

    /* Peal sends the increments in batches to the bins' owners, which apply them. They have all
     * run when the barrier returns. A program with one thread uses context 0. */
    require(peal_update_many(0, histogram, indices, SAMPLES_PER_PE, PEAL_INC, NULL));
    require(peal_context_barrier(0));

    /* Check this PE's bins by counting every PE's samples again, alone. */
    int64_t expected[BINS_PER_PE] = {0};
    for (uint64_t sample = 0; sample < SAMPLES_PER_PE * n_pes; sample++) {
        uint64_t bin = bin_of(sample, n_bins);
        if (bin % n_pes == me)
            expected[bin / n_pes]++;
    }
    int wrong = 0;
    for (int i = 0; i < BINS_PER_PE; i++)
        wrong += bins[i] != expected[i];
    printf("PE %d: %d bins, %d wrong\n", peal_my_pe(), BINS_PER_PE, wrong);

    require(peal_array_unregister(histogram));
    require(peal_finalize());
    return wrong != 0;
}
