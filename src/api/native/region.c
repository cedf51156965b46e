/* peal.h: regions, reached by key. A region in this PE, or in symmetric memory on this host, is
 * accessed in place. Any other is accessed by its owner, which checks that it still exists. */
#include "rma/region.h"

#include <stdlib.h>

#include "base/exceptions.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/options.h"
#include "base/stats.h"
#include "job/job.h"
#include "memory/bounds.h"
#include "progress/polling.h"
#include "progress/progress.h"
#include "progress/wait.h"
#include "rma/exclusion.h"
#include "rma/remote.h"
#include "rma/rma.h"
#include "rma/session.h"

struct key_fields {
    region_id region;
    uint64_t size;
    struct location at; /* for private memory: SEGMENT_COUNT, and the owner's address */
    uint64_t pe;
    uint64_t checksum; /* catches a key that was damaged, never filled in, or of an earlier job */
};

_Static_assert(sizeof(struct key_fields) == sizeof(peal_key), "a key is its fields");

static uint64_t checksum_of(const struct key_fields *key)
{
    uint64_t where = hash_mix(key->at.offset, key->at.segment ^ key->pe << 8);
    return hash_mix(where ^ hash_mix(key->region, key->size), topology()->job);
}

static peal_status open_key(const peal_key *given, struct key_fields *key)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    if (!given)
        return PEAL_ERR_ARGUMENT;
    memcpy(key, given, sizeof *key);
    return key->checksum == checksum_of(key) && key->pe < (uint64_t)topology()->n_pes
               ? PEAL_OK
               : PEAL_ERR_HANDLE;
}

peal_status peal_region_register(void *memory, size_t size, peal_key *given)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    if (!given || (!memory && size))
        return PEAL_ERR_ARGUMENT;
    if (size > PTRDIFF_MAX || (uintptr_t)memory > UINTPTR_MAX - size)
        return PEAL_ERR_OVERFLOW;
    bounds_require(__func__, "memory", memory, size);
    struct key_fields key = {
        .size = size, .at = symmetric_locate(memory), .pe = (uint64_t)topology()->pe};
    peal_status status = region_add((struct span){memory, size}, &key.region);
    if (status != PEAL_OK)
        return status;
    if (!symmetric_map(topology()->pe, memory, size)) {
        key.at = (struct location){SEGMENT_COUNT, (uintptr_t)memory};
        if (topology()->n_local > 1)
            progress_serve_local();
    }
    key.checksum = checksum_of(&key);
    memcpy(given, &key, sizeof key);
    return PEAL_OK;
}

peal_status peal_region_unregister(const peal_key *given)
{
    struct key_fields key;
    peal_status status = open_key(given, &key);
    if (status != PEAL_OK)
        return status;
    return key.pe == (uint64_t)topology()->pe ? region_remove(key.region) : PEAL_ERR_HANDLE;
}

/* ---- Requests and callbacks ---- */

struct peal_request {
    struct completion completion;
    int pe;
    void (*callback)(peal_status status, void *user);
    void *user;
    atomic_int holders; /* the program's handle, and the callback to come */
};

static void release_request(peal_request *request)
{
    /* Acquire and release: the other holder's last use comes before the free. */
    if (atomic_fetch_sub_explicit(&request->holders, 1, memory_order_acq_rel) == 1)
        free(request);
}

static void run_callback(struct completion *completion)
{
    peal_request *request = (peal_request *)completion;
    request->callback(completion_status(completion), request->user);
    STOP_EXCEPTIONS(completion_callback);
    release_request(request);
}

/* A completion for an operation on `pe`, to be released once it is issued; NULL if `async` asks
 * for none. Hands out the request. */
static struct completion *request_begin(int pe, const peal_async *async)
{
    if (!async || (!async->request && !async->callback))
        return NULL;
    peal_request *request = must_calloc(1, sizeof *request);
    *request = (peal_request){
        .completion = {.pending = 1, .callback = async->callback ? run_callback : NULL},
        .pe = pe,
        .callback = async->callback,
        .user = async->user,
        .holders = (async->request != NULL) + (async->callback != NULL)};
    if (async->request)
        *async->request = request;
    return &request->completion;
}

peal_status peal_progress(void)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    polling_in(__func__);
    completion_run_callbacks();
    return PEAL_OK;
}

peal_status peal_request_test(peal_request **request)
{
    if (!request || !*request)
        return PEAL_ERR_ARGUMENT;
    sessions_drain();
    const struct completion *completion = &(*request)->completion;
    if (!completion_is_done(completion))
        polling_in(__func__);
    bool complete = completion_is_done(completion);
    completion_run_callbacks();
    if (!complete)
        return PEAL_PENDING;
    wait_note_work();
    peal_status status = completion_status(completion);
    release_request(*request);
    *request = NULL;
    return status;
}

peal_status peal_request_wait(peal_request **request)
{
    if (request && *request && !completion_is_done(&(*request)->completion))
        remote_await(__func__, (*request)->pe, &(*request)->completion);
    return peal_request_test(request);
}

/* ---- Accesses ---- */

/* A put has `source`, a get `target`, and an atomic `update` and perhaps `target`. */
struct region_operation {
    size_t offset, size;
    const void *source;
    void *target;
    peal_type type;
    const struct word_update *update;
};

static void apply(char *region, const struct region_operation *operation)
{
    const struct word_update *update = operation->update;
    char *at = region + operation->offset;
    if (update) {
        uint64_t old = rma_apply(at, operation->type, update->op, update->operand, update->second);
        if (operation->target)
            word_store(operation->target, operation->size, old);
    } else if (operation->source) {
        word_copy_in(at, operation->source, operation->size);
    } else {
        word_copy_out(operation->target, at, operation->size);
    }
}

/* Returns PEAL_PENDING if the region is out of this PE's reach. */
static peal_status apply_in_place(const struct key_fields *key,
                                  const struct region_operation *operation)
{
    int pe = (int)key->pe;
    if (operation->target)
        sessions_drain();
    char *mapped = symmetric_resolve(pe, key->at, key->size);
    if (mapped && !region_enter(pe, key->region))
        return PEAL_ERR_HANDLE;
    if (mapped) {
        if (operation->update)
            exclusion_before_atomic(pe, segment_get(key->at.segment)->base + key->at.offset +
                                            operation->offset);
        apply(mapped, operation);
        region_leave(pe, key->region);
        return PEAL_OK;
    }
    if (pe != topology()->pe)
        return PEAL_PENDING;
    struct span span;
    regions_lock();
    bool exists = region_find(key->region, &span);
    if (exists && operation->update)
        exclusion_claim_word(pe, span.base + operation->offset);
    if (exists)
        apply(span.base, operation);
    regions_unlock();
    return exists ? PEAL_OK : PEAL_ERR_HANDLE;
}

static void send_to_owner(const struct key_fields *key, const struct region_operation *operation,
                          struct completion *completion)
{
    struct remote at = {(int)key->pe, key->region, operation->offset};
    if (operation->update)
        remote_atomic(at, operation->type, operation->update, operation->target, completion);
    else if (operation->source)
        remote_put(at, operation->source, operation->size, completion);
    else
        remote_get(at, operation->target, operation->size, completion);
}

static enum stats_kind kind_of(const struct region_operation *operation, bool blocking)
{
    if (!operation->target)
        return operation->update ? STATS_ATOMIC : STATS_PUT;
    if (operation->update)
        return blocking ? STATS_FETCH : STATS_FETCH_NBI;
    return blocking ? STATS_GET : STATS_GET_NBI;
}

OPTIONS_END_WITH(peal_async, user);

static peal_status perform(const peal_key *given, struct region_operation operation,
                           const peal_async *async)
{
    struct key_fields key;
    peal_status status = open_key(given, &key);
    if (status != PEAL_OK)
        return status;
    peal_async resized;
    if (UNLIKELY(async && async->size != sizeof *async)) {
        if (!options_read(&resized, sizeof resized, async))
            return PEAL_ERR_ARGUMENT;
        async = &resized;
    }
    if (operation.size && !operation.source && !operation.target && !operation.update)
        return PEAL_ERR_ARGUMENT;
    if (operation.offset > key.size || operation.size > key.size - operation.offset)
        return PEAL_ERR_RANGE;
    /* Segments start on a page, so an offset in one is aligned as its address is. */
    if (operation.update && (key.at.offset + operation.offset) % operation.size)
        return PEAL_ERR_ALIGNMENT;

    int pe = (int)key.pe;
    bool blocking = !async && operation.target;
    if (stats_enabled())
        stats_add(kind_of(&operation, blocking), pe, operation.size, 1);
    bool is_sampled = blocking && symmetric_count_fetch();
    if (is_sampled)
        polling_begin_fetch();
    struct completion waited = {.pending = 1};
    struct completion *completion = blocking ? &waited : request_begin(pe, async);
    status = operation.size ? apply_in_place(&key, &operation) : PEAL_OK;
    if (status == PEAL_PENDING)
        send_to_owner(&key, &operation, completion);
    else if (completion)
        completion_fail(completion, status);
    else if (status != PEAL_OK)
        remote_note_failure(pe);

    if (!blocking) {
        wait_note_work();
        if (completion)
            completion_release(completion);
        return PEAL_OK;
    }
    if (status == PEAL_PENDING)
        status = remote_wait(pe, completion);
    if (is_sampled)
        polling_end_fetch(pe, (struct location){key.at.segment, key.at.offset + operation.offset},
                          status == PEAL_OK ? operation.target : NULL, operation.size);
    return status;
}

peal_status peal_region_put(const peal_key *key, size_t offset, const void *source, size_t size,
                            const peal_async *async)
{
    return perform(key, (struct region_operation){.offset = offset, .size = size, .source = source},
                   async);
}

peal_status peal_region_get(const peal_key *key, size_t offset, void *target, size_t size,
                            const peal_async *async)
{
    return perform(key, (struct region_operation){.offset = offset, .size = size, .target = target},
                   async);
}

peal_status peal_region_atomic(const peal_key *key, size_t offset, peal_type type, peal_op op,
                               const void *operand, void *old, const peal_async *async)
{
    struct word_update update;
    if (!word_update_read(&update, type, op, operand, old != NULL))
        return PEAL_ERR_ARGUMENT;
    return perform(key,
                   (struct region_operation){.offset = offset,
                                             .size = word_size(type),
                                             .target = old,
                                             .type = type,
                                             .update = &update},
                   async);
}
