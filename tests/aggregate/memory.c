/* How much memory the engine takes. The measure is the process's peak, so each case needs a job of
 * its own. */
#include "suites.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <unistd.h>

static table words;
static peal_handler visit_handler;

/* Large, so that a walk of a whole level at once would show soon. */
typedef struct node {
    uint64_t name, height, fan_out, ballast[29];
} node;

static void visit(const peal_call *call)
{
    node child = *(const node *)call->payload;
    if (++*(int64_t *)call->element % 4096 == 0 && me == n_pes - 1)
        sleep_microseconds(1000);
    uint64_t parent = child.name;
    if (child.height-- == 0)
        return;
    for (uint64_t i = 0; i < child.fan_out; i++) {
        child.name = random_at(parent, i);
        CHECK_OK(peal_invoke(call->context, peal_at(words.array, (int)(child.name % n_pes), 0),
                             visit_handler, &child, sizeof child, NULL));
    }
}

static void walk(uint64_t fan_out, uint64_t height)
{
    node root = {1, height, fan_out, {0}};
    words.words[0] = 0;
    if (me == 0)
        CHECK_OK(
            peal_invoke(0, peal_at(words.array, 0, 0), visit_handler, &root, sizeof root, NULL));
    CHECK_OK(peal_context_barrier(0));
    int64_t nodes = 1;
    for (uint64_t level = 0; level < height; level++)
        nodes = nodes * (int64_t)fan_out + 1;
    CHECK_EQUAL(sum_over_pes(words.words[0]), nodes);
}

/* The wider tree's leaves alone take 512 MiB. */
static void check_walks(uint64_t fan_out, uint64_t height, uint64_t greater_height)
{
    skip_if_sanitized("its own records count as resident memory");
    words = table_open(1);
    visit_handler = handler_of(visit, sizeof(node), NULL);
    walk(fan_out, height);
    long before = process_status("VmHWM:");
    walk(fan_out, greater_height);
    long after = process_status("VmHWM:");
    describe("the peak went from %ld to %ld KiB", before, after);
    CHECK(after - before < 20 * 1024);
    CHECK_OK(peal_handler_unregister(visit_handler));
    table_close(words);
}

static void binary_tree(void)
{
    check_walks(2, 15, 21);
}

static void bushy_tree(void)
{
    check_walks(8, 5, 7);
}

#define PART (48 * MIB)
#define COUNT ((size_t)2000000)
/* What a context may use for all arrays together, and its batches. */
#define SLACK_KIB (5 * 1024)

static uint32_t *indices;
static int64_t *values;

static void check_resident(long limit)
{
    long resident = process_status("VmRSS:");
    describe("%ld KiB are resident, and %ld may be", resident, limit);
    CHECK(resident <= limit);
}

static void add_and_gather(size_t n_words, size_t count, long max_resident)
{
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint32_t)(random_at((uint64_t)me, i) % (n_words * (size_t)n_pes));
        values[i] = (int64_t)random_at(indices[i], 0) | 1;
    }
    CHECK_OK(peal_scatter(0, words.array, PEAL_OR, indices, count, values));
    CHECK_OK(peal_context_barrier(0));
    check_resident(max_resident);
    memset(values, 0, count * sizeof *values);
    CHECK_OK(peal_gather(0, words.array, indices, count, values));
    CHECK_OK(peal_barrier());
    check_resident(max_resident);
    for (size_t i = 0; i < count; i++)
        CHECK_EQUAL(values[i], random_at(indices[i], 0) | 1);
}

/* The records would fill far more than a quarter of the array. */
static void check_buffers(long allowed, void (*restrict_memory)(void))
{
    skip_if_sanitized("its own records count as resident memory");
    indices = memset(zeroed(COUNT, sizeof *indices), 1, COUNT * sizeof *indices);
    values = memset(zeroed(COUNT, sizeof *values), 1, COUNT * sizeof *values);
    words = table_open(PART / sizeof(int64_t));
    for (size_t i = 0; i < PART / sizeof(int64_t); i += 512)
        ((volatile int64_t *)words.words)[i] = 0; /* makes its page resident */

    if (restrict_memory)
        restrict_memory();
    long before = process_status("VmRSS:");
    add_and_gather(PART / sizeof(int64_t), COUNT, before + SLACK_KIB);
    long peak = process_status("VmHWM:");
    describe("from %ld KiB, the peak was %ld", before, peak);
    CHECK(peak - before <= allowed);
    table_close(words);
    free(values);
    free(indices);
}

static void buffers(void)
{
    const char *setting = getenv("PEAL_BUFFER_SIZE");
    check_buffers(setting ? strtol(setting, NULL, 10) / 1024 + SLACK_KIB / 2
                          : (long)PART / 4 / 1024 + SLACK_KIB,
                  NULL);
}

#define AVAILABLE_KIB (40 * 1024)

/* In a mount namespace of this process's own. */
static void pretend_little_is_available(void)
{
    char path[] = "/tmp/peal-meminfo-XXXXXX";
    int file = mkstemp(path);
    CHECK(file >= 0 && dprintf(file, "MemAvailable: %d kB\n", AVAILABLE_KIB) > 0);
    bool mounted = unshare(CLONE_NEWNS) == 0 &&
                   mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
                   mount(path, "/proc/meminfo", NULL, MS_BIND, NULL) == 0;
    CHECK(close(file) == 0 && unlink(path) == 0);
    if (sum_over_pes(!mounted)) {
        puts("skipped: cannot make a mount namespace");
        CHECK_OK(peal_finalize());
        exit(EXIT_SKIPPED);
    }
}

static void short_of_memory(void)
{
    check_buffers(AVAILABLE_KIB / 4 / n_pes + SLACK_KIB / 2, pretend_little_is_available);
}

static void limit_addresses(void)
{
    rlim_t limit = (rlim_t)(process_status("VmSize:") + SLACK_KIB) * 1024;
    CHECK_EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
}

static void short_of_addresses(void)
{
    check_buffers(SLACK_KIB, limit_addresses);
}

const test_case memory_cases[] = {
    {"binary_tree", binary_tree},
    {"bushy_tree", bushy_tree},
    {"buffers", buffers},
    {"short_of_memory", short_of_memory},
    {"short_of_addresses", short_of_addresses},
    {0},
};
