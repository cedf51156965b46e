#include "work.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define MAX_LENGTH 200
#define USAGE "usage: [-n KEYS] [-u UNIVERSE] [-z] [-h] [-1] [-s LEAST -S MOST] [-d FILE]"

void work_fail(const char *what)
{
    fprintf(stderr, "count: %s\n", what);
    exit(1);
}

struct work work_parse(int argc, char **argv)
{
    struct work work = {.n_keys = 1 << 26, .universe = 1 << 24};
    for (int option; (option = getopt(argc, argv, "n:u:zh1s:S:d:")) != -1;) {
        uint64_t number = optarg ? strtoull(optarg, NULL, 0) : 0;
        work.n_keys = option == 'n' ? number : work.n_keys;
        work.universe = option == 'u' ? number : work.universe;
        work.least = option == 's' ? (unsigned)number : work.least;
        work.most = option == 'S' ? (unsigned)number : work.most;
        work.dump = option == 'd' ? optarg : work.dump;
        work.is_zipf |= option == 'z';
        work.has_hint |= option == 'h';
        work.is_singly |= option == '1';
        if (option == '?')
            work_fail(USAGE);
    }
    if (optind < argc || !work.n_keys || !work.universe || work.least > work.most ||
        work.most > MAX_LENGTH || (work.most && pow(26, work.least) < (double)work.universe))
        work_fail(USAGE);
    return work;
}

void *work_allocate(size_t size)
{
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        work_fail("out of memory");
    madvise(memory, size, MADV_HUGEPAGE);
    return memset(memory, 0, size);
}

/* One-to-one, and 0 only for 0. */
static uint64_t scramble(uint64_t bits)
{
    bits *= 0xa0761d6478bd642fU;
    bits = (bits ^ bits >> 31) * 0xe7037ed1a0b428dbU;
    bits = (bits ^ bits >> 29) * 0x8ebc6af09c88c6e3U;
    return bits ^ bits >> 32;
}

/* Which key the job's draw `i` gives. Zipf's law has the exponent 1 here. */
static uint64_t number_of(const struct work *work, uint64_t i)
{
    double fraction = (double)(scramble(~i) >> 11) * 0x1p-53, size = (double)work->universe;
    uint64_t number = (uint64_t)(work->is_zipf ? pow(size + 1, fraction) - 1 : size * fraction);
    return number < work->universe ? number : 0;
}

/* Returns the key's size. A string is lower-case letters, the first of which spell its number. */
static size_t write_key(const struct work *work, uint64_t number, unsigned char *key)
{
    uint64_t bits = scramble(number + 1);
    if (!work->most) {
        memcpy(key, &bits, sizeof bits);
        return sizeof bits;
    }
    size_t size = work->least + bits % (work->most - work->least + 1), i = 0;
    for (uint64_t left = work->universe - 1; left; left /= 26, number /= 26)
        key[i++] = (unsigned char)('a' + number % 26);
    for (; i < size; i++)
        key[i] = (unsigned char)('a' + (bits >> i % 60 & 15));
    return size;
}

struct keys work_draw(const struct work *work, int pe, int n_pes)
{
    uint64_t first = work->n_keys * (uint64_t)pe / (uint64_t)n_pes;
    struct keys keys = {.count = work->n_keys * (uint64_t)(pe + 1) / (uint64_t)n_pes - first};
    keys.bytes = work_allocate(keys.count * (work->most ? work->most : sizeof(uint64_t)));
    if (work->most)
        keys.offsets = work_allocate((keys.count + 1) * sizeof *keys.offsets);
    for (size_t i = 0, offset = 0; i < keys.count; i++) {
        offset += write_key(work, number_of(work, first + i), (unsigned char *)keys.bytes + offset);
        if (keys.offsets)
            keys.offsets[i + 1] = offset;
    }
    return keys;
}

static uint64_t digest_of(const unsigned char *key, size_t size)
{
    uint64_t digest = size;
    for (; size >= sizeof digest; size -= sizeof digest, key += sizeof digest)
        digest = scramble(digest + *(uint64_t *)memcpy(&(uint64_t){0}, key, sizeof digest));
    while (size)
        digest = digest * 257 + key[--size];
    return scramble(digest);
}

void work_count_entry(struct totals *totals, const void *key, size_t size, uint64_t count)
{
    totals->entries++;
    totals->bytes += size + sizeof count;
    totals->digest += digest_of(key, size) * count;
    totals->squares += count * count;
}

void work_check(const struct work *work, struct totals totals)
{
    FILE *dump = work->dump ? fopen(work->dump, "w") : NULL;
    uint64_t *seen = work_allocate(work->universe / 8 + sizeof *seen);
    for (uint64_t i = 0; i < work->n_keys; i++) {
        unsigned char key[MAX_LENGTH];
        uint64_t number = number_of(work, i);
        size_t size = write_key(work, number, key);
        totals.digest -= digest_of(key, size);
        seen[number / 64] |= UINT64_C(1) << number % 64;
        if (dump)
            fprintf(dump, "%.*s\n", (int)size, key);
    }
    for (size_t i = 0; i <= work->universe / 64; i++)
        totals.entries -= (uint64_t)__builtin_popcountll(seen[i]);
    if (work->dump && (!dump || fclose(dump) != 0))
        work_fail("cannot write the dump");
    if (totals.entries || totals.digest)
        work_fail("the counts are wrong");
}

double work_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
