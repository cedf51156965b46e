/* Gathers and exchanges of random blocks. A block's bytes depend on its sender and its place. */
#include "suites.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum call {
    ALLGATHER,
    GATHER_TO,
    EXCHANGE,
    BY_PE,
    N_CALLS
};

struct trial {
    int number, root;
    enum call call;
    size_t item_size, most; /* items in a block */
};

/* A quarter of the blocks are empty, and so are all from some PEs. */
static size_t block_count(const struct trial *trial, int from, int to)
{
    uint64_t stream = stream_of(trial->number, from);
    if (trial->call == GATHER_TO && to != trial->root)
        return 0;
    uint64_t bits = random_at(~stream, trial->call >= EXCHANGE ? (uint64_t)to : 0);
    return stream % 5 == 0 || bits % 4 == 0 ? 0 : (bits >> 8) % trial->most + 1;
}

static uint64_t block_stream(const struct trial *trial, int from, int to)
{
    return stream_of(trial->number, from) + (trial->call >= EXCHANGE ? (uint64_t)to : 0);
}

/* Interleaves the blocks at random, keeping the order within each. */
static void exchange_by_pe(const struct trial *trial, const size_t *counts, size_t total,
                           peal_result *result)
{
    size_t size = trial->item_size, taken[MAX_PES] = {0};
    char *items = zeroed(total + 1, size);
    int *pes = zeroed(total + 1, sizeof *pes);
    for (size_t i = 0; i < total; i++) {
        int pe = (int)(random_at(stream_of(trial->number, me), i) % (uint64_t)n_pes);
        while (taken[pe] == counts[pe])
            pe = pe_after(pe, 1);
        pes[i] = pe;
        pattern_fill(items + i * size, size, block_stream(trial, me, pe), taken[pe]++ * size);
    }
    CHECK_OK(peal_exchange_by_pe(total ? items : NULL, total ? pes : NULL, total, size, result));
    free(pes);
    free(items);
}

static void make_call(const struct trial *trial, peal_result *result)
{
    size_t size = trial->item_size, counts[MAX_PES], total = 0;
    for (int pe = 0; pe < n_pes; pe++)
        total += counts[pe] = block_count(trial, me, pe);
    if (trial->call == BY_PE) {
        exchange_by_pe(trial, counts, total, result);
        return;
    }
    char *memory = zeroed(total + 1, size), *at = memory, *items = total ? memory : NULL;
    for (int pe = 0; pe < n_pes; at += counts[pe++] * size)
        pattern_fill(at, counts[pe] * size, block_stream(trial, me, pe), 0);
    if (trial->call == EXCHANGE)
        CHECK_OK(peal_exchange(items, counts, size, result));
    else if (trial->call == ALLGATHER)
        CHECK_OK(peal_allgather(items, counts[0], size, result));
    else
        CHECK_OK(peal_gather_to(trial->root, items, counts[trial->root], size, result));
    free(memory);
}

static void check_result(const struct trial *trial, const peal_result *result)
{
    size_t total = 0;
    CHECK(result->items && (uintptr_t)result->items % 64 == 0 && !result->values);
    for (int pe = 0; pe < n_pes; total += result->counts[pe++]) {
        CHECK_EQUAL(result->counts[pe], block_count(trial, pe, me));
        CHECK(pattern_matches((char *)result->items + total * trial->item_size,
                              result->counts[pe] * trial->item_size, block_stream(trial, pe, me),
                              0));
    }
    CHECK_EQUAL(result->count, total);
}

/* Each result is checked after the next call too, which must not have reused its memory. */
static void run_trials(int count, size_t most_bytes)
{
    static const size_t item_sizes[] = {1, 3, 4, 8, 16, 100};
    struct trial last = {0};
    peal_result held = {0};
    for (int number = 0; number < count; number++) {
        size_t item_size = item_sizes[choose(number, 0, COUNT_OF(item_sizes))];
        struct trial trial = {number, (int)choose(number, 1, (uint64_t)n_pes), number % N_CALLS,
                              item_size, most_bytes / item_size + 1};
        describe("trial %d, of up to %zu bytes", number, most_bytes);
        peal_result result;
        make_call(&trial, &result);
        check_result(&trial, &result);
        if (number)
            check_result(&last, &held);
        peal_result_free(&held);
        CHECK(all_zero(&held, sizeof held));
        held = result;
        last = trial;
    }
    peal_result_free(&held);
}

static void short_blocks(void)
{
    run_trials(80, 200);
}

static void long_blocks(void)
{
    run_trials(12, 400 * KIB);
}

/* Enough for huge pages and non-temporal stores, at an odd address. */
static void one_very_long_block(void)
{
    size_t counts[MAX_PES] = {0}, count = me == n_pes - 1 ? 9 * MIB + 3 : 5;
    counts[0] = count;
    char *items = zeroed(count, 1);
    pattern_fill(items, count, 1, (size_t)me * 5);
    peal_result result;
    CHECK_OK(peal_exchange(items, counts, 1, &result));
    CHECK_EQUAL(result.count, me == 0 ? 9 * MIB + 3 + 5 * (size_t)(n_pes - 1) : 0);
    CHECK(pattern_matches(result.items, result.count, 1, 0));
    peal_result_free(&result);
    free(items);
}

/* Local PEs read symmetric memory in place. */
static void symmetric_items(void)
{
    size_t count = 50000, counts[MAX_PES];
    char *items = symmetric(count * (size_t)n_pes);
    for (int pe = 0; pe < n_pes; pe++)
        pattern_fill(items + (size_t)pe * count, counts[pe] = count, pe, (size_t)me * count);
    peal_result result;
    CHECK_OK(peal_exchange(items, counts, 1, &result));
    memset(items, 0, count * (size_t)n_pes);
    CHECK_EQUAL(result.count, count * (size_t)n_pes);
    CHECK(pattern_matches(result.items, result.count, me, 0));
    peal_result_free(&result);
    CHECK_OK(peal_free(items));
}

const test_case exchange_cases[] = {
    {"short_blocks", short_blocks},
    {"long_blocks", long_blocks},
    {"one_very_long_block", one_very_long_block},
    {"symmetric_items", symmetric_items},
    {0},
};

static void few_blocks(void)
{
    run_trials(8, 100);
    run_trials(4, 40 * KIB);
}

const test_case few_exchange_cases[] = {{"few_blocks", few_blocks}, {0}};

static bool forbid_direct_reads(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){COUNT_OF(rules), rules}) == 0;
}

/* One PE loses the right in the middle of the job. */
static void direct_reads_are_refused(void)
{
    symmetric_items();
    if (sum_over_pes(me == 0 && !forbid_direct_reads()))
        skip_job("no seccomp filter can be set");
    one_very_long_block();
    long_blocks();
}

const test_case no_ptrace_cases[] = {{"direct_reads_are_refused", direct_reads_are_refused}, {0}};

#define N_RESULTS 30

static void call_or_free(int thread, void *argument)
{
    peal_result *results = argument;
    if (thread == 1)
        run_trials(12, 100 * KIB);
    for (int i = thread / 2; thread != 1 && i < N_RESULTS; i += 2) {
        CHECK(pattern_matches(results[i].items, 50 * KIB, i, 0));
        peal_result_free(&results[i]);
        sleep_microseconds(200);
    }
}

static void other_threads_free_results(void)
{
    static char items[50 * KIB];
    peal_result results[N_RESULTS];
    for (int i = 0; i < N_RESULTS; i++) {
        pattern_fill(items, sizeof items, i, 0);
        CHECK_OK(peal_allgather(items, 1, sizeof items, &results[i]));
    }
    run_threads(3, call_or_free, results);
}

const test_case thread_cases[] = {{"other_threads_free_results", other_threads_free_results}, {0}};
