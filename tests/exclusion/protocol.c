/* rma/exclusion.h, called as the aggregation engine calls it. A PE is claimed exactly when it
 * cannot begin a plain section. */
#include <pthread.h>
#include <sched.h>
#include <shmem.h>
#include <stdlib.h>

#include "coll/collective.h"
#include "rma/exclusion.h"
#undef COUNT_OF
#include "routes.h"

#define LAST_SLOT (EXCLUSION_SLOTS - 1)

static uint64_t globals[4];

static bool is_claimed(void)
{
    if (!exclusion_begin_plain())
        return true;
    exclusion_end_plain();
    return false;
}

static void guard_without_barrier(unsigned slot, const void *start, size_t size)
{
    struct min_max bounds[EXCLUSION_SPACES];
    for (unsigned space = 0; space < EXCLUSION_SPACES; space++)
        exclusion_bounds(space, start, size, &bounds[space].min, &bounds[space].max);
    coll_min_max("guard", team_world(), signature_of(COLLECTIVE_SET_UP, 0, SEGMENT_COUNT), bounds,
                 SEGMENT_COUNT);
    for (unsigned space = 0; space < EXCLUSION_SPACES; space++)
        exclusion_set_range(slot, space, bounds[space].min, bounds[space].max);
}

static void guard(unsigned slot, const void *start, size_t size)
{
    guard_without_barrier(slot, start, size);
    CHECK_OK(peal_barrier());
}

/* Tells whether this PE was claimed, and checks that the release ends that. */
static bool release(void)
{
    bool claimed = is_claimed();
    exclusion_release_claims();
    CHECK(!is_claimed());
    return claimed;
}

static bool atomic_claims(uint64_t *word)
{
    shmem_uint64_atomic_inc(word, me);
    return release();
}

static void only_guarded_words_claim(route way)
{
    target area = target_open(way, 8);
    guard(0, area.words + 1, 2 * sizeof(uint64_t));
    guard(LAST_SLOT, area.words + 5, 2 * sizeof(uint64_t));
    for (size_t i = 0; i < 8; i++) {
        target_add(&area, me, i, 2);
        CHECK_EQUAL(release(), i == 1 || i == 2 || i == 5 || i == 6);
    }
    exclusion_unguard(0);
    for (size_t i = 0; i < 8; i++) {
        target_add(&area, me, i, 1);
        CHECK_EQUAL(release(), i == 5 || i == 6);
        CHECK_EQUAL(area.words[i], 3);
    }
    exclusion_unguard(LAST_SLOT);
    CHECK(!exclusion_guards_any());
    target_close(&area);
}

static void pes_may_guard_different_memory(void)
{
    uint64_t *heap = symmetric(4 * sizeof *heap), own;
    bool last = me == n_pes - 1;
    guard(0, last ? heap + 1 : NULL, last ? sizeof *heap : 0);
    guard(1, me == 0 ? globals + 2 : &own, sizeof own);
    for (int i = 0; i < 4; i++) {
        CHECK_EQUAL(atomic_claims(heap + i), i == 1);
        CHECK_EQUAL(atomic_claims(globals + i), i == 2);
    }
    CHECK_EQUAL(exclusion_guards(&own), me != 0);
    exclusion_unguard(0);
    exclusion_unguard(1);
    CHECK_OK(peal_free(heap));
}

static void a_range_stops_with_its_segment(void)
{
    uint64_t *heap = symmetric(4 * sizeof *heap), *own = zeroed(1, sizeof *own);
    uint64_t *const starts[] = {heap + 1, globals + 1, own};
    for (size_t which = 0; which < COUNT_OF(starts); which++) {
        guard(0, starts[which], SIZE_MAX);
        CHECK(!atomic_claims(heap) && !atomic_claims(globals));
        CHECK_EQUAL(atomic_claims(heap + 3), which == 0);
        CHECK_EQUAL(atomic_claims(globals + 3), which == 1);
        CHECK_EQUAL(exclusion_guards(own), which == 2);
        exclusion_unguard(0);
    }
    free(own);
    CHECK_OK(peal_free(heap));
}

static void a_word_that_overlaps_a_range_claims(void)
{
    guard(0, (uint32_t *)globals + 1, sizeof(uint32_t));
    CHECK(atomic_claims(globals) && !atomic_claims(globals + 1));
    exclusion_unguard(0);
}

static void a_release_applies_what_a_session_holds(void)
{
    guard(0, globals, sizeof globals);
    globals[0] = 0;
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    CHECK(atomic_claims(globals));
    CHECK_EQUAL(globals[0], 1);
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    exclusion_unguard(0);
}

static pthread_barrier_t turn;

static void claim_until_exit(int thread, void *unused)
{
    (void)unused;
    if (thread == 1)
        shmem_uint64_atomic_inc(globals, me);
    pthread_barrier_wait(&turn);
    if (thread == 0) {
        shmem_uint64_atomic_inc(globals, me);
        exclusion_release_claims();
        CHECK(is_claimed());
    }
    pthread_barrier_wait(&turn);
}

static void a_claim_is_its_threads_until_that_exits(void)
{
    guard(0, globals, sizeof globals);
    run_threads(2, claim_until_exit, NULL);
    CHECK(!is_claimed());
    exclusion_unguard(0);
}

static void start(void)
{
    int provided;
    CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
    note_job();
}

/* `ending` says what the thread with the stale claim does in the new job, before it exits. */
static void outlive_the_job(int thread, void *ending)
{
    if (thread == 1)
        shmem_uint64_atomic_inc(globals, me);
    pthread_barrier_wait(&turn);
    if (thread == 0) {
        shmem_finalize();
        start();
        CHECK(!is_claimed() && !exclusion_guards_any());
        guard(0, globals, sizeof globals);
    }
    pthread_barrier_wait(&turn);
    if (thread == 1 && *(int *)ending == 1)
        CHECK(!release());
    if (thread == 1 && *(int *)ending == 2)
        CHECK(atomic_claims(globals));
}

static void claims_end_with_the_job(void)
{
    guard(0, globals, sizeof globals);
    for (int ending = 0; ending < 3; ending++) {
        run_threads(2, outlive_the_job, &ending);
        CHECK(!is_claimed());
    }
    exclusion_unguard(0);
}

enum {
    BURSTS = 10,
    BURST = 3
};

struct race {
    target area;
    atomic_bool over;
    uint64_t by_owner;
};

/* Thread 0 updates word 0 as an owner does, but gives way between each load and its store, so that
 * an atomic that did not wait is all but sure to be lost. Thread 1 sends atomics to the next PE. */
static void race(int thread, void *argument)
{
    struct race *self = argument;
    uint64_t *word = self->area.words;
    if (thread == 1) {
        for (int burst = 0; burst < BURSTS; burst++) {
            target_add(&self->area, pe_after(me, 1), 0, BURST);
            exclusion_release_claims();
            sleep_microseconds(20);
        }
        shmem_sync_all();
        self->over = true;
    }
    for (; thread == 0 && !self->over; self->by_owner++) {
        if (exclusion_begin_plain()) {
            uint64_t old = *word;
            sleep_microseconds(20);
            *word = old + 1;
            exclusion_end_plain();
        } else {
            __atomic_fetch_add(word, 1, __ATOMIC_RELAXED);
            sched_yield();
        }
    }
}

static void no_atomic_lands_in_a_plain_section(route way)
{
    struct race self = {.area = target_open(way, 1)};
    guard(0, self.area.words, sizeof(uint64_t));
    run_threads(2, race, &self);
    CHECK_OK(peal_barrier());
    CHECK_EQUAL(self.area.words[0], self.by_owner + (uint64_t)BURSTS * BURST);
    CHECK(!is_claimed());
    exclusion_unguard(0);
    target_close(&self.area);
}

/* Thread 0 guards and unguards a neighbour, which moves the hull. */
static void move_the_hull(int thread, void *unused)
{
    (void)unused;
    for (int i = 0; i < (thread == 0 ? 20 : 2000); i++) {
        if (thread == 1) {
            CHECK(atomic_claims(globals + 1));
        } else {
            guard_without_barrier(1, globals + (i % 2 ? 0 : 3), sizeof globals[0]);
            exclusion_unguard(1);
        }
    }
}

static void a_range_stays_guarded_while_others_change(void)
{
    guard(0, globals + 1, sizeof globals[0]);
    run_threads(2, move_the_hull, NULL);
    exclusion_unguard(0);
}

int main(void)
{
    CHECK_EQUAL(pthread_barrier_init(&turn, NULL, 2), 0);
    start();
    for (route way = 0; way < ROUTE_COUNT; way++) {
        describe("route %d", way);
        only_guarded_words_claim(way);
        no_atomic_lands_in_a_plain_section(way);
    }
    describe("ranges and threads");
    pes_may_guard_different_memory();
    a_range_stops_with_its_segment();
    a_word_that_overlaps_a_range_claims();
    a_release_applies_what_a_session_holds();
    a_claim_is_its_threads_until_that_exits();
    a_range_stays_guarded_while_others_change();
    claims_end_with_the_job();
    shmem_finalize();
    return 0;
}
