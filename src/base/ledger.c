#include "base/ledger.h"

#include <stdlib.h>
#include <string.h>

/* Relaxed: the sheet's thread may still be counting, and any recent value will do. */
static uint64_t peek(const uint64_t *counter)
{
    return __atomic_load_n(counter, __ATOMIC_RELAXED);
}

static void add_words(void *sums, const void *counters, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        ((uint64_t *)sums)[i] += peek((const uint64_t *)counters + i);
}

static void add_routine(struct stats_waits *waits, const struct stats_routine *routine)
{
    for (size_t i = 0; i < STATS_ROUTINES; i++) {
        struct stats_routine *sum = &waits->routines[i];
        if (!*sum->name)
            memcpy(sum->name, routine->name, sizeof sum->name - 1);
        if (strncmp(sum->name, routine->name, sizeof sum->name - 1) == 0) {
            sum->ns += peek(&routine->ns);
            return;
        }
    }
}

void sheet_add(const struct sheet *sheet, int columns, struct stats_sums *sums)
{
    add_words(&sums->totals, &sheet->totals, sizeof sums->totals);
    add_words(sums->row, sheet->row, (size_t)columns * sizeof *sums->row);
    sums->waits.total_ns += peek(&sheet->waited_ns);
    sums->waits.threads += peek(&sheet->waited_ns) > 0;
    /* Pairs with the release in stats_waiting, after which the name does not change. */
    for (size_t i = 0; i < STATS_ROUTINES && __atomic_load_n(&sheet->keys[i], __ATOMIC_ACQUIRE);
         i++)
        add_routine(&sums->waits, &sheet->routines[i]);
}

static int longest_first(const void *left, const void *right)
{
    const struct stats_routine *a = left, *b = right;
    return a->ns != b->ns ? (a->ns < b->ns) - (a->ns > b->ns) : !*a->name - !*b->name;
}

/* A job that ends with operations still staged has taken back some that it never counted. */
static void drop_debts(void *sums, size_t size)
{
    for (uint64_t *sum = sums; sum < (uint64_t *)sums + size / sizeof *sum; sum++)
        *sum = *sum > INT64_MAX ? 0 : *sum;
}

void sheets_conclude(int columns, struct stats_sums *sums)
{
    drop_debts(&sums->totals, sizeof sums->totals);
    drop_debts(sums->row, (size_t)columns * sizeof *sums->row);
    qsort(sums->waits.routines, STATS_ROUTINES, sizeof *sums->waits.routines, longest_first);
}
