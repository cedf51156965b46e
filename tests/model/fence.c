/* shmem_fence and shmem_quiet between local PEs. C11 allows the reorderings that Arm makes of this
 * code, which a run on x86 cannot show. */
#include "model.h"
#include "rma/rma.h"

static uint64_t words[2], seen[2];
static char data[24];

struct reading {
    void (*order)(void);
    peal_op op;
};

static const struct reading *reading;

static void quiet(void)
{
    rma_quiet("a model");
}

/* No operation here changes the word that it reads. */
static void put_then_read(const void *second)
{
    int me = second != NULL;
    word_copy_in(&words[me], &(uint64_t){1}, sizeof *words);
    reading->order();
    seen[me] = rma_apply(&words[!me], PEAL_UINT64, reading->op, reading->op == PEAL_MAX ? 0 : 2, 2);
}

static void require_one_seen(const void *unused)
{
    (void)unused;
    REQUIRE(seen[0] || seen[1]);
}

static void set_up_reads(const void *argument)
{
    reading = argument;
    model_add_thread(put_then_read, NULL);
    model_add_thread(put_then_read, "second");
    model_add_last(require_one_seen, NULL);
}

/* The flag is a store through shmem_ptr, which releases nothing by itself. */
static void put_then_store(const void *unused)
{
    (void)unused;
    word_copy_in(data, "more than a single word", sizeof data);
    rma_fence();
    __atomic_store_n(&words[0], 1, __ATOMIC_RELAXED);
}

static void read_if_flagged(const void *unused)
{
    (void)unused;
    if (word_load_atomic(&words[0], sizeof *words))
        REQUIRE(data[0] == 'm');
}

static void set_up_stores(const void *unused)
{
    model_add_thread(put_then_store, unused);
    model_add_thread(read_if_flagged, unused);
}

void check_fence(void)
{
    static const struct {
        const char *name;
        struct reading reading;
    } atomics[] = {
        {"a put, a fence and a fetch", {rma_fence, PEAL_GET}},
        {"a put, a fence and a maximum", {rma_fence, PEAL_MAX}},
        {"a put, a fence and a minimum", {rma_fence, PEAL_MIN}},
#if !defined(__x86_64__) /* there the library counts on more than C11 promises */
        {"a put, a fence and a failing compare-swap", {rma_fence, PEAL_COMPARE_SWAP}},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(atomics); i++)
        model_check(&(struct model){atomics[i].name, set_up_reads, &atomics[i].reading, EXHAUSTIVE,
                                    .mutations = MUTATIONS(WEAKEN(rma_apply, SEQ_CST))});
    model_check(&(struct model){"a put, a quiet and a fetch", set_up_reads,
                                &(struct reading){quiet, PEAL_GET}, EXHAUSTIVE,
                                .mutations = MUTATIONS(WEAKEN(rma_quiet_pe, SEQ_CST))});
    model_check(&(struct model){"a put, a fence and a store", set_up_stores, NULL, EXHAUSTIVE,
                                .mutations = MUTATIONS(WEAKEN(rma_fence, RELEASE))});
}
