/* OpenMP's workers live on between parallel regions, and are idle only there. */
#include "job/arrays.h"

enum {
    THREADS = 3,
    WORDS = 30
};

int omp_get_thread_num(void); /* not every compiler that checks this file has omp.h */

static table counts;

static void increment_all(int context)
{
    for (uint64_t i = 0; i < WORDS * (uint64_t)n_pes; i++)
        CHECK_OK(peal_update(context, peal_at(counts.array, PEAL_GLOBAL, i), PEAL_INC, NULL));
}

static void check_phases(int phases)
{
    for (size_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(counts.words[i], phases * THREADS * n_pes);
}

int main(void)
{
    CHECK_OK(peal_init());
    note_job();
    CHECK_OK(peal_contexts_set(THREADS));
    counts = table_open(WORDS);
    for (int phase = 1; phase <= 3; phase++) {
#pragma omp parallel num_threads(THREADS)
        increment_all(omp_get_thread_num());
        CHECK_OK(peal_barrier());
        check_phases(phase);
    }

    /* Inside a region, the main thread's barrier must leave the workers' elements alone. */
#pragma omp parallel num_threads(THREADS)
    {
        int context = omp_get_thread_num();
        increment_all(context);
#pragma omp barrier
        if (context == 0) {
            CHECK_OK(peal_barrier());
            CHECK_EQUAL(counts.words[WORDS - 1], 3 * THREADS * n_pes);
        }
#pragma omp barrier
        CHECK_OK(peal_context_barrier(context));
    }
    check_phases(4);
    table_close(counts);
    CHECK_OK(peal_finalize());
    return 0;
}
