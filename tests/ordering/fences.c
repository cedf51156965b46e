/* Store buffering, for each operation that OpenSHMEM's table says a fence orders. Two PEs each
 * write a rising count to a word of PE 0, fence, and read the other's word with an atomic. It must
 * never be that each misses the other's write. */
#include "harness/job.h"

#include <shmem.h>

#define MAX_ROUNDS 5000

static struct {
    struct {
        _Alignas(128) uint64_t word;
        uint64_t data;
    } of[2];
    uint64_t seen[MAX_ROUNDS + 1];
} * shared;

static shmem_ctx_t ctx;
static peal_key key;
static uint64_t values[MAX_ROUNDS + 1]; /* a non-blocking put's source must stay as it is */
static const uint64_t zero;

static void store(uint64_t *word, uint64_t value)
{
    uint64_t *mapped = shmem_ptr(word, 0);
    if (mapped)
        __atomic_store_n(mapped, value, __ATOMIC_RELAXED);
    else
        shmem_ctx_uint64_p(ctx, word, value, 0);
}

/* X(name, a call that writes *value to *word) */
#define WRITES(X)                                                                              \
    X(store, store(word, *value))                                                              \
    X(p, shmem_ctx_uint64_p(ctx, word, *value, 0))                                             \
    X(put, shmem_ctx_uint64_put(ctx, word, value, 1, 0))                                       \
    X(put_nbi, shmem_ctx_uint64_put_nbi(ctx, word, value, 1, 0))                               \
    X(iput, shmem_ctx_uint64_iput(ctx, word, value, 2, 2, 1, 0))                               \
    X(set, shmem_ctx_uint64_atomic_set(ctx, word, *value, 0))                                  \
    X(inc, shmem_ctx_uint64_atomic_inc(ctx, word, 0))                                          \
    X(signal_set, shmem_ctx_signal_set(ctx, word, *value, 0))                                  \
    X(put_signal,                                                                              \
      shmem_ctx_uint64_put_signal(ctx, word + 1, value, 1, word, *value, SHMEM_SIGNAL_SET, 0)) \
    X(put_signal_nbi,                                                                          \
      shmem_ctx_uint64_put_signal_nbi(ctx, word + 1, value, 1, word, *value, SHMEM_SIGNAL_SET, 0))

/* X(name, whether it waits, an atomic that leaves *word as it is and reads it into *value) */
#define READS(X)                                                                              \
    X(fetch, true, *value = shmem_ctx_uint64_atomic_fetch(ctx, word, 0))                      \
    X(fetch_nbi, false, shmem_ctx_uint64_atomic_fetch_nbi(ctx, value, word, 0))               \
    X(fetch_or_nbi, false, shmem_ctx_uint64_atomic_fetch_or_nbi(ctx, value, word, 0, 0))      \
    X(failing_swap, true,                                                                     \
      *value = shmem_ctx_uint64_atomic_compare_swap(ctx, word, UINT64_MAX, 0, 0))             \
    X(native_get, true, CHECK_OK(peal_atomic(0, word, PEAL_UINT64, PEAL_GET, NULL, value)))   \
    X(native_max, true, CHECK_OK(peal_atomic(0, word, PEAL_UINT64, PEAL_MAX, &zero, value)))  \
    X(region_get, true,                                                                       \
      CHECK_OK(peal_region_atomic(&key, (char *)word - (char *)shared, PEAL_UINT64, PEAL_GET, \
                                  NULL, value, NULL)))

#define DEFINE(name, call)                                 \
    static void by_##name(uint64_t *word, uint64_t *value) \
    {                                                      \
        (void)value;                                       \
        call;                                              \
    }
#define DEFINE_READ(name, waits, call) DEFINE(name, call)
WRITES(DEFINE)
READS(DEFINE_READ)

#define WRITE_ROW(name, call) {#name, false, by_##name},
#define READ_ROW(name, waits, call) {#name, waits, by_##name},
static const struct operation {
    const char *name;
    bool waits;
    void (*run)(uint64_t *word, uint64_t *value);
} writes[] = {WRITES(WRITE_ROW)}, reads[] = {READS(READ_ROW)};

static void race(const struct operation *write, const struct operation *read, uint64_t rounds)
{
    for (uint64_t round = 1; round <= rounds; round++) {
        write->run(&shared->of[me].word, &values[round]);
        shmem_ctx_fence(ctx);
        /* They start together. One that sees nothing for long has no core to race on. */
        for (int looks = 0; round == 1 && looks < 2000; looks++)
            if (shmem_ptr(shared, 0) && shmem_uint64_g(&shared->of[!me].word, 0))
                break;
        read->run(&shared->of[!me].word, &shared->seen[round]);
    }
    shmem_ctx_quiet(ctx);
}

static void check_pair(const struct operation *write, const struct operation *read,
                       const char *where)
{
    static uint64_t theirs[MAX_ROUNDS + 1];
    describe("%s, a fence and %s, %s", write->name, read->name, where);
    bool one_host = shmem_team_n_pes(SHMEM_TEAM_SHARED) == n_pes;
    uint64_t rounds = one_host ? MAX_ROUNDS : read->waits ? 10 : 1000;
    shared->of[0].word = shared->of[1].word = 0;
    shmem_barrier_all();
    if (me < 2)
        race(write, read, rounds);
    shmem_barrier_all();
    if (me != 0)
        return;
    shmem_uint64_get(theirs, shared->seen, rounds + 1, 1);
    uint64_t forbidden = 0;
    for (uint64_t round = 1; round <= rounds; round++) {
        uint64_t missed = shared->seen[round] + 1;
        forbidden += missed <= rounds && theirs[missed] < round;
    }
    CHECK_EQUAL(forbidden, 0);
}

/* What a write leaves to the fence does not depend on the read, nor the reverse. */
static void check_table(const char *where)
{
    for (size_t i = 0; i < COUNT_OF(writes); i++)
        check_pair(&writes[i], &reads[i % 2], where);
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        check_pair(&writes[1], &reads[i], where);
}

int main(void)
{
    shmem_init();
    note_job();
    shared = symmetric(sizeof *shared);
    for (uint64_t i = 0; i <= MAX_ROUNDS; i++)
        values[i] = i;
    peal_key *made = symmetric(sizeof *made);
    CHECK_OK(peal_region_register(shared, sizeof *shared, made));
    shmem_barrier_all();
    shmem_getmem(&key, made, sizeof key, 0);

    ctx = SHMEM_CTX_DEFAULT;
    check_table("on the default context");
    CHECK_EQUAL(shmem_ctx_create(SHMEM_CTX_PRIVATE, &ctx), 0);
    check_table("on a private context");
    shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    check_table("in a session");
    shmem_ctx_destroy(ctx);
    shmem_finalize();
    return 0;
}
