/* Many messages at once: none is lost, nothing deadlocks, and memory stays bounded. */
#include "client.h"

#include <shmem.h>
#include <stdatomic.h>

static gex_AM_Index_t echo_index, echoed_index, count_index, landed_index;
static atomic_long echoes, counted, sum;
static gex_HSL_t lock = GEX_HSL_INITIALIZER;
static long under_lock;
static _Thread_local int depth;

/* Mostly small, so that there are many; some of the largest, so that rings and windows fill. */
static size_t size_for(uint64_t stream)
{
    uint64_t draw = random_at(stream, 0);
    return draw % 61 == 0 ? gex_AM_LUBRequestMedium() - draw % 3 : draw >> 8 & 127;
}

static void send_patterned(gex_Token_t token, int pe, uint32_t stream)
{
    size_t size = size_for(stream);
    gex_AM_SrcDesc_t draft =
        token ? gex_AM_PrepareReplyMedium(token, NULL, size, size, NULL, 0, 1)
              : gex_AM_PrepareRequestMedium(world, pe, NULL, size, size, NULL, 0, 1);
    pattern_fill(gex_AM_SrcDescAddr(draft), size, stream, 0);
    if (token)
        gex_AM_CommitReplyMedium1(draft, echoed_index, size, (gex_AM_Arg_t)stream);
    else
        gex_AM_CommitRequestMedium1(draft, echo_index, size, (gex_AM_Arg_t)stream);
}

static void check_patterned(const void *payload, size_t size, uint32_t stream)
{
    CHECK_EQUAL(size, size_for(stream));
    CHECK(pattern_matches(payload, size, stream, 0));
}

static void echo(gex_Token_t token, void *payload, size_t size, gex_AM_Arg_t stream)
{
    CHECK_EQUAL(depth++, 0);
    check_patterned(payload, size, stream);
    send_patterned(token, -1, ~stream);
    depth--;
}

static void echoed(gex_Token_t token, void *payload, size_t size, gex_AM_Arg_t stream)
{
    (void)token;
    CHECK_EQUAL(depth, 0);
    check_patterned(payload, size, stream);
    gex_HSL_Lock(&lock);
    under_lock++;
    gex_HSL_Unlock(&lock);
    echoes++;
}

static void count(gex_Token_t token, gex_AM_Arg_t value)
{
    (void)token;
    sum += value;
    counted++;
}

static void begin(void)
{
    if (!echo_index) {
        add_handler(&echo_index, (gex_AM_Fn_t)echo, ANY_PAYLOAD, 1);
        add_handler(&echoed_index, (gex_AM_Fn_t)echoed, ANY_PAYLOAD, 1);
        add_handler(&count_index, (gex_AM_Fn_t)count, ANY_SHORT, 1);
    }
    echoes = counted = sum = under_lock = 0;
    barrier();
}

enum {
    ECHOES = 3000,
    COUNTS = 20000
};

static void flood_everyone(int thread, void *total)
{
    for (uint32_t i = 0; i < ECHOES; i++) {
        uint32_t stream = (me * MAX_THREADS + thread) * ECHOES + i;
        send_patterned(NULL, (int)(random_at(stream, 1) % n_pes), stream);
    }
    for (int i = 0; i < COUNTS; i++)
        gex_AM_RequestShort1(world, next_pe, count_index, 0, i);
    GASNET_BLOCKUNTIL(echoes == *(long *)total * ECHOES && counted == *(long *)total * COUNTS);
}

static void flood_from(long threads)
{
    begin();
    run_threads((int)threads, flood_everyone, &threads);
    CHECK_EQUAL(under_lock, threads * ECHOES);
    CHECK_EQUAL(sum, threads * COUNTS * (COUNTS - 1) / 2);
}

static void all_flood_all(void)
{
    flood_from(1);
}

static void flood_with_sleeping_waits(void)
{
    CHECK_EQUAL(gasnet_set_waitmode(GASNET_WAIT_BLOCK), GASNET_OK);
    flood_from(1);
    CHECK_EQUAL(gasnet_set_waitmode(GASNET_WAIT_SPIN), GASNET_OK);
}

/* These two use no call that runs handlers or sends what has gathered. */
static long *flag_of(int pe)
{
    return (long *)segment_of(pe);
}

static long await_flag(void)
{
    long value;
    while (!(value = __atomic_exchange_n(flag_of(me), 0, __ATOMIC_ACQ_REL)))
        sleep_microseconds(200);
    return value;
}

static void clear_flag(void)
{
    *flag_of(me) = 0;
    barrier();
}

static void answer_hugely(gex_Token_t token)
{
    static char zeros[MIB];
    void *base;
    gex_EP_QueryBoundSegmentNB(world, 0, &base, NULL, NULL, GEX_FLAG_IMMEDIATE);
    gex_AM_ReplyLong0(token, landed_index, zeros, MIB, (char *)base + MIB, GEX_EVENT_NOW, 0);
    __atomic_store_n((long *)gex_Segment_QueryAddr(segment), ++counted, __ATOMIC_RELAXED);
}

static void landed(gex_Token_t token, void *payload, size_t size)
{
    (void)token;
    CHECK(size == MIB && payload == (char *)gex_Segment_QueryAddr(segment) + MIB);
    echoes++;
}

/* A target that does not poll takes only so much, and then loses none of it. */
static void immediate_meets_a_limit(void)
{
    int last = n_pes - 1;
    begin();
    clear_flag();
    if (me == last && me > 0) {
        gex_RMA_PutNBIVal(world, 0, flag_of(0), 1, sizeof(long), 0);
    } else if (me == 0 && last > 0) {
        await_flag(); /* the target polls no more */
    }
    if (me == 0) {
        long sent = 0;
        while (!gex_AM_RequestShort1(world, last, count_index, GEX_FLAG_IMMEDIATE, 1))
            CHECK(++sent < 10000000);
        CHECK(sent > 100);
        CHECK(gex_AM_PrepareRequestMedium(world, last, NULL, 8, 8, NULL, GEX_FLAG_IMMEDIATE, 0) ==
              GEX_AM_SRCDESC_NO_OP);
        gex_RMA_PutNBIVal(world, last, flag_of(last), sent, sizeof sent, 0);
    }
    if (me == last) {
        long sent = await_flag();
        GASNET_BLOCKUNTIL(counted == sent);
    }
    gex_NBI_Wait(GEX_EC_PUT, 0);
    barrier();
    CHECK_EQUAL(counted, sum);
}

/* Small requests for large replies, from a PE that does not take them in. */
static void replies_are_bounded(void)
{
    enum {
        ASKED = 100
    };
    begin();
    clear_flag();
    gex_AM_Index_t ask;
    add_handler(&ask, (gex_AM_Fn_t)answer_hugely, ANY_SHORT, 0);
    add_handler(&landed_index, (gex_AM_Fn_t)landed, ANY_PAYLOAD, 0);
    barrier(); /* a handler could run before the index is stored */
    void *mapped;
    gex_Event_Wait(gex_EP_QueryBoundSegmentNB(world, n_pes - 1 - me, NULL, &mapped, NULL, 0));
    if (me == 0 && n_pes > 1) {
        for (int i = 0; i < ASKED; i++)
            CHECK(!gex_AM_RequestShort0(world, n_pes - 1, ask, GEX_FLAG_IMMEDIATE));
        sleep_microseconds(100000);
        long answered = 0;
        if (!mapped) /* on a host, a Long's payload takes no room on its way */
            gex_RMA_GetNBI(world, &answered, n_pes - 1, flag_of(n_pes - 1), sizeof answered, 0);
        while (gex_NBI_Test(GEX_EC_GET, 0) != GASNET_OK)
            continue;
        CHECK(answered <= 2);
        CHECK_EQUAL(echoes, 0);
        GASNET_BLOCKUNTIL(echoes == ASKED);
    } else if (me == n_pes - 1 && me > 0) {
        GASNET_BLOCKUNTIL(counted == ASKED);
    }
}

static void gathered_messages_need_no_further_call(void)
{
    begin();
    clear_flag();
    if (me == 0 && n_pes > 1) {
        for (int i = 0; i < 20; i++)
            gex_AM_RequestShort1(world, n_pes - 1, count_index, 0, 1);
        CHECK_EQUAL(await_flag(), 20);
    } else if (me == n_pes - 1 && me > 0) {
        GASNET_BLOCKUNTIL(counted == 20);
        gex_RMA_PutBlockingVal(world, 0, flag_of(0), sum, sizeof(long), 0);
    }
}

static void other_interfaces_run_handlers(void)
{
    static long go;
    begin();
    shmem_init();
    if (me == 0) {
        for (int pe = 1; pe < n_pes; pe++) {
            send_patterned(NULL, pe, pe);
            GASNET_BLOCKUNTIL(echoes == pe);
            shmem_long_atomic_set(&go, 1, pe);
        }
    } else {
        shmem_long_wait_until(&go, SHMEM_CMP_EQ, 1);
    }
    shmem_barrier_all();

    /* But not under a handler-safe lock. */
    gex_AM_RequestShort1(world, me, count_index, GEX_FLAG_IMMEDIATE, 1);
    gex_HSL_Lock(&lock);
    CHECK(!shmem_long_test(&go, SHMEM_CMP_EQ, 2));
    shmem_barrier_all();
    CHECK_EQUAL(counted, 0);
    gex_HSL_Unlock(&lock);
    shmem_finalize();
    GASNET_BLOCKUNTIL(counted == 1);
}

static void take_over(int thread, void *done)
{
    if (thread == 0) {
        shmem_long_wait_until(done, SHMEM_CMP_EQ, 1);
        return;
    }
    for (int i = 0; i < COUNTS; i++)
        gex_AM_RequestShort1(world, next_pe, count_index, 0, 1);
    GASNET_BLOCKUNTIL(counted >= COUNTS);
    shmem_long_atomic_set(done, 1, me);
}

/* The thread that used GASNet before waits in OpenSHMEM, where it must now leave handlers alone. */
static void another_thread_takes_over(void)
{
    static long done;
    int level;
    CHECK(!shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level));
    begin();
    run_threads(2, take_over, &done);
    barrier();
    CHECK_EQUAL(counted, COUNTS);
    shmem_finalize();
}

const test_case flood_cases[] = {
    {"all_flood_all", all_flood_all},
    {"flood_with_sleeping_waits", flood_with_sleeping_waits},
    {"immediate_meets_a_limit", immediate_meets_a_limit},
    {"replies_are_bounded", replies_are_bounded},
    {"gathered_messages_need_no_further_call", gathered_messages_need_no_further_call},
    {"other_interfaces_run_handlers", other_interfaces_run_handlers},
    {"another_thread_takes_over", another_thread_takes_over},
    {0},
};

static void threads_flood(void)
{
    flood_from(3);
}

static void try_the_lock(int thread, void *unused)
{
    (void)unused;
    if (thread == 1)
        CHECK_EQUAL(gex_HSL_Trylock(&lock), GASNET_ERR_NOT_READY);
}

static void trylock_sees_a_holder(void)
{
    CHECK_EQUAL(gex_HSL_Trylock(&lock), GASNET_OK);
    run_threads(2, try_the_lock, NULL);
    gex_HSL_Unlock(&lock);
}

static void put_and_leave(int thread, void *unused)
{
    (void)unused;
    gex_RMA_PutNBIVal(world, next_pe, flag_of(next_pe) + thread, thread + 7, sizeof(long), 0);
    if (thread == 0)
        gex_NBI_Wait(GEX_EC_PUT, 0);
}

static void a_thread_may_exit_with_puts_in_flight(void)
{
    run_threads(MAX_THREADS, put_and_leave, NULL);
    barrier();
    for (int thread = 0; thread < MAX_THREADS; thread++)
        CHECK_EQUAL(flag_of(me)[thread], thread + 7);
}

const test_case thread_cases[] = {
    {"threads_flood", threads_flood},
    {"trylock_sees_a_holder", trylock_sees_a_holder},
    {"a_thread_may_exit_with_puts_in_flight", a_thread_may_exit_with_puts_in_flight},
    {0},
};
