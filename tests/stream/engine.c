/* What the engine promises to any container: sources, holds, losses, visits and resizing. */
#include "adder.h"

#include <shmem.h>
#include <stdlib.h>
#include <sys/resource.h>

/* More words than the credits and the backlog have room for. */
#define FLOOD 80000

static struct adder adder;

static uint32_t next_pe(void)
{
    return container_endpoint(pe_after(me, 1), 0);
}

static void echo_from_all(int context, void *unused)
{
    (void)unused;
    for (uint32_t to = 0; to < container_endpoints(); to++)
        adder_send(&adder, context, ECHO, to, container_endpoint(me, context), 3000);
    CHECK_OK(peal_context_barrier(context));
    CHECK_EQUAL(adder.parts[context].sum, 3000 * container_endpoints());
}

static void runs_know_their_source(void)
{
    for (int contexts = 1; contexts <= 3; contexts += 2) {
        CHECK_OK(peal_contexts_set(contexts));
        adder_create(&adder);
        run_threads(contexts, echo_from_all, NULL);
        adder_destroy(&adder);
    }
}

static void scattered_items_have_two_parts(void)
{
    enum {
        COUNT = 9001
    };
    static uint32_t endpoints[COUNT];
    static unsigned char heads[COUNT][3], tails[COUNT][5];
    int64_t sent = 0;
    adder_create(&adder);
    for (int i = 0; i < COUNT; i++) {
        int64_t word = (int64_t)(random_at(me, i) >> 24);
        endpoints[i] = random_at(100 + me, i) % n_pes;
        memcpy(heads[i], &word, sizeof *heads);
        memcpy(tails[i], (char *)&word + sizeof *heads, sizeof *tails);
        sent += word;
    }
    struct sender sender = sender_open(__func__, 0, adder.handle, ADD);
    sender_scatter(&sender, endpoints, COUNT, heads, sizeof *heads, tails, sizeof *tails);
    sender_close(&sender);
    adder_destroy(&adder);
    CHECK_EQUAL(sum_over_pes(adder_take_sum(&adder) - sent), 0);
}

static void held_operations_are_completed(void)
{
    adder_create(&adder);
    for (int way = 0; way < 4; way++) {
        adder_send(&adder, 0, ADD_LATER, next_pe(), 1000, 5);
        adder_send(&adder, 0, RETURN_LATER, next_pe(), 0, 7);
        if (way == 0)
            CHECK_OK(peal_context_barrier(0));
        else if (way == 1)
            CHECK_OK(peal_barrier());
        else if (way == 2)
            shmem_barrier_all();
        else
            adder_complete(&adder);
        CHECK_EQUAL(adder_take_sum(&adder), 5000 + (me ? 0 : 7 * n_pes));
        CHECK_EQUAL(adder.parts[0].finishes, way + 1);
    }
    CHECK_OK(peal_barrier());
    CHECK_EQUAL(adder.parts[0].finishes, 4); /* an idle container is not called */
    adder_destroy(&adder);
}

/* No batch is sent at all, so only the hold can keep the call from ending. */
static void a_hold_alone_is_completed(void)
{
    adder_create(&adder);
    for (int polls = 0; polls < 2; polls++) {
        struct sender sender = sender_open(__func__, 0, adder.handle, ADD);
        adder.parts[0].held = adder.parts[0].held_sum = 1;
        hold_note(0, &adder.parts[0].hold);
        sender_close(&sender);
        CHECK_EQUAL(polls ? peal_context_poll(0) : peal_barrier(), polls ? PEAL_PENDING : PEAL_OK);
        CHECK_EQUAL(adder_take_sum(&adder), 1);
    }
    adder_destroy(&adder);
}

static void drop_on_the_last_endpoint(void)
{
    if (me == 0)
        adder_send(&adder, 0, DROP, container_endpoints() - 1, 0, 1);
}

static void expect_one_report(int context, void *unused)
{
    (void)unused;
    CHECK_EQUAL(peal_context_barrier(context), PEAL_ERR_MEMORY);
    CHECK_OK(peal_context_barrier(context));
}

static void a_loss_is_reported_once_on_every_pe(void)
{
    adder_create(&adder);
    drop_on_the_last_endpoint();
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_MEMORY);
    CHECK_OK(peal_barrier());

    CHECK_OK(peal_contexts_set(3));
    drop_on_the_last_endpoint();
    shmem_barrier_all();
    CHECK_OK(peal_contexts_set(2));
    run_threads(2, expect_one_report, NULL);

    for (int round = 0; round < 2; round++) {
        adder_complete(&adder);
        CHECK_EQUAL(container_report_loss(__func__, adder.handle), PEAL_ERR_MEMORY);
    }
    container_forget_loss(adder.handle);
    CHECK_OK(container_report_loss(__func__, adder.handle));

    drop_on_the_last_endpoint();
    adder_destroy(&adder);
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_MEMORY);
}

static void a_visit_keeps_runs_and_serves_every_context(void)
{
    struct adder other;
    CHECK_OK(peal_contexts_set(3));
    adder_create(&adder);
    adder_create(&other);
    adder_complete(&adder);
    container_begin_visit(__func__, adder.handle);
    adder_send(&adder, 0, ECHO, container_endpoint(pe_after(me, 1), 2), container_endpoint(me, 0),
               FLOOD);
    adder_send(&other, 0, ADD, container_endpoint(me, 1), 1, 2 * FLOOD);
    CHECK(other.parts[1].sum > 0);
    CHECK_EQUAL(adder_take_sum(&adder), 0);
    CHECK_EQUAL(peal_context_barrier(0), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_contexts_set(1), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_finalize(), PEAL_ERR_STATE);
    CHECK_EQUAL(container_destroy(__func__, adder.handle, &adder_type), PEAL_ERR_STATE);
    container_end_visit(__func__);
    CHECK_EQUAL(adder.parts[0].sum, FLOOD);
    CHECK_EQUAL(other.parts[1].sum, 2 * FLOOD);
    adder_destroy(&adder);
    adder_destroy(&other);
}

/* Both wait for a context that only this thread can serve. */
static void a_visit_may_poll_and_gather(void)
{
    enum {
        WORDS = 1000,
        COUNT = 1000000
    };
    static int64_t words[WORDS];
    uint32_t *indices = zeroed(COUNT, sizeof *indices);
    int64_t *results = zeroed(COUNT, sizeof *results);
    for (int i = 0; i < WORDS; i++)
        words[i] = me * WORDS + i;
    for (int i = 0; i < COUNT; i++)
        indices[i] = random_at(me, i) % (WORDS * n_pes);
    struct adder other;
    peal_array array;
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    CHECK_OK(peal_contexts_set(2));
    CHECK_OK(peal_array_register(words, WORDS, &options, &array));
    adder_create(&adder);
    adder_create(&other);
    adder_complete(&adder);
    container_begin_visit(__func__, adder.handle);
    adder_send(&other, 0, ECHO, container_endpoint(me, 1), container_endpoint(me, 0), 1);
    while (!other.parts[0].sum)
        CHECK(peal_context_poll(0) >= PEAL_OK);
    CHECK_OK(peal_gather(0, array, indices, me ? 0 : COUNT, results));
    container_end_visit(__func__);
    for (int i = 0; me == 0 && i < COUNT; i++)
        CHECK_EQUAL(results[i], indices[i]);
    adder_destroy(&adder);
    adder_destroy(&other);
    CHECK_OK(peal_array_unregister(array));
    free(indices);
    free(results);
}

static void a_visit_that_keeps_too_much_notes_a_loss(void)
{
    enum {
        WORDS = 8 << 20
    };
    skip_if_sanitized("the sanitizer reserves addresses");
    struct rlimit usual, low;
    CHECK_EQUAL(getrlimit(RLIMIT_AS, &usual), 0);
    adder_create(&adder);
    adder_complete(&adder);
    low = (struct rlimit){process_status("VmSize:") * KIB + 40 * MIB, usual.rlim_max};
    CHECK_EQUAL(setrlimit(RLIMIT_AS, &low), 0);
    container_begin_visit(__func__, adder.handle);
    adder_send(&adder, 0, ADD, (uint32_t)me, 1, WORDS);
    container_end_visit(__func__);
    CHECK_EQUAL(setrlimit(RLIMIT_AS, &usual), 0);
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_MEMORY);
    CHECK(adder.parts[0].sum > WORDS / 8 && adder.parts[0].sum < WORDS);
    adder_destroy(&adder);
}

static void containers_follow_the_contexts(void)
{
    adder_create(&adder);
    adder_send(&adder, 0, ADD_LATER, (uint32_t)me, FLOOD + me, 1);
    CHECK_OK(peal_contexts_set(3));
    CHECK_EQUAL(adder.parts[2].sum, FLOOD + pe_after(me, -1));
    CHECK_OK(peal_contexts_set(3));
    CHECK_OK(peal_contexts_set(2));
    CHECK_EQUAL(adder.parts[1].sum, FLOOD + pe_after(me, -2));
    adder_destroy(&adder);
}

static void other_containers_are_not_streams(void)
{
    int64_t word = 1;
    adder_create(&adder);
    adder_send(&adder, 0, ADD, (uint32_t)me, word, 1);
    CHECK_EQUAL(peal_stream_send(0, adder.handle, me, &word, sizeof word), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_stream_destroy(adder.handle), PEAL_ERR_HANDLE);
    adder_destroy(&adder);
    CHECK_EQUAL(adder_take_sum(&adder), 1);
}

static const test_case cases[] = {
    {"runs_know_their_source", runs_know_their_source},
    {"scattered_items_have_two_parts", scattered_items_have_two_parts},
    {"held_operations_are_completed", held_operations_are_completed},
    {"a_hold_alone_is_completed", a_hold_alone_is_completed},
    {"a_loss_is_reported_once_on_every_pe", a_loss_is_reported_once_on_every_pe},
    {"a_visit_keeps_runs_and_serves_every_context", a_visit_keeps_runs_and_serves_every_context},
    {"a_visit_may_poll_and_gather", a_visit_may_poll_and_gather},
    {"containers_follow_the_contexts", containers_follow_the_contexts},
    {"other_containers_are_not_streams", other_containers_are_not_streams},
    {0},
};

static const test_case memory_cases[] = {
    {"a_visit_that_keeps_too_much_notes_a_loss", a_visit_that_keeps_too_much_notes_a_loss},
    {0},
};

static void start(void)
{
    CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &(int){0}), 0);
}

static void finalize_with_operations_held(void)
{
    adder_create(&adder);
    adder_send(&adder, 0, ADD_LATER, next_pe(), 9, 1);
    shmem_finalize();
    CHECK_EQUAL(adder_take_sum(&adder), 9);
    CHECK_EQUAL(adder.releases, 1);
    CHECK(!container_exists(adder.handle, &adder_type));
}

static void keep_one_context(void)
{
    CHECK_OK(peal_contexts_set(1));
}

int main(int argc, char **argv)
{
    static const test_suite suites[] = {{"all", start, finalize_with_operations_held, {cases}},
                                        {"memory", start, shmem_finalize, {memory_cases}}};
    return run_suite(suites, COUNT_OF(suites), keep_one_context, argc, argv);
}
