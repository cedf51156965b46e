/* Starting beside the other interfaces, and ending. */
#include "client.h"

#include <habu.h>
#include <shmem.h>
#include <stdlib.h>

static int calls;

static void call(gex_Token_t token)
{
    (void)token;
    calls++;
}

static void use_all_three(void)
{
    static int64_t word, plain;
    int64_t one = 1;
    gex_AM_Index_t handler;
    add_handler(&handler, call, ANY_SHORT, 0);
    habu_mem_t memory = habu_register_memory(&word, sizeof word, 1);
    habu_op(memory, 0, next_pe, HABU_ADD, &one, 0);
    gex_AM_RequestShort0(world, next_pe, handler, 0);
    shmem_int64_p(&plain, me + 1, next_pe);
    habu_barrier(0);
    shmem_barrier_all();
    GASNET_BLOCKUNTIL(calls == 1);
    CHECK(word == 1 && plain == previous_pe + 1);
    habu_unregister_memory(memory);

    /* GASNet has no finalize, so it outlives OpenSHMEM's. */
    shmem_finalize();
    gex_AM_RequestShort0(world, next_pe, handler, 0);
    GASNET_BLOCKUNTIL(calls == 2);
}

static void gasnet_first(void)
{
    start_client();
    shmem_init();
    habu_init(1);
    use_all_three();
}

static void gasnet_between(void)
{
    shmem_init();
    start_client();
    habu_init(1);
    use_all_three();
}

static void gasnet_last(void)
{
    shmem_init();
    habu_init(1);
    start_client();
    use_all_three();
    gasnet_exit(0);
}

static void bad_segments(void)
{
    CHECK_EQUAL(gasnet_AMPoll(), GASNET_ERR_NOT_INIT);
    CHECK_EQUAL(gex_Client_Init(&client, &endpoint, &world, "TESTS", NULL, NULL, 0), GASNET_OK);
    size_t uneven = MIB + (gex_System_QueryJobRank() == 0);
    CHECK_EQUAL(gex_Segment_Attach(&segment, world, uneven), GASNET_ERR_BAD_ARG);
    CHECK_EQUAL(gex_Segment_Attach(&segment, world, MIB << 30), GASNET_ERR_RESOURCE);
    CHECK(gex_Segment_QueryBound(world, 0, NULL, NULL, NULL) != 0);
    CHECK_EQUAL(gex_Segment_Attach(&segment, world, gasnet_getMaxLocalSegmentSize()), GASNET_OK);
    CHECK_EQUAL(gex_Segment_QuerySize(segment), 8 * MIB);
}

/* The others wait for something that never comes; the job ends all the same, with status 0. */
static void one_exits(void)
{
    start_client();
    if (me == 0)
        gasnet_exit(0);
    barrier();
    abort();
}

static gex_AM_Index_t handler;

static void *keep_busy(void *sends)
{
    for (long turn = 0; turn < 1L << 32; turn++) {
        if (sends)
            gex_AM_RequestShort0(world, next_pe, handler, 0);
        gasnet_AMPoll();
    }
    return NULL;
}

static void ignore(gex_Token_t token)
{
    (void)token;
}

static void exit_beside_threads(void)
{
    start_client();
    add_handler(&handler, ignore, ANY_SHORT, 0);
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, keep_busy, NULL) && !pthread_detach(thread));
    CHECK(!pthread_create(&thread, NULL, keep_busy, &handler) && !pthread_detach(thread));
    sleep_microseconds(5000);
    barrier();
    if (me == 0)
        gasnet_barrier_notify(0, 0); /* never matched, which is no mistake here */
    gasnet_exit(0);
}

static void check_all_ran(void)
{
    if (calls != 3000)
        _Exit(1);
}

static void exit_runs_what_has_arrived(void)
{
    start_client();
    add_handler(&handler, call, ANY_SHORT, 0);
    barrier();
    CHECK(!atexit(check_all_ran));
    for (int i = 0; i < 3000; i++)
        gex_AM_RequestShort0(world, me, handler, GEX_FLAG_IMMEDIATE);
    gasnet_exit(0);
}

static long answers;

static void answer_slowly(gex_Token_t token)
{
    if (info_of(token).gex_is_req) {
        sleep_microseconds(1000);
        gex_AM_ReplyShort0(token, handler, 0);
    } else {
        shmem_long_atomic_inc(&answers, me);
    }
}

/* Every PE waits in OpenSHMEM for long, and only handlers can end it. */
static void handlers_are_no_deadlock(void)
{
    start_client();
    shmem_init();
    add_handler(&handler, answer_slowly, ANY_SHORT, 0);
    barrier();
    if (me == 1) {
        sleep_microseconds(400000);
        for (int i = 0; i < 600; i++)
            gex_AM_RequestShort0(world, 0, handler, 0);
        shmem_long_wait_until(&answers, SHMEM_CMP_EQ, 600);
    }
    shmem_finalize();
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        {"gasnet_first", gasnet_first},
        {"gasnet_between", gasnet_between},
        {"gasnet_last", gasnet_last},
        {"bad_segments", bad_segments},
        {"one_exits", one_exits},
        {"exit_beside_threads", exit_beside_threads},
        {"exit_runs_what_has_arrived", exit_runs_what_has_arrived},
        {"handlers_are_no_deadlock", handlers_are_no_deadlock},
        {0},
    };
    return run_named_case(cases, argc, argv);
}
