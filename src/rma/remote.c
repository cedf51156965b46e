#include "rma/remote.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/stats.h"
#include "progress/progress.h"
#include "progress/wait.h"
#include "rma/coalescer.h"
#include "rma/session.h"
#include "rma/target.h"
#include "transport/topology.h"

/* A batch costs one credit of its coalescer's window. The buffers of all unanswered batches also
 * share MAX_BUFFERED bytes. Coalescing needs two batches for each PE in use, so in a large job
 * the batches are smaller. */
#define WINDOW (topology()->n_pes <= 64 ? 8U : 2U)
#define MAX_BUFFERED ((size_t)16 << 20)
#define MIN_BATCH 512
#define BYTES_PER_RESULT 16 /* a batch may have one result descriptor for this many bytes */

/* Where an operation's fetched bytes go, and which completion counts it. It may lack either. */
struct result_descriptor {
    char *target;
    struct completion *completion;
    uint32_t size, run;
};

/* What the origin keeps of a batch, from its first record until its results arrive. */
struct inflight_batch {
    struct inflight_batch *older, *newer; /* among those to all PEs */
    struct inflight_batch *next;          /* to the same PE */
    uint64_t serial;
    int pe;
    uint32_t n_runs, fetched;
    uint32_t buffered, max_descriptors;
    struct buffer *descriptors;
};

struct remote_pe {
    struct coalescer coalescer;
    struct batch_writer writer; /* fills coalescer.open, which belongs to `last` */
    struct inflight_batch *first, *last;
    bool failed; /* an operation with no completion found its region gone */
};

static struct {
    struct lock lock;
    struct coalescer_set coalescers;
    struct inflight_batch *oldest, *newest;
    size_t batch_size, buffered;
    uint64_t serial, fenced; /* of the newest batch: now, and at the last fence */
    /* These change under the lock, and are read without it to skip work. See count_add. */
    atomic_uint n_inflight, n_inflight_local, n_failed;
} origin;

/* Release pairs with count_is_zero: a thread that sees no batch in flight also sees the data that
 * the last one fetched. */
static void count_add(atomic_uint *count, int change)
{
    unsigned value = atomic_load_explicit(count, memory_order_relaxed) + (unsigned)change;
    atomic_store_explicit(count, value, memory_order_release);
}

static bool count_is_zero(const atomic_uint *count)
{
    return !atomic_load_explicit(count, memory_order_acquire);
}

static struct remote_pe *find_pe(int pe)
{
    return (struct remote_pe *)coalescer_find(&origin.coalescers, pe);
}

ALWAYS_INLINE struct remote_pe *find_or_add_pe(int pe)
{
    struct remote_pe *to = find_pe(pe);
    if (LIKELY(to))
        return to;
    if (topology_is_local(pe))
        progress_serve_local();
    return (struct remote_pe *)coalescer_create(&origin.coalescers, pe);
}

/* ---- Filling batches ---- */

static uint32_t transmit(struct coalescer *coalescer, struct buffer *batch)
{
    batch_finish(&((struct remote_pe *)coalescer)->writer);
    stats_batch(STATS_ONE_SIDED_BATCH, batch->size, origin.batch_size);
    message_send(coalescer->pe, MESSAGE_REQUESTS, batch);
    return 1;
}

static void add_buffered(struct inflight_batch *batch, size_t bytes)
{
    batch->buffered += (uint32_t)bytes;
    origin.buffered += bytes;
}

static void open_batch(struct remote_pe *to, size_t payload_size)
{
    struct inflight_batch *batch = must_realloc(NULL, sizeof *batch);
    *batch = (struct inflight_batch){
        .older = origin.newest, .serial = ++origin.serial, .pe = to->coalescer.pe};
    *(origin.newest ? &origin.newest->newer : &origin.oldest) = batch;
    origin.newest = batch;
    *(to->first ? &to->last->next : &to->first) = batch;
    to->last = batch;
    count_add(&origin.n_inflight, 1);
    count_add(&origin.n_inflight_local, topology_is_local(batch->pe));

    /* On an idle coalescer the batch will be sent with one record, so it needs no more room. */
    bool is_single = !coalescer_unacknowledged(&to->coalescer);
    size_t size = sizeof(struct run) + record_size(1, payload_size);
    batch_begin(&to->writer, is_single ? size : size_max(size, origin.batch_size), 0);
    to->coalescer.open = to->writer.buffer;
    batch->max_descriptors = is_single ? 1 : (uint32_t)(origin.batch_size / BYTES_PER_RESULT);
    add_buffered(batch, size_max(MIN_BATCH, to->coalescer.open->capacity));
}

static void retire_batch(struct remote_pe *to)
{
    struct inflight_batch *batch = to->first;
    to->first = batch->next;
    origin.buffered -= batch->buffered;
    *(batch->older ? &batch->older->newer : &origin.oldest) = batch->newer;
    *(batch->newer ? &batch->newer->older : &origin.newest) = batch->older;
    if (batch->descriptors)
        buffer_put(batch->descriptors);
    count_add(&origin.n_inflight_local, -topology_is_local(batch->pe));
    count_add(&origin.n_inflight, -1);
    free(batch);
}

/* Whether the open batch has room for one more record. If so, the record's run is now selected. */
ALWAYS_INLINE bool fits(struct remote_pe *to, uint64_t key, size_t payload_size, size_t fetched)
{
    if (!to->coalescer.open)
        return false;
    struct inflight_batch *batch = to->last;
    if (batch->fetched + fetched > TARGET_MAX_FETCHED ||
        (batch->descriptors &&
         batch->descriptors->size == batch->max_descriptors * sizeof(struct result_descriptor)))
        return false;
    struct batch_writer *writer = &to->writer;
    if (LIKELY(writer->run && writer->key == key && writer->payload_size == payload_size))
        return batch_has_room(writer);
    bool selected = batch_select(writer, key, 1, payload_size);
    batch->n_runs += selected;
    return selected;
}

/* Sends a full batch and opens another, waiting for the window if it must. It may drop the lock. */
static NOINLINE void make_room(struct remote_pe *to, uint64_t key, size_t payload_size,
                               size_t fetched)
{
    struct wait wait = wait_begin("a one-sided operation, for its target to answer earlier ones", 0,
                                  to->coalescer.pe);
    do {
        bool is_full = to->coalescer.open;
        if (!is_full && coalescer_has_credit(&to->coalescer) && origin.buffered < MAX_BUFFERED) {
            open_batch(to, payload_size);
            continue;
        }
        coalescer_send(&to->coalescer);
        lock_release(&origin.lock);
        if (is_full)
            progress_poll(false); /* a busy sender collects its results here */
        else
            wait_poll(&wait);
        lock_acquire(&origin.lock);
    } while (!fits(to, key, payload_size, fetched));
    wait_end(&wait);
}

ALWAYS_INLINE void expect_result(struct inflight_batch *batch, void *target, size_t size,
                                 struct completion *completion)
{
    struct result_descriptor result = {target, completion, (uint32_t)size, batch->n_runs - 1};
    batch->fetched += result.size;
    if (!batch->descriptors) {
        batch->descriptors = buffer_get(batch->max_descriptors * sizeof result);
        add_buffered(batch, batch->descriptors->capacity);
        batch->descriptors->size = 0;
    }
    struct buffer *list = batch->descriptors;
    struct result_descriptor *next = (struct result_descriptor *)(list->data + list->size);
    if (completion) {
        completion_retain(completion);
    } else if (list->size && next[-1].run == result.run &&
               next[-1].target + next[-1].size == result.target) {
        next[-1].size += result.size; /* fetches into adjacent memory share a descriptor */
        return;
    }
    *next = result;
    list->size += (uint32_t)sizeof result;
}

struct remote_operation {
    peal_type type;
    peal_op op;
    const void *payload;
    size_t payload_size;
    void *result;
    size_t result_size; /* 0 unless it fetches */
};

ALWAYS_INLINE void issue(struct remote at, struct remote_operation operation,
                         struct completion *completion)
{
    size_t fetched = operation.result_size;
    uint64_t key = target_key(at.region, operation.type, operation.op,
                              (fetched ? TARGET_FETCHES : 0) | (completion ? TARGET_TRACKED : 0));
    if (fetched)
        sessions_drain();
    lock_acquire(&origin.lock);
    struct remote_pe *to = find_or_add_pe(at.pe);
    if (UNLIKELY(!fits(to, key, operation.payload_size, fetched)))
        make_room(to, key, operation.payload_size, fetched);
    uint64_t *record = batch_take(&to->writer);
    record[0] = at.offset;
    record_set_payload(record + 1, operation.payload, operation.payload_size);
    if (fetched || completion)
        expect_result(to->last, operation.result, fetched, completion);
    coalescer_submit(&to->coalescer);
    lock_release(&origin.lock);
}

void remote_put(struct remote at, const void *source, size_t size, struct completion *completion)
{
    struct remote_operation put = {.type = PEAL_BYTES, .op = PEAL_PUT};
    for (size_t done = 0; done < size; done += put.payload_size, at.offset += put.payload_size) {
        put.payload = (const char *)source + done;
        put.payload_size = size_min(size - done, MESSAGE_MAX / 2 - 32); /* two fill a batch */
        issue(at, put, completion);
    }
}

void remote_get(struct remote at, void *target, size_t size, struct completion *completion)
{
    uint64_t length;
    struct remote_operation get = {
        .type = PEAL_BYTES, .op = PEAL_GET, .payload = &length, .payload_size = sizeof length};
    for (size_t done = 0; done < size; done += length, at.offset += length) {
        get.result = (char *)target + done;
        get.result_size = length = size_min(size - done, TARGET_MAX_FETCHED / 2);
        issue(at, get, completion);
    }
}

void remote_atomic(struct remote at, peal_type type, const struct word_update *update, void *old,
                   struct completion *completion)
{
    size_t size = word_size(type);
    uint64_t operands[] = {update->operand, update->second};
    if (size == 4)
        operands[0] = (uint32_t)update->operand | update->second << 32;
    struct remote_operation atomic = {.type = type,
                                      .op = update->op,
                                      .payload = operands,
                                      .payload_size = word_operand_count(update->op) * size,
                                      .result = old,
                                      .result_size = old ? size : 0};
    issue(at, atomic, completion);
}

/* ---- Receiving ---- */

static void set_failed(struct remote_pe *to, bool failed)
{
    count_add(&origin.n_failed, failed - to->failed);
    to->failed = failed;
}

/* Copies fetched bytes to their targets and releases completions. False if the results do not
 * match the batch. */
static bool deliver_results(const struct inflight_batch *batch, const struct buffer *results)
{
    const struct target_results *header = (const struct target_results *)results->data;
    if (results->size < sizeof *header ||
        (results->size - sizeof *header) / sizeof(uint16_t) < header->n_failed)
        return false;
    const unsigned char *data = results->data + sizeof *header;
    const unsigned char *end = results->data + results->size;
    const unsigned char *data_end = end - header->n_failed * sizeof(uint16_t), *failed = data_end;
    const struct buffer *list = batch->descriptors;
    size_t count = list ? list->size / sizeof(struct result_descriptor) : 0;

    for (size_t i = 0; i < count; i++) {
        const struct result_descriptor *result = (const struct result_descriptor *)list->data + i;
        while (failed < end && (uint32_t)(failed[0] | failed[1] << 8) < result->run)
            failed += sizeof(uint16_t);
        if (failed < end && (uint32_t)(failed[0] | failed[1] << 8) == result->run) {
            if (result->completion)
                completion_fail(result->completion, PEAL_ERR_HANDLE);
        } else if (result->size > (size_t)(data_end - data)) {
            return false;
        } else if (result->size) {
            word_copy_in(result->target, data, result->size);
            data += result->size;
        }
        if (result->completion)
            completion_release(result->completion);
    }
    return data == data_end;
}

static void handle_results(struct buffer *results)
{
    lock_acquire(&origin.lock);
    struct remote_pe *to = find_pe(results->pe);
    if (!to || !coalescer_unacknowledged(&to->coalescer) || !deliver_results(to->first, results))
        message_reject(results, "answer");
    if (((const struct target_results *)results->data)->untracked_failed)
        set_failed(to, true);
    retire_batch(to);
    coalescer_acknowledge(&to->coalescer, 1);
    lock_release(&origin.lock);
    buffer_put(results);
}

static void handle_requests(struct buffer *requests)
{
    message_show_order();
    struct buffer *results = target_serve(requests);
    message_show_order();
    if (!results)
        message_reject(requests, "batch");
    message_send(requests->pe, MESSAGE_RESULTS, results);
    buffer_put(requests);
}

/* ---- Waiting ---- */

void remote_await(const char *routine, int pe, const struct completion *completion)
{
    lock_acquire(&origin.lock);
    if (find_pe(pe))
        coalescer_send(&find_pe(pe)->coalescer);
    lock_release(&origin.lock);
    struct wait wait = wait_begin(routine, 0, pe);
    while (!completion_is_done(completion))
        wait_poll(&wait);
    wait_end(&wait);
}

peal_status remote_wait(int pe, struct completion *completion)
{
    completion_release(completion);
    remote_await("a get or a fetching atomic", pe, completion);
    return completion_status(completion);
}

#define EVERY_LOCAL_PE (-2)

/* The first batch from `batch` on that goes to `pe`, and is no newer than `serial`; or NULL. */
static const struct inflight_batch *next_batch(const struct inflight_batch *batch, int pe,
                                               uint64_t serial)
{
    for (; batch && batch->serial <= serial; batch = batch->newer)
        if (pe == EVERY_PE || pe == batch->pe ||
            (pe == EVERY_LOCAL_PE && topology_is_local(batch->pe)))
            return batch;
    return NULL;
}

static void describe_inflight(const void *unused, struct wait_description *description)
{
    (void)unused;
    lock_acquire(&origin.lock);
    for (const struct inflight_batch *batch = origin.oldest; batch; batch = batch->newer)
        wait_description_add_pe(description, batch->pe);
    lock_release(&origin.lock);
}

/* Sends and waits for the batches to `pe`, EVERY_PE or EVERY_LOCAL_PE, up to the serial number that
 * `*newest` holds now. So other threads that keep issuing cannot prolong the wait. */
static void complete(const char *routine, int pe, const uint64_t *newest)
{
    struct wait wait = pe < 0 ? wait_begin_described(routine, 0, describe_inflight, NULL)
                              : wait_begin(routine, 0, pe);
    lock_acquire(&origin.lock);
    uint64_t serial = *newest;
    for (const struct inflight_batch *batch = origin.oldest;
         (batch = next_batch(batch, pe, serial)); batch = batch->newer)
        coalescer_send(&find_pe(batch->pe)->coalescer);
    while (next_batch(origin.oldest, pe, serial)) {
        lock_release(&origin.lock);
        wait_poll(&wait);
        lock_acquire(&origin.lock);
    }
    lock_release(&origin.lock);
    wait_end(&wait);
}

static bool is_idle(void)
{
    return count_is_zero(&origin.n_inflight);
}

void remote_complete(const char *routine, int pe)
{
    if (!is_idle())
        complete(routine, pe, &origin.serial);
}

void remote_complete_local(const char *routine)
{
    if (!count_is_zero(&origin.n_inflight_local))
        complete(routine, EVERY_LOCAL_PE, &origin.serial);
}

void remote_fence(void)
{
    if (is_idle())
        return;
    lock_acquire(&origin.lock);
    origin.fenced = origin.serial;
    lock_release(&origin.lock);
    remote_complete_local("a fence");
}

void remote_complete_fenced(const char *routine, int pe)
{
    if (!is_idle())
        complete(routine, pe, &origin.fenced);
}

/* ---- Failures that no completion reports ---- */

void remote_note_failure(int pe)
{
    lock_acquire(&origin.lock);
    set_failed(find_or_add_pe(pe), true);
    lock_release(&origin.lock);
}

int remote_take_failure(int pe)
{
    if (count_is_zero(&origin.n_failed))
        return -1;
    int first = pe == EVERY_PE ? 0 : pe, last = pe == EVERY_PE ? topology()->n_pes - 1 : pe;
    int lowest = -1;
    lock_acquire(&origin.lock);
    for (int each = last; each >= first; each--) {
        if (find_pe(each) && find_pe(each)->failed) {
            set_failed(find_pe(each), false);
            lowest = each;
        }
    }
    lock_release(&origin.lock);
    return lowest;
}

void remote_open(void)
{
    static const struct progress_source source = {
        .handlers = {[MESSAGE_REQUESTS] = handle_requests, [MESSAGE_RESULTS] = handle_results},
        .is_idle = is_idle};
    size_t share = MAX_BUFFERED / 2 / (size_t)topology()->n_pes & ~(size_t)7;
    origin.batch_size = size_min(MESSAGE_MAX, size_max(MIN_BATCH, share));
    origin.coalescers = (struct coalescer_set){
        .record_size = sizeof(struct remote_pe), .window = WINDOW, .transmit = transmit};
    coalescer_set_open(&origin.coalescers);
    progress_add_source(&source);
}

void remote_close(void)
{
    remote_take_failure(EVERY_PE);
    coalescer_set_close(&origin.coalescers);
}
