/* The helpers that suites.h declares. */
#include "suites.h"

#include <string.h>

shmem_team_t split(shmem_team_t parent, int start, int stride, int size)
{
    shmem_team_t team = SHMEM_TEAM_WORLD;
    CHECK_EQUAL(shmem_team_split_strided(parent, start, stride, size, NULL, 0, &team), 0);
    return team;
}

shmem_ctx_t new_context(shmem_team_t team, long options)
{
    shmem_ctx_t ctx = SHMEM_CTX_INVALID;
    CHECK_EQUAL(shmem_team_create_ctx(team, options, &ctx), 0);
    CHECK(ctx != SHMEM_CTX_INVALID && ctx != SHMEM_CTX_DEFAULT);
    return ctx;
}

void await_without_calls(const long *word, long value)
{
    for (int i = 0; i < 200000 && __atomic_load_n(word, __ATOMIC_ACQUIRE) != value; i++)
        sleep_microseconds(100);
    CHECK_EQUAL(__atomic_load_n(word, __ATOMIC_ACQUIRE), value);
}

void route_quiet(const route *way)
{
    if (way->ctx == SHMEM_CTX_INVALID)
        shmem_quiet();
    else
        shmem_ctx_quiet(way->ctx);
}

void route_deliver(const route *way)
{
    route_quiet(way);
    shmem_sync_all();
}

static void run_on_route(const route_case *cases, size_t count, const char *label, route way)
{
    static _Alignas(16) char global[ROUTE_BYTES];
    void *heap = shmem_malloc(ROUTE_BYTES);
    for (size_t i = 0; i < 2 * count; i++) {
        describe("%s, %s, on %s", cases[i / 2].name, label, i % 2 ? "a global" : "the heap");
        way.memory = memset(i % 2 ? global : heap, 0, ROUTE_BYTES);
        shmem_sync_all();
        cases[i / 2].run(&way);
        route_deliver(&way);
    }
    shmem_free(heap);
}

void run_on_every_route(const route_case *cases, size_t count)
{
    int next = pe_after(me, 1);
    run_on_route(cases, count, "no context", (route){SHMEM_CTX_INVALID, next, NULL});

    shmem_team_t reversed = split(SHMEM_TEAM_WORLD, n_pes - 1, -1, n_pes);
    shmem_ctx_t ctx = new_context(reversed, SHMEM_CTX_PRIVATE);
    run_on_route(cases, count, "a team's context", (route){ctx, n_pes - 1 - next, NULL});
    shmem_ctx_destroy(ctx);
    shmem_team_destroy(reversed);

    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    run_on_route(cases, count, "in a session", (route){SHMEM_CTX_DEFAULT, next, NULL});
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
}
