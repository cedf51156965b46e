/* bench-sort FILE uint64|float64: sorts a file of raw 8-byte keys twice, for against_numpy.py.
 * Each time PE 0 prints the seconds, and the sum of each key's bits times its rank plus one. The
 * first sort takes fresh memory, and the second may reuse it. */
#include <inttypes.h>
#include <peal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "bench-sort: %s\n", what);
        exit(1);
    }
}

static void check(peal_status status)
{
    require(status == PEAL_OK, peal_status_string(status));
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* This PE's equal part of the file. */
static uint64_t *read_keys(const char *path, size_t *count)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot open the file");
    size_t total = (size_t)ftell(file) / sizeof(uint64_t);
    size_t pe = (size_t)peal_my_pe(), n_pes = (size_t)peal_n_pes(), first = total * pe / n_pes;
    *count = total * (pe + 1) / n_pes - first;
    uint64_t *keys = calloc(*count + 1, sizeof *keys);
    require(keys && fseek(file, (long)(first * sizeof *keys), SEEK_SET) == 0 &&
                fread(keys, sizeof *keys, *count, file) == *count && fclose(file) == 0,
            "cannot read the file");
    return keys;
}

static uint64_t checksum(const peal_result *result)
{
    uint64_t rank = result->count, sum = 0;
    check(peal_exclusive_scan(&rank, 1, PEAL_UINT64, PEAL_ADD));
    for (size_t i = 0; i < result->count; i++)
        sum += ((const uint64_t *)result->items)[i] * ++rank;
    check(peal_allreduce(&sum, 1, PEAL_UINT64, PEAL_ADD));
    return sum;
}

int main(int argc, char **argv)
{
    require(argc == 3 && (strcmp(argv[2], "uint64") == 0 || strcmp(argv[2], "float64") == 0),
            "usage: bench-sort FILE uint64|float64");
    peal_type type = strcmp(argv[2], "uint64") == 0 ? PEAL_UINT64 : PEAL_DOUBLE;
    check(peal_init());
    size_t count;
    uint64_t *keys = read_keys(argv[1], &count);
    for (int pass = 0; pass < 2; pass++) {
        peal_result result;
        check(peal_barrier());
        double start = now();
        check(peal_sort(keys, NULL, count, type, 0, &result));
        double seconds = now() - start;
        check(peal_allreduce(&seconds, 1, PEAL_DOUBLE, PEAL_MAX));
        uint64_t sum = checksum(&result);
        if (peal_my_pe() == 0)
            printf("%.9f %" PRIu64 "\n", seconds, sum);
        peal_result_free(&result);
    }
    free(keys);
    check(peal_finalize());
    return 0;
}
