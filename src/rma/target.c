#include "rma/target.h"

#include "batch/apply.h"
#include "batch/word.h"
#include "rma/exclusion.h"
#include "transport/transport.h"

#define MAX_RUNS (MESSAGE_MAX / (sizeof(struct run) + sizeof(uint64_t)))

_Static_assert(sizeof(struct target_results) + TARGET_MAX_FETCHED + MAX_RUNS * sizeof(uint16_t) <=
                   MESSAGE_MAX,
               "results are one message");

/* What a run's key says to do. */
struct action {
    peal_op op;
    peal_type type;
    bool fetches, tracked;
    bool region_exists;
    struct span region;
};

static struct action decode(uint64_t key)
{
    struct action action = {.op = (peal_op)(key & 0xff),
                            .type = (peal_type)(key >> 8 & 0xf),
                            .fetches = key & TARGET_FETCHES,
                            .tracked = key & TARGET_TRACKED};
    action.region_exists = region_find(key >> 16, &action.region);
    return action;
}

static bool has_valid_shape(const struct action *action, const struct records *run)
{
    if (run->words != 1)
        return false;
    if (action->type == PEAL_BYTES)
        return action->fetches ? action->op == PEAL_GET && run->payload_size == sizeof(uint64_t)
                               : action->op == PEAL_PUT;
    return word_op_exists(action->type, action->op) &&
           run->payload_size == word_operand_count(action->op) * word_size(action->type);
}

ALWAYS_INLINE size_t size_of(const struct action *action, const struct records *run,
                             const uint64_t *record)
{
    if (action->type != PEAL_BYTES)
        return word_size(action->type);
    return action->fetches ? record[1] : run->payload_size;
}

/* The origin has checked ranges and alignment, so only a damaged record fails here. */
static bool fits_region(const struct action *action, const struct records *run, size_t *fetched)
{
    uint64_t misaligned = 0;
    for (size_t i = 0; i < run->count; i++) {
        const uint64_t *record = run->first + i * run->stride;
        size_t size = size_of(action, run, record);
        if (size > size_min(action->region.size, TARGET_MAX_BYTES) ||
            *record > action->region.size - size)
            return false;
        misaligned |= (uintptr_t)action->region.base + *record;
        *fetched += action->fetches ? size : 0;
    }
    __builtin_prefetch(element_at(action->region.base, *run->first, 1), 1);
    return action->type == PEAL_BYTES || misaligned % word_size(action->type) == 0;
}

static bool is_well_formed(struct buffer *requests, size_t *fetched, size_t *n_failed)
{
    struct batch_reader reader = batch_read(requests, 0);
    for (struct records run; batch_next(&reader, &run);) {
        struct action action = decode(run.key);
        if (!has_valid_shape(&action, &run) ||
            (action.region_exists && !fits_region(&action, &run, fetched)))
            return false;
        *n_failed += !action.region_exists;
    }
    return batch_ended(&reader) && requests->size <= MESSAGE_MAX && *fetched <= TARGET_MAX_FETCHED;
}

static bool touches_guarded(const char *base, const struct records *run)
{
    if (!exclusion_guards_any())
        return false;
    for (size_t i = 0; i < run->count; i++)
        if (exclusion_guards(base + run->first[i * run->stride]))
            return true;
    return false;
}

/* Returns the end of what it fetched. */
static unsigned char *apply_run(const struct action *action, const struct records *run,
                                unsigned char *out)
{
    char *base = action->region.base;
    if (action->type != PEAL_BYTES) {
        bool guarded = touches_guarded(base, run);
        if (guarded)
            exclusion_begin_serving();
        /* The origin may have called a fence since an earlier run, whose stores a load could
         * overtake. This pairs with the fence in rma_apply, or with this one on another thread. */
        if (word_op_may_only_load(action->type, action->op))
            atomic_thread_fence(memory_order_seq_cst);
        apply_atomic(run, base, action->type, action->op, action->fetches);
        if (guarded)
            exclusion_end_serving();
        size_t size = word_size(action->type);
        for (size_t i = 0; action->fetches && i < run->count; i++, out += size)
            word_store(out, size, run->first[i * run->stride]);
        return out;
    }
    for (size_t i = 0; i < run->count; i++) {
        records_prefetch(run, i, base, 1);
        const uint64_t *record = run->first + i * run->stride;
        if (action->fetches) {
            word_copy_out(out, base + *record, record[1]);
            out += record[1];
        } else {
            /* The origin may have called a fence before any put, so earlier stores must come first.
             * A copy that is a single store releases by itself. Pairs with the reader's acquire. */
            if (!word_copy_is_single(base + *record, run->payload_size))
                atomic_thread_fence(memory_order_release);
            word_copy_in(base + *record, record + 1, run->payload_size);
        }
    }
    return out;
}

static struct buffer *apply_all(struct buffer *requests, size_t fetched, size_t n_failed)
{
    struct buffer *results =
        buffer_get(sizeof(struct target_results) + fetched + n_failed * sizeof(uint16_t));
    struct target_results *header = (struct target_results *)results->data;
    *header = (struct target_results){(uint32_t)n_failed, false};
    unsigned char *out = results->data + sizeof *header, *failed = out + fetched;

    struct batch_reader reader = batch_read(requests, 0);
    struct records run;
    for (uint16_t number = 0; batch_next(&reader, &run); number++) {
        struct action action = decode(run.key);
        if (action.region_exists) {
            out = apply_run(&action, &run, out);
        } else {
            header->untracked_failed |= !action.tracked;
            memcpy(failed, &number, sizeof number);
            failed += sizeof number;
        }
    }
    return results;
}

struct buffer *target_serve(struct buffer *requests)
{
    size_t fetched = 0, n_failed = 0;
    regions_lock();
    struct buffer *results = is_well_formed(requests, &fetched, &n_failed)
                                 ? apply_all(requests, fetched, n_failed)
                                 : NULL;
    regions_unlock();
    return results;
}
