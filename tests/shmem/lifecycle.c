/* shmem-lifecycle CASE [NUMBER]: programs that start and end the library in their own ways.
 * jobs.sh judges those whose exit status or files matter. */
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

static long long number;

static void start(void)
{
    shmem_init();
    note_job();
}

static int initialized(void)
{
    int answer = -1;
    shmem_query_initialized(&answer);
    return answer;
}

/* Leaves the text in stdio's buffer, so that only a flush or an orderly exit writes it. */
static void write_own_file(const char *text)
{
    char name[32];
    (void)snprintf(name, sizeof name, "pe%d", me);
    FILE *file = fopen(name, "w");
    CHECK(file && fputs(text, file) >= 0); /* NOLINT(clang-analyzer-unix.Stream): left open */
}

/* Moves `size` bytes round the ring, in the heap and through a global. */
static void exercise(size_t size)
{
    static char global[100000];
    size_t part = size < sizeof global ? size : sizeof global, sample = size - part;
    char *block = shmem_malloc(size);
    CHECK(block);
    memset(block, me + 1, size);
    shmem_barrier_all();
    shmem_putmem(global, block + sample, part, pe_after(me, 1));
    shmem_barrier_all();
    CHECK_EQUAL(global[part - 1], pe_after(me, -1) + 1);
    shmem_getmem(global, block + sample, part, pe_after(me, 1));
    CHECK_EQUAL(global[part - 1], pe_after(me, 1) + 1);
    shmem_barrier_all();
    CHECK_EQUAL(shmem_char_max_reduce(SHMEM_TEAM_WORLD, block, block, size), 0);
    CHECK(block[0] == n_pes && block[size - 1] == n_pes);
    shmem_free(block);
}

static int ring(void)
{
    start();
    exercise((size_t)number);
    shmem_finalize();
    return 0;
}

static int undumpable_ring(void)
{
    CHECK_EQUAL(prctl(PR_SET_DUMPABLE, 0), 0);
    return ring();
}

/* Each life leaves a team, a context, an open session and an active set for its end to clear. */
static int restarts(void)
{
    static long count, psync[SHMEM_BARRIER_SYNC_SIZE];
    /* A split that leaves PEs out must not carry over into the teams of the next life. */
    start();
    shmem_team_t first_only;
    CHECK_EQUAL(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 1, NULL, 0, &first_only), 0);
    shmem_finalize();

    for (int life = 1; life <= 3; life++) {
        int provided = -1;
        CHECK(!initialized());
        start();
        CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_FUNNELED, &provided), 0);
        CHECK(provided >= SHMEM_THREAD_FUNNELED);
        shmem_team_t team = split(SHMEM_TEAM_WORLD, n_pes - 1, -1, n_pes);
        shmem_ctx_t ctx = new_context(team, 0);
        shmem_long_atomic_inc(&count, pe_after(me, 1));
        shmem_finalize(); /* not the last, so only a barrier */
        CHECK(initialized());
        CHECK_EQUAL(count, 3 * life - 2);

        exercise(5000);
        CHECK(shmem_team_sync(team) == 0 && shmem_team_sync(SHMEM_TEAM_SHARED) == 0);
        if (me < life)
            shmem_barrier(0, 0, life < n_pes ? life : n_pes, psync);
        shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
        shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, NULL, 0);
        shmem_ctx_long_atomic_inc(ctx, &count, me);
        shmem_long_atomic_inc(&count, pe_after(me, 1));
        shmem_finalize();
        CHECK_EQUAL(count, 3 * life);
    }
    return initialized();
}

static int surplus_finalize(void)
{
    start();
    shmem_finalize();
    shmem_finalize();
    start();
    CHECK(initialized() && atexit(shmem_finalize) == 0);
    shmem_finalize();
    return initialized();
}

/* The others have returned from main long before the last PE reads their memory. */
static int no_finalize(void)
{
    start_pes(0);
    start_pes(0);
    note_job();
    int *own = shmalloc(sizeof *own);
    *own = me;
    shmem_barrier_all();
    if (me == n_pes - 1) {
        sleep_microseconds(100000);
        for (int pe = 0; pe < n_pes; pe++)
            CHECK_EQUAL(shmem_int_g(own, pe), pe);
    }
    write_own_file("done\n");
    return 0;
}

/* The last PE ends the job while each of the others is in a different kind of wait. */
static int global_exit(void)
{
    static long never, lock;
    start();
    write_own_file("done\n");
    printf("PE %d", me);
    if (me == n_pes - 1)
        shmem_set_lock(&lock);
    shmem_barrier_all();
    if (me == n_pes - 1) {
        sleep_microseconds(20000);
        shmem_global_exit((int)number);
    }
    if (me == 0)
        shmem_barrier_all();
    else if (me == 1)
        shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
    else if (me == 2)
        shmem_set_lock(&lock);
    else
        while (!shmem_long_test(&never, SHMEM_CMP_NE, 0))
            continue;
    return 99;
}

static int global_exit_by_all(void)
{
    start();
    write_own_file("done\n");
    shmem_barrier_all();
    shmem_global_exit((int)number);
}

static int fail_after_finalize(void)
{
    start();
    shmem_finalize();
    if (me == 1)
        return (int)number;
    sleep_microseconds(100000);
    write_own_file("done\n");
    return 0;
}

/* The heap must hold `number` bytes, and little more. */
static int exhaust_heap(void)
{
    size_t size = (size_t)number;
    start();
    CHECK(!shmem_malloc(size + 4 * KIB) && !shmem_calloc(SIZE_MAX / 2, 4));
    CHECK(!shmem_malloc(SIZE_MAX) && !shmem_align(4096, SIZE_MAX - 4096));
    char *block = shmem_malloc(size);
    CHECK(block);
    block[size - 1] = 7;
    CHECK(!shmem_malloc(4 * KIB) && !shmem_calloc(4, KIB) && !shmem_align(64, 4 * KIB));
    CHECK(!shmem_realloc(block, size + 4 * KIB));

    /* Teams and collectives need no room in it. */
    shmem_team_t team = split(SHMEM_TEAM_WORLD, 0, 1, n_pes);
    CHECK_EQUAL(shmem_char_sum_reduce(team, block + size - 1, block + size - 1, 1), 0);
    CHECK_EQUAL(block[size - 1], 7 * n_pes);
    shmem_free(block);
    exercise(size);
    shmem_finalize();
    return 0;
}

static void mark(uint64_t *words, size_t count, uint64_t stream)
{
    for (size_t i = count - 1; i < count; i -= 509)
        words[i] = random_at(stream, i);
}

static void check_marks(const uint64_t *words, size_t count, uint64_t stream)
{
    for (size_t i = count - 1; i < count; i -= 509)
        CHECK_EQUAL(words[i], random_at(stream, i));
}

/* Between PEs 0 and 1, with a mark in every page. */
static int huge_transfers(void)
{
    const size_t size = ((size_t)1 << 31) + 40 * KIB, count = size / sizeof(uint64_t);
    start();
    skip_if_sanitized("the transfers are too slow");
    uint64_t *words = shmem_malloc(size);
    if (!words) {
        printf("skipped: there is no room for 2 GiB on each PE\n");
        shmem_finalize();
        return EXIT_SKIPPED;
    }
    if (me == 0) {
        mark(words, count, 1);
        shmem_putmem(words, words, size, 1);
    }
    shmem_barrier_all();
    check_marks(words, count, 1);
    mark(words, count, 2 + (uint64_t)me);
    shmem_barrier_all();
    if (me == 0)
        shmem_uint64_get(words, words, count, 1);
    check_marks(words, count, 3);
    shmem_barrier_all();
    mark(words, count, 4 + (uint64_t)me);
    CHECK_EQUAL(shmem_broadcastmem(SHMEM_TEAM_WORLD, words, words, size, 0), 0);
    check_marks(words, count, 4);
    shmem_finalize();
    return 0;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } cases[] = {{"ring", ring},
                 {"undumpable_ring", undumpable_ring},
                 {"restarts", restarts},
                 {"surplus_finalize", surplus_finalize},
                 {"no_finalize", no_finalize},
                 {"global_exit", global_exit},
                 {"global_exit_by_all", global_exit_by_all},
                 {"fail_after_finalize", fail_after_finalize},
                 {"exhaust_heap", exhaust_heap},
                 {"huge_transfers", huge_transfers}};
    number = argc > 2 ? strtoll(argv[2], NULL, 10) : 0;
    for (size_t i = 0; argc > 1 && i < COUNT_OF(cases); i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            describe("%s", argv[1]);
            return cases[i].run();
        }
    }
    (void)fprintf(stderr, "usage: %s CASE [NUMBER]\n", argv[0]);
    return 2;
}
