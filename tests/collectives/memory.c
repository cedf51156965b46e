/* Collectives that run out of memory, what they keep, and counts past 2^31. */
#include "suites.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>

#define N_CALLS 5

/* Key i of PE p is i * n_pes + p, scrambled within blocks of 2^16. As many zeroes follow. */
static uint64_t *make_keys(size_t count)
{
    uint64_t *keys = zeroed(2 * count, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = (i * (size_t)n_pes + (size_t)me) ^ 0x5555;
    return keys;
}

static peal_status make_call(int call, const uint64_t *keys, size_t count, peal_result *result)
{
    size_t counts[MAX_PES] = {0};
    counts[pe_after(me, 1)] = count;
    if (call == 0)
        return peal_exchange(keys, counts, sizeof *keys, result);
    if (call == 1) /* the zeroes after the keys send them all to PE 0 */
        return peal_exchange_by_pe(keys, (const int *)(keys + count), count, sizeof *keys, result);
    if (call == 2)
        return peal_allgather(keys, count, sizeof *keys, result);
    return peal_sort(keys, call == 3 ? NULL : keys, count, PEAL_UINT64, call == 3 ? 0 : 16, result);
}

static void check_result(int call, size_t count, const peal_result *result)
{
    const uint64_t *keys = result->items;
    size_t all = count * (size_t)n_pes;
    CHECK_EQUAL(result->count, call == 1 ? (me == 0) * all : call == 2 ? all : count);
    for (size_t i = 0; i < result->count; i++) {
        size_t from = call == 0 ? (size_t)pe_after(me, -1) : i / count;
        CHECK_EQUAL(keys[i], call >= 3 ? (size_t)me * count + i
                                       : (i % count * (size_t)n_pes + from) ^ 0x5555);
    }
}

static void limit_addresses(rlim_t limit)
{
    struct rlimit limits;
    CHECK_OK(getrlimit(RLIMIT_AS, &limits));
    limits.rlim_cur = limit < limits.rlim_max ? limit : limits.rlim_max;
    CHECK_OK(setrlimit(RLIMIT_AS, &limits));
}

/* PE 0 gets a little more room each time, so that each of a call's allocations fails in turn. A new
 * job for each call starts with no memory kept from the one before. */
static void short_of_addresses(void)
{
    skip_if_sanitized("it needs unlimited addresses");
    size_t count = 512 * KIB;
    uint64_t *keys = make_keys(count);
    for (int call = 0; call < N_CALLS; call++) {
        CHECK_OK(peal_finalize());
        CHECK_OK(peal_init());
        rlim_t before = (rlim_t)process_status("VmSize:") * KIB;
        peal_result result;
        peal_status status = PEAL_ERR_MEMORY;
        int tries = 0;
        while (status == PEAL_ERR_MEMORY && ++tries < 40) {
            describe("call %d, try %d", call, tries);
            if (me == 0)
                limit_addresses(before + (rlim_t)tries * 5 * MIB);
            status = make_call(call, keys, count, &result);
            limit_addresses(RLIM_INFINITY);
            CHECK_EQUAL(sum_over_pes(status), status * n_pes);
            CHECK(status == PEAL_OK || all_zero(&result, sizeof result));
        }
        CHECK_OK(status);
        CHECK(tries > 1);
        check_result(call, count, &result);
        peal_result_free(&result);
    }
    free(keys);
}

/* The kernel would map the memory, so only the figure in /proc/meminfo can stop the call. It is
 * replaced in a mount namespace of this process's own. */
static void short_of_memory(void)
{
    skip_if_sanitized("it reads /proc too");
    char path[] = "/tmp/peal-meminfo-XXXXXX";
    int file = mkstemp(path);
    CHECK(file >= 0 && dprintf(file, "MemAvailable: %d kB\n", me ? 20 << 10 : 1 << 20) > 0);
    bool mounted = unshare(CLONE_NEWNS) == 0 &&
                   mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
                   mount(path, "/proc/meminfo", NULL, MS_BIND, NULL) == 0;
    CHECK(close(file) == 0 && unlink(path) == 0);
    if (sum_over_pes(!mounted))
        skip_job("cannot make a mount namespace");
    size_t count = 3 * MIB;
    uint64_t *keys = zeroed(count, sizeof *keys);
    peal_result result;
    CHECK_EQUAL(make_call(0, keys, count, &result), PEAL_ERR_MEMORY);
    CHECK_EQUAL(make_call(3, keys, count, &result), PEAL_ERR_MEMORY);
    CHECK_OK(make_call(3, keys, count / 8, &result));
    peal_result_free(&result);
    free(keys);
}

/* A freed result is reused, at most 8 are kept, and none after the job. */
static void kept_memory(void)
{
    skip_if_sanitized("its own records count as memory");
    size_t count = 384 * KIB; /* a result takes 4 MiB */
    uint64_t *keys = make_keys(count);
    CHECK_OK(peal_finalize());
    long without_job = process_status("VmSize:");
    CHECK_OK(peal_init());
    long before = process_status("VmSize:");
    peal_result results[12];
    for (size_t i = 0; i < COUNT_OF(results); i++)
        CHECK_OK(make_call(0, keys, count, &results[i]));
    for (size_t i = 0; i < COUNT_OF(results); i++)
        peal_result_free(&results[i]);
    long after = process_status("VmSize:");
    CHECK(after - before < 9 * 4096);
    CHECK_OK(make_call(0, keys, count, &results[0]));
    CHECK(process_status("VmSize:") - after < 2048);
    CHECK_OK(peal_finalize());
    check_result(0, count, &results[0]);
    peal_result_free(&results[0]);
    CHECK(process_status("VmSize:") - without_job < 2048);
    CHECK_OK(peal_init());
    free(keys);
}

const test_case memory_cases[] = {
    {"short_of_addresses", short_of_addresses},
    {"short_of_memory", short_of_memory},
    {"kept_memory", kept_memory},
    {0},
};

#define HUGE_COUNT (((size_t)1 << 32) + 12345)

/* Zeroes that take no memory, with a pattern at each end. */
static char *make_huge(uint64_t stream)
{
    char *bytes = mmap(NULL, HUGE_COUNT, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(bytes != MAP_FAILED);
    madvise(bytes, HUGE_COUNT, MADV_HUGEPAGE);
    pattern_fill(bytes, MIB, stream, 0);
    pattern_fill(bytes + HUGE_COUNT - MIB, MIB, stream, MIB);
    return bytes;
}

static void check_huge(const char *bytes, uint64_t stream)
{
    CHECK(pattern_matches(bytes, MIB, stream, 0));
    CHECK(all_zero(bytes + MIB, HUGE_COUNT - 2 * MIB));
    CHECK(pattern_matches(bytes + HUGE_COUNT - MIB, MIB, stream, MIB));
}

static void counts_past_32_bits(void)
{
    char *bytes = make_huge(me);
    size_t counts[MAX_PES] = {[1] = me == 0 ? HUGE_COUNT : 0};
    peal_result result;
    peal_status status = peal_exchange(bytes, counts, 1, &result);
    if (status == PEAL_ERR_MEMORY)
        skip_job("this needs 5 GiB of memory");
    CHECK_OK(status);
    if (me == 1) {
        CHECK(result.count == HUGE_COUNT && result.counts[0] == HUGE_COUNT);
        check_huge(result.items, 0);
    }
    peal_result_free(&result);
    CHECK_OK(peal_broadcast(bytes, HUGE_COUNT, 1));
    check_huge(bytes, 1);
    CHECK_OK(munmap(bytes, HUGE_COUNT));
}

/* Enough for the most buckets, and for non-temporal stores. */
static void many_keys(void)
{
    size_t count = 16 * MIB;
    uint64_t *keys = make_keys(count);
    peal_result result;
    CHECK_OK(make_call(3, keys, count, &result));
    check_result(3, count, &result);
    peal_result_free(&result);
    free(keys);
}

const test_case huge_cases[] = {
    {"counts_past_32_bits", counts_past_32_bits},
    {"many_keys", many_keys},
    {0},
};
