/* Mistakes that one PE makes alone, or all alike; and those that only PEAL_CHECK sees. */
#include "cases.h"

static long global[4], spare[64];

static void double_free(void)
{
    void *block = shmem_malloc(8);
    shmem_free(block);
    shmem_free(block);
}

static void free_inside(void)
{
    shmem_free((char *)shmem_malloc(256) + 72);
}

static void free_a_global(void)
{
    if (ODD)
        shmem_free(global);
}

static void realloc_freed(void)
{
    void *block = shmem_malloc(8);
    shmem_free(block);
    shmem_realloc(block, 16);
}

static void unaligned_atomic(void)
{
    shmem_long_atomic_fetch_add((long *)((char *)global + 4), 1, pe_after(me, 1));
}

static void before_init(void)
{
    shmem_long_p(global, 1, 0);
}

static void before_init_finalize(void)
{
}

static void before_habu_init(void)
{
    shmem_init();
    habu_op(0, 0, 0, HABU_INC, NULL, 0);
}

static void after_finalize(void)
{
    shmem_finalize();
    shmem_long_atomic_inc(global, 0);
}

static void habu_after_finalize(void)
{
    habu_mem_t table = habu_table(1);
    shmem_finalize();
    habu_handle_to_pointer(table);
}

static void destroyed_team(void)
{
    shmem_team_t team = outer_pair();
    shmem_team_destroy(team);
    if (ODD)
        shmem_team_sync(team);
}

static void team_of_an_earlier_job(void)
{
    shmem_team_t team = outer_pair();
    shmem_finalize();
    shmem_init();
    outer_pair();
    shmem_team_n_pes(team);
}

static void context_of_a_destroyed_team(void)
{
    shmem_team_t team = outer_pair();
    shmem_ctx_t ctx = SHMEM_CTX_INVALID;
    shmem_team_create_ctx(team, 0, &ctx);
    shmem_team_destroy(team);
    shmem_ctx_quiet(ctx);
}

static void recycled_context(void)
{
    shmem_ctx_t old, fresh;
    shmem_ctx_create(0, &old);
    shmem_ctx_destroy(old);
    shmem_ctx_create(0, &fresh);
    shmem_ctx_get_team(old, &(shmem_team_t){0});
}

static void wait_or_clear(int thread, void *wanted)
{
    if (thread == 1) {
        shmem_set_lock(wanted);
    } else {
        sleep_microseconds(100000);
        shmem_clear_lock(wanted);
    }
}

static void lock_only_awaited(void)
{
    static long wanted;
    if (me == 0)
        shmem_set_lock(&wanted);
    shmem_barrier_all();
    if (ODD)
        run_threads(2, wait_or_clear, &wanted);
    stay_away();
}

static void anothers_lock(void)
{
    if (me == 0)
        shmem_set_lock(global);
    shmem_barrier_all();
    if (ODD)
        shmem_clear_lock(global);
}

static void memory_in_flight(void)
{
    habu_mem_t table = habu_table(1);
    for (int i = 0; ODD && i < 5; i++)
        habu_op(table, 0, 0, HABU_INC, NULL, 0);
    habu_unregister_memory(table);
}

static void slow_handler(habu_mem_t memory, int64_t index, void *payload, void *arguments,
                         int context)
{
    (void)memory, (void)index, (void)payload, (void)arguments, (void)context;
    stay_away();
}

static void operation_in_flight(void)
{
    habu_mem_t table = habu_table(1);
    habu_op_t op = habu_register_op(slow_handler, 0, NULL);
    if (ODD)
        habu_op(table, 0, 1, op, NULL, 0);
    habu_unregister_op(op);
}

static void region_has_gone(void)
{
    static peal_key key;
    if (me == 0) {
        CHECK_OK(peal_region_register(spare, sizeof spare, &key));
        CHECK_OK(peal_put(2, &key, &key, sizeof key));
        CHECK_OK(peal_region_unregister(&key));
    }
    CHECK_OK(peal_barrier());
    if (ODD)
        CHECK_OK(peal_region_put(&key, 0, global, 8, NULL));
}

static void enter_the_barrier(int thread, void *unused)
{
    (void)thread, (void)unused;
    habu_barrier(0);
}

static void shared_context(void)
{
    habu_table(2);
    if (!ODD)
        stay_away();
    run_threads(2, enter_the_barrier, NULL);
}

static void too_many_contexts(void)
{
    habu_init(1025);
}

static void payload_too_large(void)
{
    habu_init(1);
    habu_register_op(slow_handler, PEAL_MAX_PAYLOAD + 1, NULL);
}

static void item_too_large(void)
{
    static char items[PEAL_MAX_PAYLOAD + 8];
    habu_init(1);
    habu_putv(habu_register_memory(items, sizeof items, 1), 0, 0, items, 1, 0);
}

const struct mistake misuse_cases[] = {
    CASE(double_free, "shmem_free: ptr 0x.* has already been freed"),
    CASE(free_inside, "shmem_free: ptr 0x.* 72 bytes into the allocation at 0x"),
    CASE(free_a_global, "PE 2: shmem_free: ptr 0x.* never allocated"),
    CASE(realloc_freed, "shmem_realloc: ptr 0x.* has already been freed"),
    CASE(unaligned_atomic, "shmem_long_atomic_fetch_add: dest 0x.*[4c] is not aligned to 8 bytes"),
    CASE(before_init, "PE [012]: shmem_long_p: .*before shmem_init"),
    CASE(before_init_finalize, "PE [012]: shmem_finalize: .*before shmem_init"),
    CASE(before_habu_init, "habu_op: HABU is not initialized"),
    CASE(after_finalize, "PE [012]: shmem_long_atomic_inc: .*after shmem_finalize"),
    CASE(habu_after_finalize, "habu_handle_to_pointer: .*after shmem_finalize"),
    CASE(destroyed_team, "PE 2: shmem_team_sync: team 0x.* was destroyed"),
    CASE(team_of_an_earlier_job, "shmem_team_n_pes: team 0x.* was destroyed"),
    CASE(context_of_a_destroyed_team, "shmem_ctx_quiet: ctx 0x.* was destroyed"),
    CASE(recycled_context, "shmem_ctx_get_team: ctx 0x.* was destroyed"),
    CASE(lock_only_awaited, "PE 2: shmem_clear_lock: lock 0x.* is not held by this PE"),
    CASE(anothers_lock, "PE 2: shmem_clear_lock: lock 0x.* is not held by this PE"),
    CASE(memory_in_flight, "PE 0: habu_unregister_memory: memory 0 .* in flight: 5 from PE 2"),
    CASE(operation_in_flight, "PE 1: habu_unregister_op: operation 32 .* in flight: 1 from PE 2"),
    CASE(region_has_gone, "PE 2: shmem_finalize: an operation was lost.* PE 0 unregistered"),
    CASE(shared_context, "PE 2: habu_barrier: context 0 is used by two threads at once"),
    CASE(too_many_contexts, "habu_init: 1025 contexts is out of range: 1 to 1024"),
    CASE(payload_too_large, "habu_register_op: payload size 16385 is out of range: 0 to 16384"),
    CASE(item_too_large, "habu_putv: an item of 16392 bytes is over the limit of 16384"),
    {0},
};

static void put_overrun(void)
{
    shmem_putmem(shmem_malloc(100), spare, 101, pe_after(me, 1));
}

/* Without a gap, this would land in the second block. */
static void one_past_the_end(void)
{
    long *first = shmem_malloc(64);
    shmem_malloc(64);
    shmem_long_atomic_inc(first + 8, pe_after(me, 1));
}

static void use_after_free(void)
{
    long *block = shmem_malloc(64);
    shmem_free(block);
    shmem_malloc(64);
    shmem_long_g(block + 1, pe_after(me, 1));
}

static void free_after_reuse(void)
{
    void *block = shmem_malloc(64);
    shmem_free(block);
    shmem_malloc(64);
    shmem_free(block);
}

static void shrunk(void)
{
    long *block = shmem_realloc(shmem_malloc(4096), 8);
    shmem_long_p(block + 256, 1, me);
}

static void local_overrun(void)
{
    shmem_long_get(shmem_malloc(16), spare, 3, pe_after(me, 1));
}

static void variable_overrun(void)
{
    shmem_long_put(global, spare, 5, pe_after(me, 1));
}

static void stride_overrun(void)
{
    long *first = shmem_malloc(64);
    shmem_malloc(4096);
    shmem_long_iput(first, spare, 32, 1, 2, pe_after(me, 1));
}

static void collective_overrun(void)
{
    shmem_long_fcollect(WORLD, shmem_malloc(16), spare, 1);
}

static void wait_overrun(void)
{
    shmem_long_wait_until_all(shmem_calloc(2, 8), 3, NULL, SHMEM_CMP_EQ, 0);
}

static void native_overrun(void)
{
    peal_get(pe_after(me, 1), spare, symmetric(24), 32);
}

static void native_atomic_overrun(void)
{
    peal_atomic(me, (int64_t *)symmetric(8) + 1, PEAL_INT64, PEAL_INC, NULL, NULL);
}

static void registration_overrun(void)
{
    habu_init(1);
    habu_register_memory(shmem_malloc(64), 8, 64);
}

static void use_privately(int thread, void *ctx)
{
    if (thread == 1)
        shmem_ctx_quiet(ctx);
}

static void private_context(void)
{
    shmem_ctx_t ctx;
    shmem_ctx_create(SHMEM_CTX_PRIVATE, &ctx);
    run_threads(2, use_privately, ctx);
}

const struct mistake checked_cases[] = {
    CASE(put_overrun, "shmem_putmem: dest 0x.*, of 101 bytes, overruns the 100-byte allocation"),
    CASE(one_past_the_end, "shmem_long_atomic_inc: dest .* 64-byte allocation .* at byte 64"),
    CASE(use_after_free, "shmem_long_g: source .* byte 8 of the 64-byte .* which was freed"),
    CASE(free_after_reuse, "shmem_free: ptr 0x.* has already been freed"),
    CASE(shrunk, "shmem_long_p: dest .* is in no live allocation"),
    CASE(local_overrun, "shmem_long_get: dest .* of 24 bytes, overruns the 16-byte allocation"),
    CASE(variable_overrun, "shmem_long_put: dest .* overruns the 32-byte variable global"),
    CASE(stride_overrun, "shmem_long_iput: dest .* of 264 bytes, overruns the 64-byte"),
    CASE(collective_overrun, "shmem_long_fcollect: dest .* of 24 bytes, overruns the 16-byte"),
    CASE(wait_overrun, "shmem_long_wait_until_all: ivars .* overruns the 16-byte"),
    CASE(native_overrun, "peal_get: source .* of 32 bytes, overruns the 24-byte"),
    CASE(native_atomic_overrun, "peal_atomic: target .* overruns the 8-byte"),
    CASE(registration_overrun,
         "habu_register_memory: memory .* of 512 bytes, overruns the 64-byte"),
    CASE(private_context, "shmem_ctx_quiet: ctx .* is SHMEM_CTX_PRIVATE to thread"),
    {0},
};
