/* A local PE's part of the shared memory is its doorbells, then the two rings from each local PE.
 *
 * These rings have a poller of their own, because it receives a Short in 44 instructions. The loop
 * of transport/shm.c takes 98, even inlined here and without its copy (callgrind, GCC 12, x86-64).
 *
 * Ringing a doorbell takes a fence, which waits for the ring's cache line and triples the cost of a
 * flood. So a flooded receiver suppresses the doorbell, and the sender skips the fence. A message
 * sent just as suppression ends may still be in the sender's store buffer. The receiver therefore
 * stays awake, and keeps polling, for a grace period far longer than any store takes. */
#include "am/shm.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "base/log.h"
#include "progress/wait.h"
#include "transport/local.h"
#include "transport/transport.h"

#define BURST_BYTES (8 << 10) /* from one ring before the next has its turn */
#define LAST_SENDER_POLLS 64
#define IDLE_POLLS 1024 /* empty polls of a sender's rings before its doorbell is cleared */

#define FLOOD 3         /* messages in one poll that start suppression */
#define SMALL_BURSTS 64 /* bursts in a row with fewer, that end it */
#define AWAKE_AFTER_SUPPRESSION (MILLISECOND / 5)
#define POLL_AFTER_SUPPRESSION (20 * MILLISECOND)

#define LONG_STREAM 512 /* messages without a gap, after which the reader backs off */
#define BACK_OFF 48     /* pause instructions before each poll */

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
    size_t ring = sizeof(struct ring) + capacity, doorbells_size = round_up(count, CACHE_LINE);
    size_t part = round_up(doorbells_size + 2 * count * ring, (size_t)64 << 10);
    host.count = count;
    host.size = part * count;
    host.memory = local_map_shared("peal-active", &host.size, (size_t)64 << 10);
    host.doorbells = (atomic_uchar *)(host.memory + me * part);
    host.scan = doorbell_scan_for(cpu_vector());
    am_local_pes = aligned_alloc(CACHE_LINE, count * sizeof *am_local_pes);
    if (!am_local_pes)
        log_fatal("out of memory");
    for (size_t local_rank = 0; local_rank < count; local_rank++) {
        char *out = host.memory + local_rank * part + doorbells_size + 2 * me * ring;
        char *in = host.memory + me * part + doorbells_size + 2 * local_rank * ring;
        am_local_pes[local_rank] = (struct am_local_pe){
            .pe = topology()->local_pes[local_rank],
            .doorbell = (atomic_uchar *)(host.memory + local_rank * part) + me,
            .event = shm_event_count_of(topology()->local_pes[local_rank]),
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

/* What one poll of a sender ran. */
struct burst {
    uint16_t messages;
    bool lacks_reply_room;
    unsigned bytes;
};

ALWAYS_INLINE bool reply_has_room(struct am_local_pe *local_pe)
{
    return ring_has_room(&local_pe->replies_out, AM_MAX_RECORD);
}

/* Runs whatever is at `position`, and returns its span. */
static NOINLINE size_t run_any(struct am_token *token, const struct ring_end *ring,
                               uint64_t position)
{
    struct ring_end reader = {.ring = ring->ring, .capacity = ring->capacity, .position = position};
    struct ring_message in = {0};
    bool whole = ring_look(&reader, &in) == RING_MESSAGE;
    const struct am_record *record = in.data;
    if (UNLIKELY(!whole || (in.kind != RING_PADDING && !am_record_check(record, in.size))))
        log_fatal("the ring of active messages from PE %d has been overwritten", token->pe);
    if (in.kind != RING_PADDING)
        am_run(token, token->is_request ? AM_REQUEST : AM_REPLY, record->kind, record);
    return ring_span(in.size);
}

/* Runs a burst from a ring that has a message. One compare recognizes a Short of one line. */
ALWAYS_INLINE void run_ring(struct am_local_pe *local_pe, enum am_direction direction,
                            struct burst *burst)
{
    bool is_request = direction == AM_REQUEST;
    if (is_request && UNLIKELY(!reply_has_room(local_pe))) {
        burst->lacks_reply_room = true;
        return;
    }
    struct ring_end *reader = is_request ? &local_pe->requests_in : &local_pe->replies_in;
    struct am_token token = {.pe = local_pe->pe, .is_request = is_request, .local_pe = local_pe};
    const char *first = (const char *)ring_header_at(reader, reader->position), *line = first;
    const char *end = first + size_min(ring_to_edge(reader), BURST_BYTES);
    uint64_t short_header = ring_line_header(reader->position, AM_SHORT_LINE);
    am_thread.token = &token;
    do {
        /* Acquire pairs with ring_publish and ring_publish_line, so that we see the record. */
        uint64_t header =
            atomic_load_explicit((const _Atomic uint64_t *)line, memory_order_acquire);
        size_t span = CACHE_LINE;
        if (LIKELY(header == short_header))
            am_run(&token, direction, AM_SHORT, (const struct am_record *)(line + RING_HEADER));
        else if ((header ^ short_header) >= RING_NEXT_LINE)
            break; /* the stamp is an old one, so the ring is empty */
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
        run_ring(local_pe, AM_REPLY, &burst);
    if (ring_has_message(&local_pe->requests_in))
        run_ring(local_pe, AM_REQUEST, &burst);
    return burst;
}

static void end_suppression(struct am_local_pe *local_pe, atomic_uchar *doorbell)
{
    if (local_pe->suppressed_until != UINT64_MAX)
        return;
    /* Sequentially consistent, so that senders can see it before the grace period starts. */
    atomic_store_explicit(doorbell, 1, memory_order_seq_cst);
    local_pe->suppressed_until = clock_now();
}

static bool was_suppressed_within(const struct am_local_pe *local_pe, uint64_t nanoseconds)
{
    return local_pe->suppressed_until && clock_now() - local_pe->suppressed_until < nanoseconds;
}

static NOINLINE void note_burst(struct am_local_pe *local_pe, struct burst burst)
{
    atomic_uchar *doorbell = &host.doorbells[local_pe - am_local_pes];
    local_pe->idle_polls = 0;
    am_thread.last_sender = local_pe;
    if (burst.messages >= FLOOD && !topology()->oversubscribed) {
        local_pe->small_bursts = 0;
        /* Relaxed: a sender that misses this only rings once more. */
        if (atomic_load_explicit(doorbell, memory_order_relaxed) != DOORBELL_SUPPRESSED) {
            atomic_store_explicit(doorbell, DOORBELL_SUPPRESSED, memory_order_relaxed);
            local_pe->suppressed_until = UINT64_MAX;
        }
    } else if (++local_pe->small_bursts == SMALL_BURSTS) {
        end_suppression(local_pe, doorbell);
    }
    event_count_notify(local_pe->event); /* the sender may be asleep, waiting for room */
}

/* Clears the doorbell if it may. Returns what the poll that must follow the clearing ran. */
static NOINLINE struct burst go_idle(struct am_local_pe *local_pe, atomic_uchar *doorbell,
                                     bool lacks_reply_room)
{
    local_pe->idle_polls = 0;
    end_suppression(local_pe, doorbell);
    if (lacks_reply_room || was_suppressed_within(local_pe, POLL_AFTER_SUPPRESSION))
        return (struct burst){0};
    local_pe->suppressed_until = 0;
    local_pe->backs_off = false;
    doorbell_clear(doorbell);
    struct burst burst = run_from(local_pe);
    if (burst.bytes || burst.lacks_reply_room)
        doorbell_ring(doorbell);
    return burst;
}

static NOINLINE void prepare_to_sleep(struct am_local_pe *local_pe, atomic_uchar *doorbell)
{
    end_suppression(local_pe, doorbell);
    if (was_suppressed_within(local_pe, AWAKE_AFTER_SUPPRESSION))
        event_count_notify(shm_event_count()); /* cancels our own sleep */
}

static bool poll_local_pe(struct am_local_pe *local_pe, atomic_uchar *doorbell, bool before_sleep)
{
    if (UNLIKELY(before_sleep))
        prepare_to_sleep(local_pe, doorbell);
    struct burst burst = run_from(local_pe);
    if (!burst.bytes && UNLIKELY(++local_pe->idle_polls >= IDLE_POLLS))
        burst = go_idle(local_pe, doorbell, burst.lacks_reply_room);
    if (burst.bytes)
        note_burst(local_pe, burst);
    return burst.bytes;
}

bool am_shm_progress(bool may_block)
{
    bool moved = false, threaded = am_is_threaded();
    for (size_t local_rank = 0;
         (local_rank = host.scan(host.doorbells, local_rank, host.count)) < host.count;
         local_rank++) {
        struct am_local_pe *local_pe = &am_local_pes[local_rank];
        if (threaded && !lock_take(&local_pe->running, may_block))
            continue;
        moved |= poll_local_pe(local_pe, &host.doorbells[local_rank], may_block);
        if (threaded)
            lock_release(&local_pe->running);
    }
    if (moved) /* another thread may be asleep, waiting for what a handler did */
        event_count_notify_fenced(shm_event_count());
    return moved;
}

/* Polling just behind a fast sender steals the cache line that it is still writing, so we pause
 * between polls. If a pause brings few messages, the sender is waiting for replies, and we stop. */
static void update_back_off(struct am_local_pe *local_pe, struct burst burst)
{
    bool backed_off = local_pe->backs_off;
    local_pe->consecutive =
        !burst.messages || (backed_off && burst.messages < BACK_OFF / 2)
            ? 0
            : (unsigned)size_min(local_pe->consecutive + burst.messages, LONG_STREAM);
    local_pe->backs_off = local_pe->consecutive == LONG_STREAM && burst.bytes < BURST_BYTES / 2;
}

ALWAYS_INLINE bool poll_rings(struct am_local_pe *local_pe)
{
    const struct ring_end requests = local_pe->requests_in, replies = local_pe->replies_in;
    struct burst burst = {0};
    for (int i = 0; UNLIKELY(local_pe->backs_off) && i < BACK_OFF; i++)
        cpu_relax();
    progress_set_in_handler(true);
    for (int polls = 0; polls < LAST_SENDER_POLLS; polls++) {
        if (ring_has_message(&replies)) {
            run_ring(local_pe, AM_REPLY, &burst);
            break;
        }
        if (ring_has_message(&requests)) {
            run_ring(local_pe, AM_REQUEST, &burst);
            break;
        }
    }
    progress_set_in_handler(false);
    if (local_pe->suppressed_until)
        update_back_off(local_pe, burst);
    /* A sender blocks only if the ring holds two or more cache lines. If we consumed just one, no
     * sender needs waking. */
    if (burst.bytes == CACHE_LINE && local_pe->suppressed_until != UINT64_MAX)
        local_pe->idle_polls = 0;
    else if (burst.bytes)
        note_burst(local_pe, burst);
    return burst.bytes;
}

bool am_shm_poll_last_sender(void)
{
    struct am_local_pe *local_pe = am_thread.last_sender;
    bool threaded = am_is_threaded();
    if (!local_pe || (threaded && !lock_try(&local_pe->running)))
        return false;
    bool moved = poll_rings(local_pe);
    if (threaded) {
        lock_release(&local_pe->running);
        if (moved)
            wait_notify();
    }
    return moved;
}
