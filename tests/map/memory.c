/* How much memory a map takes, and what happens when there is no more. Each case needs a job of its
 * own. */
#include "suites.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/resource.h>

#define CALL 4096
#define MAX_LENGTH 100
#define BUFFERS_KIB (6 * 1024)

static uint64_t keys[CALL * MAX_LENGTH / 8], offsets[CALL + 1];

static void skip_if_measured_wrongly(void)
{
    skip_if_sanitized("its own records count as memory");
}

/* The lengths of strings; 0 for integer keys. */
typedef struct lengths {
    size_t least, most;
} lengths;

/* Writes the keys of one of this PE's calls, which are all different. Returns their bytes. */
static size_t draw_keys(uint64_t call, lengths range)
{
    for (uint64_t i = 0; i < CALL; i++) {
        uint64_t key = (call * CALL + i) * (uint64_t)n_pes + (uint64_t)me;
        size_t size =
            range.most ? range.least + random_at(1, key) % (range.most - range.least + 1) : 8;
        memset((char *)keys + offsets[i], 0, size);
        memcpy((char *)keys + offsets[i], &key, sizeof key);
        offsets[i + 1] = offsets[i] + size;
    }
    return offsets[CALL];
}

static size_t update(peal_map map, peal_map_op op, uint64_t call, lengths range)
{
    size_t bytes = draw_keys(call, range) + CALL * sizeof(int64_t);
    CHECK_OK(peal_map_update_many(0, map, op, keys, range.most ? offsets : NULL, CALL, NULL));
    return bytes;
}

static void check_growth(const char *field, long before, size_t bytes)
{
    long used = process_status(field) - before;
    describe("%s %ld KiB for entries of %zu KiB", field, used, bytes / KIB);
    CHECK(used <= 2 * (long)(bytes / KIB) + BUFFERS_KIB);
}

static void words(void)
{
    skip_if_measured_wrongly();
    peal_map map = counter_of(8);
    long before = process_status("VmRSS:");
    size_t bytes = 0;
    for (uint64_t call = 0; call < 800; call++) {
        bytes += update(map, PEAL_MAP_INC, call, (lengths){0});
        if (call % 16 == 0) {
            check_growth("VmHWM:", before, bytes + 16 * CALL * 16); /* the other PE may be ahead */
            CHECK_OK(peal_barrier());
        }
    }
    CHECK_OK(peal_contexts_set(3));
    check_growth("VmHWM:", before, bytes);
    CHECK_EQUAL(size_of(map), 800 * CALL * n_pes);
    CHECK_OK(peal_map_clear(map));
    check_growth("VmRSS:", before, 0);
}

/* Strings of one length give way to those of another, which must get their memory. */
static void strings(void)
{
    skip_if_measured_wrongly();
    const lengths ranges[] = {{8, 30}, {31, 48}, {49, MAX_LENGTH}, {60, 70}};
    peal_map map = counter_of(PEAL_VARIABLE_SIZE);
    long before = process_status("VmRSS:");
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        size_t bytes = 0;
        uint64_t calls = 0;
        while (bytes < 16 * MIB)
            bytes += update(map, PEAL_MAP_INC, calls++, ranges[i]);
        CHECK_OK(peal_barrier());
        check_growth("VmHWM:", before, bytes);
        while (calls)
            update(map, PEAL_MAP_ERASE, --calls, ranges[i]);
        CHECK_EQUAL(size_of(map), 0);
    }
}

static void many_maps(void)
{
    skip_if_measured_wrongly();
    static peal_map maps[3000];
    CHECK_OK(peal_map_destroy(counter_of(8)));
    long before = process_status("VmRSS:");
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        maps[i] = counter_of(i % 2 ? 8 : PEAL_VARIABLE_SIZE);
    long empty = process_status("VmRSS:");
    for (uint64_t key = 0; key < 10; key++)
        for (size_t i = 0; i < COUNT_OF(maps); i++)
            CHECK_OK(peal_map_update(0, maps[i], PEAL_MAP_ADD, &key, sizeof key, &i));
    CHECK_OK(peal_barrier());
    long filled = process_status("VmRSS:");
    describe("%ld KiB at first, %ld with empty maps, %ld with small ones", before, empty, filled);
    CHECK(empty - before < (long)COUNT_OF(maps) / 2 && filled - before < 2 * (long)COUNT_OF(maps));
    for (size_t i = 0; i < COUNT_OF(maps); i += 499)
        CHECK_EQUAL(count_of(maps[i], 9), i * (size_t)n_pes);
}

static int meminfo; /* unless 0, the file that stands in for /proc/meminfo */

static void report_available(long kib)
{
    char text[64];
    int length = snprintf(text, sizeof text, "MemAvailable: %10ld kB\n", kib);
    CHECK_EQUAL(pwrite(meminfo, text, (size_t)length, 0), length);
}

static void add_up(const peal_map_entry *entry, void *user)
{
    *(int64_t *)user += *(const int64_t *)entry->value;
}

/* Only the last PE has a limit. */
static void exhaust(lengths range, uint64_t calls, void (*limit)(void))
{
    static int64_t counts[CALL];
    peal_map map = counter_of(range.most ? PEAL_VARIABLE_SIZE : 8);
    update(map, PEAL_MAP_INC, 0, range);
    CHECK_OK(peal_barrier());
    limit();
    for (uint64_t call = 1; call < calls; call++)
        update(map, PEAL_MAP_INC, call, range);
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_MEMORY);

    /* The entries that are there can be updated and read, and each call reports the loss. */
    update(map, PEAL_MAP_INC, 0, range);
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_map_find_many(0, map, keys, range.most ? offsets : NULL, CALL, counts, NULL));
    uint64_t size = 0;
    int64_t sum = 0, top = 0;
    CHECK_EQUAL(peal_map_size(map, &size), PEAL_ERR_MEMORY);
    CHECK(size > calls * CALL * (uint64_t)(n_pes - 1) && size < calls * CALL * (uint64_t)n_pes);
    for (size_t i = 0; i < CALL; i++)
        CHECK_EQUAL(counts[i], 2);
    CHECK_EQUAL(peal_map_for_each(map, add_up, &sum), PEAL_ERR_MEMORY);
    CHECK_EQUAL(sum_over_pes(sum), size + CALL * (uint64_t)n_pes);
    CHECK_EQUAL(peal_map_top(map, 5, add_up, &top), PEAL_ERR_MEMORY);
    CHECK_EQUAL(top, 10);

    /* Once there is memory again, no update is dropped. */
    if (meminfo) {
        update(map, PEAL_MAP_INC, calls, range);
        CHECK_EQUAL(peal_barrier(), PEAL_ERR_MEMORY);
        report_available(64 * 1024);
        update(map, PEAL_MAP_INC, calls, range);
        CHECK_OK(peal_barrier());
        size += CALL * (uint64_t)n_pes;
    }

    uint64_t kept = 0;
    CHECK_OK(peal_contexts_set(2));
    CHECK_OK(peal_contexts_set(1));
    CHECK_EQUAL(peal_map_size(map, &kept), PEAL_ERR_MEMORY);
    CHECK_EQUAL(kept, size);

    CHECK_OK(peal_map_clear(map));
    update(map, PEAL_MAP_INC, 1, range);
    CHECK_EQUAL(size_of(map), CALL * n_pes);
    CHECK_OK(peal_map_destroy(map));
}

static void set_limit(int resource, const char *field)
{
    struct rlimit limit;
    CHECK_OK(getrlimit(resource, &limit));
    limit.rlim_cur = field ? (rlim_t)process_status(field) * KIB + 28 * MIB : limit.rlim_max;
    if (me == n_pes - 1)
        CHECK_OK(setrlimit(resource, &limit));
}

static void limit_addresses(void)
{
    set_limit(RLIMIT_AS, "VmSize:");
}

static void limit_data(void)
{
    set_limit(RLIMIT_DATA, "VmData:");
}

static void no_addresses(void)
{
    skip_if_measured_wrongly();
    exhaust((lengths){0}, 250, limit_addresses);
}

static void no_data(void)
{
    skip_if_measured_wrongly();
    exhaust((lengths){8, MAX_LENGTH}, 80, limit_data);
}

static void report_little(void)
{
    report_available(me == n_pes - 1 ? 1024 : 1 << 20);
}

/* Every allocation would succeed here, as it does with overcommit or under a cgroup's limit. The
 * process gets a mount namespace of its own, with another /proc/meminfo. */
static void no_memory(void)
{
    skip_if_measured_wrongly();
    char path[] = "/tmp/peal-meminfo-XXXXXX";
    CHECK((meminfo = mkstemp(path)) >= 0);
    report_available(64 * 1024);
    bool mounted = unshare(CLONE_NEWNS) == 0 &&
                   mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
                   mount(path, "/proc/meminfo", NULL, MS_BIND, NULL) == 0;
    CHECK_OK(unlink(path));
    if (sum_over_pes(!mounted)) {
        puts("skipped: cannot make a mount namespace");
        CHECK_OK(peal_finalize());
        exit(EXIT_SKIPPED);
    }
    exhaust((lengths){0}, 100, report_little);
}

const test_case memory_cases[] = {
    {"words", words},
    {"strings", strings},
    {"many_maps", many_maps},
    {"no_addresses", no_addresses},
    {"no_data", no_data},
    {"no_memory", no_memory},
    {0},
};
