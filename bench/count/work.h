/* The keys that the counting benchmarks draw, and the check of their counts. */
#ifndef BENCH_COUNT_WORK_H
#define BENCH_COUNT_WORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct work {
    uint64_t n_keys,
        universe; /* in the whole job; the keys are drawn from `universe` different ones */
    bool is_zipf, has_hint, is_singly;
    unsigned least, most; /* the lengths of strings, or 0 for integer keys */
    const char *dump;     /* unless NULL, a file for the strings, one to a line */
};

/* One PE's share. No integer key is 0. */
struct keys {
    size_t count;
    void *bytes;
    uint64_t *offsets; /* NULL for integers */
};

/* Sums over a table's entries. */
struct totals {
    uint64_t entries, bytes;
    uint64_t digest;  /* of each key's digest times its count */
    uint64_t squares; /* of the counts */
};

_Noreturn void work_fail(const char *what);
struct work work_parse(int argc, char **argv);

/* Zeroed, on huge pages, with every page present. */
void *work_allocate(size_t size);

struct keys work_draw(const struct work *work, int pe, int n_pes);
void work_count_entry(struct totals *totals, const void *key, size_t size, uint64_t count);

/* Ends the program unless these are the whole job's totals. Also writes the dump. */
void work_check(const struct work *work, struct totals totals);

double work_seconds(void);

#endif
