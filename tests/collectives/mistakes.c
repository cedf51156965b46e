/* PEs that make different calls, for mistakes/cases.sh. PE 2 is the odd one.
 *   collectives-mistakes GROUP        lists the cases, each with the pattern of its message
 *   collectives-mistakes GROUP CASE   runs one */
#include <string.h>

#include "harness/job.h"

static const struct {
    const char *odd, *others;
} cases[] = {
    {"peal_scan", "peal_exclusive_scan"},
    {"peal_barrier", "peal_allreduce"},
    {"peal_exchange", "peal_sort"},
    {"peal_allgather", "peal_exchange"},
};

static void call(const char *name)
{
    int64_t word = 0;
    size_t counts[MAX_PES] = {1};
    peal_result result;
    if (strcmp(name, "peal_scan") == 0)
        peal_scan(&word, 1, PEAL_INT64, PEAL_ADD);
    else if (strcmp(name, "peal_exclusive_scan") == 0)
        peal_exclusive_scan(&word, 1, PEAL_INT64, PEAL_ADD);
    else if (strcmp(name, "peal_allreduce") == 0)
        peal_allreduce(&word, 1, PEAL_INT64, PEAL_ADD);
    else if (strcmp(name, "peal_exchange") == 0)
        peal_exchange(&word, counts, sizeof word, &result);
    else if (strcmp(name, "peal_allgather") == 0)
        peal_allgather(&word, 1, sizeof word, &result);
    else if (strcmp(name, "peal_sort") == 0)
        peal_sort(&word, NULL, 1, PEAL_INT64, 0, &result);
    else
        peal_barrier();
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *odd = cases[i].odd, *others = cases[i].others;
        if (argc < 3) {
            printf(
                "%s PE 2 calls %s where PE [01] calls %s$|PE [01] calls %s where PE 2 calls %s$\n",
                odd, odd, others, others, odd);
        } else if (strcmp(argv[2], odd) == 0) {
            CHECK_OK(peal_init());
            call(peal_my_pe() == 2 ? odd : others);
            CHECK_OK(peal_finalize());
        }
    }
    return 0;
}
