/* A mate's part of the shared memory is its doorbells, then the two rings from each mate.
 *
 * Ringing a doorbell takes a fence, which waits for the ring's line and triples the cost of a
 * flood. So a flooded receiver marks the doorbell as watched, and the sender leaves it alone. A
 * message sent just as the mark goes may still be in the sender's store buffer, so the receiver
 * stays awake and keeps looking for far longer than any store takes to land. */
#include "am/shm.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "am/handler.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/wait.h"
#include "transport/local.h"
#include "transport/transport.h"

#define BURST_BYTES (8 << 10) /* from one ring before the next has its turn */
#define LINGER 64             /* looks */
#define IDLE_POLLS 1024       /* empty looks in a mate's rings before its doorbell is cleared */

#define FLOOD 3        /* messages in one look that start a watch */
#define THIN_BURSTS 64 /* looks in a row with fewer, that end it */
#define AWAKE_AFTER_WATCH (MILLISECOND / 5)
#define LOOKING_AFTER_WATCH (20 * MILLISECOND)

#define STREAM 512   /* messages without a gap, after which their reader hangs back */
#define HANG_BACK 48 /* pauses */

struct am_local_pe *am_local_pes;

static struct {
    char *memory;
    size_t size, count;
    atomic_uchar *doorbells;
    doorbell_scan *scan;
} host;

void am_shm_open(void)
{
    size_t me = (size_t)topology()->local_rank_of[topology()->pe],
           count = (size_t)topology()->n_local;
    size_t capacity = (size_t)(count <= 16 ? 256 : 128) << 10;
    size_t ring = sizeof(struct ring) + capacity, porch = round_up(count, CACHE_LINE);
    size_t part = round_up(porch + 2 * count * ring, (size_t)64 << 10);
    host.count = count;
    host.size = part * count;
    host.memory = local_map_shared("peal-active", &host.size, (size_t)64 << 10);
    host.doorbells = (atomic_uchar *)(host.memory + me * part);
    host.scan = doorbell_scan_for(cpu_vector());
    am_local_pes = aligned_alloc(CACHE_LINE, count * sizeof *am_local_pes);
    if (!am_local_pes)
        log_fatal("out of memory");
    for (size_t place = 0; place < count; place++) {
        char *out = host.memory + place * part + porch + 2 * me * ring;
        char *in = host.memory + me * part + porch + 2 * place * ring;
        am_local_pes[place] = (struct am_local_pe){
            .pe = topology()->local_pes[place],
            .doorbell = (atomic_uchar *)(host.memory + place * part) + me,
            .event = shm_event_count_of(topology()->local_pes[place]),
            .requests_out = {.ring = (struct ring *)out, .capacity = capacity},
            .replies_out = {.ring = (struct ring *)(out + ring), .capacity = capacity},
            .requests_in = {.ring = (struct ring *)in, .capacity = capacity},
            .replies_in = {.ring = (struct ring *)(in + ring), .capacity = capacity},
        };
    }
}

void am_shm_close(void)
{
    free(am_local_pes);
    munmap(host.memory, host.size);
}

struct burst {
    uint16_t messages;
    bool stalled; /* a request waits for room for its reply */
    unsigned bytes;
};

ALWAYS_INLINE bool reply_has_room(struct am_local_pe *local_pe)
{
    return ring_has_room(&local_pe->replies_out, AM_MAX_RECORD);
}

/* Runs whatever is at `position`, and returns its span. */
static NOINLINE size_t run_any(struct am_token *token, const struct ring_end *kept,
                               uint64_t position)
{
    struct ring_end reader = {kept->ring, kept->capacity, .position = position};
    struct ring_message in = {0};
    bool whole = ring_look(&reader, &in) == RING_MESSAGE;
    const struct am_record *record = in.data;
    if (UNLIKELY(!whole || (in.kind != RING_PADDING && !record_check(record, in.size))))
        log_fatal("the ring of active messages from PE %d has been overwritten", token->pe);
    if (in.kind != RING_PADDING)
        am_run(token, token->is_request, record->kind, record);
    return ring_span(in.size);
}

/* For a ring that has a message. */
ALWAYS_INLINE void run_ring(struct am_local_pe *local_pe, bool is_request, struct burst *burst)
{
    if (is_request && UNLIKELY(!reply_has_room(local_pe))) {
        burst->stalled = true;
        return;
    }
    struct ring_end *reader = is_request ? &local_pe->requests_in : &local_pe->replies_in;
    struct am_token token = {.pe = local_pe->pe, .is_request = is_request, .local_pe = local_pe};
    const char *first = (const char *)ring_header_at(reader, reader->position), *line = first;
    const char *end = first + size_min(ring_to_edge(reader), BURST_BYTES);
    uint64_t short_header = ring_line_header(reader->position, SHORT_LINE);
    am_thread.token = &token;
    do {
        /* Acquire pairs with the publishing. */
        uint64_t header =
            atomic_load_explicit((const _Atomic uint64_t *)line, memory_order_acquire);
        size_t span = CACHE_LINE;
        if (LIKELY(header == short_header))
            am_run(&token, is_request, AM_SHORT, (const struct am_record *)(line + RING_HEADER));
        else if ((header ^ short_header) >= RING_NEXT_LINE)
            break;
        else
            span = run_any(&token, reader, reader->position + (size_t)(line - first));
        line += span;
        burst->messages++;
        short_header += span / CACHE_LINE * RING_NEXT_LINE;
        if (is_request && token.replied && UNLIKELY(!reply_has_room(local_pe)))
            break;
        token.replied = false;
    } while (line < end);
    am_thread.token = NULL;
    reader->position += (size_t)(line - first);
    ring_release(reader);
    burst->bytes += (unsigned)(line - first);
}

static struct burst run_from(struct am_local_pe *local_pe)
{
    struct burst burst = {0};
    if (ring_has_message(&local_pe->replies_in))
        run_ring(local_pe, false, &burst);
    if (ring_has_message(&local_pe->requests_in))
        run_ring(local_pe, true, &burst);
    return burst;
}

static void end_watch(struct am_local_pe *local_pe, atomic_uchar *doorbell)
{
    if (local_pe->watched_until != UINT64_MAX)
        return;
    *doorbell = 1;
    local_pe->watched_until = clock_now();
}

static bool was_watched_within(const struct am_local_pe *local_pe, uint64_t nanoseconds)
{
    return local_pe->watched_until && clock_now() - local_pe->watched_until < nanoseconds;
}

static NOINLINE void note_burst(struct am_local_pe *local_pe, struct burst burst)
{
    atomic_uchar *doorbell = &host.doorbells[local_pe - am_local_pes];
    local_pe->idle_polls = 0;
    am_thread.last_heard = local_pe;
    if (burst.messages >= FLOOD && !topology()->oversubscribed) {
        local_pe->thin_bursts = 0;
        if (atomic_load_explicit(doorbell, memory_order_relaxed) != DOORBELL_WATCHED) {
            atomic_store_explicit(doorbell, DOORBELL_WATCHED, memory_order_relaxed);
            local_pe->watched_until = UINT64_MAX;
        }
    } else if (++local_pe->thin_bursts == THIN_BURSTS) {
        end_watch(local_pe, doorbell);
    }
    event_count_notify(local_pe->event); /* it may sleep for the room that we made */
}

/* Returns what a last look found, if it cleared the doorbell. */
static NOINLINE struct burst go_idle(struct am_local_pe *local_pe, atomic_uchar *doorbell,
                                     bool stalled)
{
    local_pe->idle_polls = 0;
    end_watch(local_pe, doorbell);
    if (stalled || was_watched_within(local_pe, LOOKING_AFTER_WATCH))
        return (struct burst){0};
    local_pe->watched_until = 0;
    local_pe->hangs_back = false;
    doorbell_clear(doorbell);
    struct burst burst = run_from(local_pe);
    if (burst.bytes || burst.stalled)
        doorbell_ring(doorbell);
    return burst;
}

static NOINLINE void prepare_to_sleep(struct am_local_pe *local_pe, atomic_uchar *doorbell)
{
    end_watch(local_pe, doorbell);
    if (was_watched_within(local_pe, AWAKE_AFTER_WATCH))
        event_count_notify(shm_event_count()); /* not yet */
}

static bool poll_local_pe(struct am_local_pe *local_pe, atomic_uchar *doorbell, bool before_sleep)
{
    if (UNLIKELY(before_sleep))
        prepare_to_sleep(local_pe, doorbell);
    struct burst burst = run_from(local_pe);
    if (!burst.bytes && UNLIKELY(++local_pe->idle_polls >= IDLE_POLLS))
        burst = go_idle(local_pe, doorbell, burst.stalled);
    if (burst.bytes)
        note_burst(local_pe, burst);
    return burst.bytes;
}

bool am_shm_progress(bool may_block)
{
    bool moved = false, threaded = am_client.threaded;
    for (size_t place = 0; (place = host.scan(host.doorbells, place, host.count)) < host.count;
         place++) {
        struct am_local_pe *local_pe = &am_local_pes[place];
        if (threaded && !lock_take(&local_pe->running, may_block))
            continue;
        moved |= poll_local_pe(local_pe, &host.doorbells[place], may_block);
        if (threaded)
            lock_release(&local_pe->running);
    }
    if (moved)
        event_count_notify_fenced(
            shm_event_count()); /* another thread may sleep for what a handler did */
    return moved;
}

/* A reader on the heels of a stream takes each line while its writer still needs it. If hanging
 * back brings few messages, the sender was waiting for an answer, and it is no stream. */
static void follow_stream(struct am_local_pe *local_pe, struct burst burst)
{
    bool hung_back = local_pe->hangs_back;
    local_pe->streamed = !burst.messages || (hung_back && burst.messages < HANG_BACK / 2)
                             ? 0
                             : (unsigned)size_min(local_pe->streamed + burst.messages, STREAM);
    local_pe->hangs_back = local_pe->streamed == STREAM && burst.bytes < BURST_BYTES / 2;
}

ALWAYS_INLINE bool linger(struct am_local_pe *local_pe)
{
    const struct ring_end requests = local_pe->requests_in, replies = local_pe->replies_in;
    struct burst burst = {0};
    for (int i = 0; UNLIKELY(local_pe->hangs_back) && i < HANG_BACK; i++)
        cpu_relax();
    job_in_handler = true;
    for (int looks = 0; looks < LINGER; looks++) {
        if (ring_has_message(&replies)) {
            run_ring(local_pe, false, &burst);
            break;
        }
        if (ring_has_message(&requests)) {
            run_ring(local_pe, true, &burst);
            break;
        }
    }
    job_in_handler = false;
    if (local_pe->watched_until)
        follow_stream(local_pe, burst);
    /* A ring has a line more than any writer waits for, so one alone has kept nobody waiting. */
    if (burst.bytes == CACHE_LINE && local_pe->watched_until != UINT64_MAX)
        local_pe->idle_polls = 0;
    else if (burst.bytes)
        note_burst(local_pe, burst);
    return burst.bytes;
}

bool am_linger(void)
{
    struct am_local_pe *local_pe = am_thread.last_heard;
    bool threaded = am_client.threaded;
    if (!local_pe || (threaded && !lock_try(&local_pe->running)))
        return false;
    bool moved = linger(local_pe);
    if (threaded) {
        lock_release(&local_pe->running);
        if (moved)
            wait_notify();
    }
    return moved;
}
