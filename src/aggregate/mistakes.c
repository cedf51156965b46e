/* The engine's checks on how a program uses it, apart from those of arguments. */
#include <inttypes.h>
#include <stdio.h>

#include "aggregate/engine.h"
#include "aggregate/registry.h"
#include "base/log.h"
#include "core/collective.h"
#include "core/vigil.h"

THREAD_LOCAL char engine_this_thread;
struct text engine_dispute;

void context_refuse_sharing(const char *routine, const struct context *context)
{
    const char *other = context->routine;
    log_fatal("%s: context %d is used by two threads at once: another is in %s", routine,
              context->number, other ? other : routine);
}

static void explain_use(const void *subject, struct wait_note *note)
{
    const struct context *context = subject;
    (void)snprintf(note->state, sizeof note->state, "another thread uses context %d",
                   context->number);
}

void context_await_release(const char *routine, const struct context *context)
{
    struct vigil vigil = {
        .waiter = {.what = routine, .explain = explain_use, .subject = context, .on_memory = true}};
    while (context->thread)
        vigil_step(&vigil);
    vigil_end(&vigil);
}

static COLD void record_dispute(const char *routine, struct term term, uint64_t least,
                                uint64_t most)
{
    uint64_t me = (uint64_t)hosts.pe;
    uint64_t pes[] = {term.value == least ? me : UINT64_MAX, term.value == most ? me : UINT64_MAX};
    collective_least(routine, pes, COUNT_OF(pes));
    text_add(&engine_dispute,
             "the %s is %" PRId64 " on PE %" PRIu64 " and %" PRId64 " on PE %" PRIu64, term.name,
             (int64_t)least, pes[0], (int64_t)most, pes[1]);
}

peal_status engine_agree(const char *routine, enum engine_step step, peal_status problem,
                         const struct term *terms, size_t count)
{
    uint64_t least[1 + 2 * MOST_TERMS] = {~(uint64_t)-problem};
    for (size_t i = 0; i < count; i++) {
        least[1 + 2 * i] = terms[i].value;
        least[2 + 2 * i] = ~terms[i].value;
    }
    collective_agree(routine, team_world(), COLLECTIVE_SET_UP, call_detail(step, 0), least,
                     1 + 2 * count);
    engine_dispute.length = 0;
    if (~least[0])
        return (peal_status) - (int)~least[0];
    for (size_t i = 0; i < count; i++) {
        if (least[1 + 2 * i] != ~least[2 + 2 * i]) {
            record_dispute(routine, terms[i], least[1 + 2 * i], ~least[2 + 2 * i]);
            return PEAL_ERR_ARGUMENT;
        }
    }
    return PEAL_OK;
}

void batch_check_retiring(struct buffer *batch)
{
    struct batch_reader reader = batch_read(batch, sizeof(struct batch_header));
    for (struct records run; batch_next(&reader, &run);) {
        struct key_parts key = key_parts(run.key);
        unsigned id = engine.retiring.id;
        bool is_array = engine.retiring.is_array;
        if (is_array ? key.array == id || (key.replies && key.reply_array == id) : key.op == id)
            log_fatal("%s: %s %u is unregistered with operations in flight: %zu from PE %d ha%s "
                      "yet to run here; complete them with a barrier first",
                      engine.retiring.routine, is_array ? "memory" : "operation", id, run.count,
                      batch->pe, run.count == 1 ? "s" : "ve");
    }
}

static size_t records_in(struct buffer *batch)
{
    size_t count = 0;
    struct batch_reader reader = batch_read(batch, sizeof(struct batch_header));
    for (struct records run; batch_next(&reader, &run);)
        count += run.count;
    return count;
}

size_t batches_discard(struct queue *batches)
{
    size_t count = 0;
    for (struct buffer *batch; (batch = queue_pop(batches)); buffer_put(batch))
        count += records_in(batch);
    return count;
}
