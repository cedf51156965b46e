/* One-sided steps through OpenSHMEM, on the default context or a thread's own, and through the
 * native interface, by address or by key. */
#include <sched.h>
#include <shmem.h>
#include <stdatomic.h>

#include "soak.h"

static shmem_ctx_t contexts[MAX_THREADS];
static peal_key keys[MAX_PES][ARRAY];
static long locks[2];
static uint64_t signal_word;

static uint64_t *address_of(const struct step *step)
{
    return soak.memory[step->space] + step->word;
}

static bool openshmem_serves(const struct step *step)
{
    return step->space <= GLOBALS && !(step->action == UPDATE && step->op == PEAL_MAX);
}

static void openshmem_put(shmem_ctx_t context, const uint64_t *source, const struct step *step)
{
    uint64_t *target = address_of(step), count = step->count;
    int pe = step->pe;
    switch (step->variant % 5) {
    case 0:
        for (uint64_t i = 0; i < count; i++)
            shmem_ctx_uint64_p(context, target + i, source[i], pe);
        break;
    case 1:
        shmem_ctx_uint64_iput(context, target, source, 2, 2, (count + 1) / 2, pe);
        shmem_ctx_uint64_iput(context, target + 1, source + 1, 2, 2, count / 2, pe);
        break;
    case 2:
        shmem_ctx_uint64_put_signal(context, target, source, count, &signal_word, 1,
                                    SHMEM_SIGNAL_ADD, pe);
        break;
    case 3:
        shmem_ctx_uint64_put_nbi(context, target, source, count, pe);
        shmem_ctx_quiet(context);
        break;
    default:
        shmem_ctx_putmem(context, target, source, count * sizeof *source, pe);
    }
}

static void openshmem_get(shmem_ctx_t context, uint64_t *target, const struct step *step)
{
    const uint64_t *source = address_of(step);
    if (step->count == 1 && step->variant % 2) {
        *target = shmem_ctx_uint64_g(context, source, step->pe);
    } else if (step->variant % 3 == 0) {
        shmem_ctx_uint64_get(context, target, source, step->count, step->pe);
    } else {
        uint64_t piece = step->variant % 3 == 1 ? 1 : step->count;
        for (uint64_t i = 0; i < step->count; i += piece)
            shmem_ctx_uint64_get_nbi(context, target + i, source + i, piece, step->pe);
        shmem_ctx_quiet(context);
    }
}

static uint64_t openshmem_fetch(shmem_ctx_t context, const struct step *step)
{
    uint64_t *word = address_of(step), value = step->value, old;
    if (step->op == PEAL_SWAP)
        return shmem_ctx_uint64_atomic_swap(context, word, value, step->pe);
    if (step->op == PEAL_COMPARE_SWAP)
        return shmem_ctx_uint64_atomic_compare_swap(context, word, step->expected, value, step->pe);
    if (step->op == PEAL_AND)
        return shmem_ctx_uint64_atomic_fetch_and(context, word, value, step->pe);
    if (step->variant % 2)
        return shmem_ctx_uint64_atomic_fetch_add(context, word, value, step->pe);
    shmem_ctx_uint64_atomic_fetch_add_nbi(context, &old, word, value, step->pe);
    shmem_ctx_quiet(context);
    return old;
}

static void add_under_lock(shmem_ctx_t context, const struct step *step)
{
    long *lock = &locks[step->space];
    if (step->variant % 2 || shmem_test_lock(lock) != 0)
        shmem_set_lock(lock);
    uint64_t old = shmem_ctx_uint64_g(context, address_of(step), step->pe);
    shmem_uint64_p(address_of(step), old + step->value, step->pe);
    shmem_clear_lock(lock);
}

static uint64_t perform_on(shmem_ctx_t context, struct actor *actor, const struct step *step)
{
    if (step->action == PUT)
        openshmem_put(context, actor->buffer, step);
    else if (step->action == GET)
        openshmem_get(context, actor->buffer, step);
    else if (step->action == LOCKED_ADD)
        add_under_lock(context, step);
    else if (step->action != UPDATE)
        return openshmem_fetch(context, step);
    else if (step->op == PEAL_ADD)
        shmem_ctx_uint64_atomic_add(context, address_of(step), step->value, step->pe);
    else
        shmem_ctx_uint64_atomic_xor(context, address_of(step), step->value, step->pe);
    return 0;
}

static uint64_t openshmem_perform(struct actor *actor, const struct step *step)
{
    return perform_on(SHMEM_CTX_DEFAULT, actor, step);
}

static void openshmem_complete(struct actor *actor)
{
    (void)actor;
    shmem_quiet();
}

static void openshmem_fence(struct actor *actor)
{
    (void)actor;
    shmem_fence();
}

static uint64_t context_perform(struct actor *actor, const struct step *step)
{
    if (step->variant % 7 == 0)
        shmem_ctx_session_start(contexts[actor->thread], SHMEM_CTX_SESSION_BATCH, NULL, 0);
    return perform_on(contexts[actor->thread], actor, step);
}

static void context_complete(struct actor *actor)
{
    shmem_ctx_session_stop(contexts[actor->thread]);
    shmem_ctx_quiet(contexts[actor->thread]);
}

static void context_fence(struct actor *actor)
{
    shmem_ctx_fence(contexts[actor->thread]);
}

static bool native_serves(const struct step *step)
{
    return step->space <= GLOBALS && step->action != LOCKED_ADD;
}

static uint64_t native_perform(struct actor *actor, const struct step *step)
{
    uint64_t old = 0, pair[] = {step->expected, step->value};
    size_t size = step->count * sizeof old;
    if (step->action == PUT)
        CHECK_OK(peal_put(step->pe, address_of(step), actor->buffer, size));
    else if (step->action == GET)
        CHECK_OK(peal_get(step->pe, actor->buffer, address_of(step), size));
    else
        CHECK_OK(peal_atomic(step->pe, address_of(step), PEAL_UINT64, step->op,
                             pair + (step->op != PEAL_COMPARE_SWAP),
                             step->action == UPDATE ? NULL : &old));
    return old;
}

static void native_complete(struct actor *actor)
{
    (void)actor;
    CHECK_OK(peal_flush_all());
}

static bool region_serves(const struct step *step)
{
    return step->action != LOCKED_ADD;
}

static void note_done(peal_status status, void *done)
{
    CHECK_OK(status);
    *(atomic_bool *)done = true;
}

static uint64_t region_perform(struct actor *actor, const struct step *step)
{
    peal_request *request = NULL;
    atomic_bool done = false;
    const peal_async ways[] = {{sizeof(peal_async), &request, NULL, NULL},
                               {sizeof(peal_async), NULL, note_done, &done}};
    const peal_async *async = step->variant % 4 < 2 ? &ways[step->variant % 4] : NULL;
    const peal_key *key = &keys[step->pe][step->space];
    uint64_t old = 0, pair[] = {step->expected, step->value};
    size_t offset = step->word * sizeof old, size = step->count * sizeof old;
    if (step->action == PUT)
        CHECK_OK(peal_region_put(key, offset, actor->buffer, size, async));
    else if (step->action == GET)
        CHECK_OK(peal_region_get(key, offset, actor->buffer, size, async));
    else
        CHECK_OK(peal_region_atomic(key, offset, PEAL_UINT64, step->op,
                                    pair + (step->op != PEAL_COMPARE_SWAP),
                                    step->action == UPDATE ? NULL : &old, async));
    if (request)
        CHECK_OK(peal_request_wait(&request));
    for (; async && async->callback && !done; sched_yield())
        CHECK_OK(peal_progress());
    return old;
}

const struct route openshmem_route = {"OpenSHMEM", openshmem_serves, openshmem_perform,
                                      openshmem_complete, openshmem_fence};
const struct route context_route = {"an OpenSHMEM context", openshmem_serves, context_perform,
                                    context_complete, context_fence};
const struct route native_route = {"peal.h", native_serves, native_perform, native_complete, NULL};
const struct route region_route = {"a region", region_serves, region_perform, native_complete,
                                   NULL};

void one_sided_open(void)
{
    static peal_key mine[ARRAY];
    for (int thread = 0; thread < soak.n_threads; thread++)
        CHECK_OK(shmem_ctx_create(SHMEM_CTX_SERIALIZED, &contexts[thread]));
    for (int space = 0; space < ARRAY; space++)
        CHECK_OK(peal_region_register(soak.memory[space], WORDS * sizeof(uint64_t), &mine[space]));
    CHECK_OK(shmem_fcollectmem(SHMEM_TEAM_WORLD, keys, mine, sizeof mine));
}

void one_sided_close(void)
{
    for (int thread = 0; thread < soak.n_threads; thread++)
        shmem_ctx_destroy(contexts[thread]);
    for (int space = 0; space < ARRAY; space++)
        CHECK_OK(peal_region_unregister(&keys[soak.me][space]));
}
