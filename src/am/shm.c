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

struct active_mate *active_mates;

static struct {
    char *memory;
    size_t size, count;
    atomic_uchar *doorbells;
    doorbell_scan *scan;
} host;

void active_host_open(void)
{
    size_t me = (size_t)hosts.mate_of[hosts.pe], count = (size_t)hosts.n_mates;
    size_t capacity = (size_t)(count <= 16 ? 256 : 128) << 10;
    size_t ring = sizeof(struct ring) + capacity, porch = round_up(count, CACHE_LINE);
    size_t part = round_up(porch + 2 * count * ring, (size_t)64 << 10);
    host.count = count;
    host.size = part * count;
    host.memory = mates_map("peal-active", &host.size, (size_t)64 << 10);
    host.doorbells = (atomic_uchar *)(host.memory + me * part);
    host.scan = doorbell_scan_for(cpu_vector());
    active_mates = aligned_alloc(CACHE_LINE, count * sizeof *active_mates);
    if (!active_mates)
        log_fatal("out of memory");
    for (size_t place = 0; place < count; place++) {
        char *out = host.memory + place * part + porch + 2 * me * ring;
        char *in = host.memory + me * part + porch + 2 * place * ring;
        active_mates[place] = (struct active_mate){
            .pe = hosts.mates[place],
            .doorbell = (atomic_uchar *)(host.memory + place * part) + me,
            .bell = shm_bell_of(hosts.mates[place]),
            .requests_out = {.ring = (struct ring *)out, .capacity = capacity},
            .replies_out = {.ring = (struct ring *)(out + ring), .capacity = capacity},
            .requests_in = {.ring = (struct ring *)in, .capacity = capacity},
            .replies_in = {.ring = (struct ring *)(in + ring), .capacity = capacity},
        };
    }
}

void active_host_close(void)
{
    free(active_mates);
    munmap(host.memory, host.size);
}

struct burst {
    uint16_t messages;
    bool stalled; /* a request waits for room for its reply */
    unsigned bytes;
};

ALWAYS_INLINE bool reply_has_room(struct active_mate *mate)
{
    return ring_has_room(&mate->replies_out, ACTIVE_MAX_RECORD);
}

/* Runs whatever is at `position`, and returns its span. */
static NOINLINE size_t run_any(struct active_token *token, const struct ring_end *kept,
                               uint64_t position)
{
    struct ring_end reader = {kept->ring, kept->capacity, .position = position};
    struct ring_message in = {0};
    bool whole = ring_look(&reader, &in) == RING_MESSAGE;
    const struct active_record *record = in.data;
    if (UNLIKELY(!whole || (in.kind != RING_PADDING && !record_check(record, in.size))))
        log_fatal("the ring of active messages from PE %d has been overwritten", token->pe);
    if (in.kind != RING_PADDING)
        active_run(token, token->is_request, record->kind, record);
    return ring_span(in.size);
}

/* For a ring that has a message. */
ALWAYS_INLINE void run_ring(struct active_mate *mate, bool is_request, struct burst *burst)
{
    if (is_request && UNLIKELY(!reply_has_room(mate))) {
        burst->stalled = true;
        return;
    }
    struct ring_end *reader = is_request ? &mate->requests_in : &mate->replies_in;
    struct active_token token = {.pe = mate->pe, .is_request = is_request, .mate = mate};
    const char *first = (const char *)ring_header_at(reader, reader->position), *line = first;
    const char *end = first + size_min(ring_to_edge(reader), BURST_BYTES);
    uint64_t short_header = ring_line_header(reader->position, SHORT_LINE);
    active_thread.token = &token;
    do {
        /* Acquire pairs with the publishing. */
        uint64_t header =
            atomic_load_explicit((const _Atomic uint64_t *)line, memory_order_acquire);
        size_t span = CACHE_LINE;
        if (LIKELY(header == short_header))
            active_run(&token, is_request, ACTIVE_SHORT,
                       (const struct active_record *)(line + RING_HEADER));
        else if ((header ^ short_header) >= RING_NEXT_LINE)
            break;
        else
            span = run_any(&token, reader, reader->position + (size_t)(line - first));
        line += span;
        burst->messages++;
        short_header += span / CACHE_LINE * RING_NEXT_LINE;
        if (is_request && token.replied && UNLIKELY(!reply_has_room(mate)))
            break;
        token.replied = false;
    } while (line < end);
    active_thread.token = NULL;
    reader->position += (size_t)(line - first);
    ring_release(reader);
    burst->bytes += (unsigned)(line - first);
}

static struct burst run_from(struct active_mate *mate)
{
    struct burst burst = {0};
    if (ring_has_message(&mate->replies_in))
        run_ring(mate, false, &burst);
    if (ring_has_message(&mate->requests_in))
        run_ring(mate, true, &burst);
    return burst;
}

static void end_watch(struct active_mate *mate, atomic_uchar *doorbell)
{
    if (mate->watched_until != UINT64_MAX)
        return;
    *doorbell = 1;
    mate->watched_until = clock_now();
}

static bool was_watched_within(const struct active_mate *mate, uint64_t nanoseconds)
{
    return mate->watched_until && clock_now() - mate->watched_until < nanoseconds;
}

static NOINLINE void note_burst(struct active_mate *mate, struct burst burst)
{
    atomic_uchar *doorbell = &host.doorbells[mate - active_mates];
    mate->idle_polls = 0;
    active_thread.last_heard = mate;
    if (burst.messages >= FLOOD && !hosts.crowded) {
        mate->thin_bursts = 0;
        if (atomic_load_explicit(doorbell, memory_order_relaxed) != DOORBELL_WATCHED) {
            atomic_store_explicit(doorbell, DOORBELL_WATCHED, memory_order_relaxed);
            mate->watched_until = UINT64_MAX;
        }
    } else if (++mate->thin_bursts == THIN_BURSTS) {
        end_watch(mate, doorbell);
    }
    bell_ring(mate->bell); /* it may sleep for the room that we made */
}

/* Returns what a last look found, if it cleared the doorbell. */
static NOINLINE struct burst go_idle(struct active_mate *mate, atomic_uchar *doorbell, bool stalled)
{
    mate->idle_polls = 0;
    end_watch(mate, doorbell);
    if (stalled || was_watched_within(mate, LOOKING_AFTER_WATCH))
        return (struct burst){0};
    mate->watched_until = 0;
    mate->hangs_back = false;
    doorbell_clear(doorbell);
    struct burst burst = run_from(mate);
    if (burst.bytes || burst.stalled)
        doorbell_ring(doorbell);
    return burst;
}

static NOINLINE void prepare_to_sleep(struct active_mate *mate, atomic_uchar *doorbell)
{
    end_watch(mate, doorbell);
    if (was_watched_within(mate, AWAKE_AFTER_WATCH))
        bell_ring(shm_bell()); /* not yet */
}

static bool poll_mate(struct active_mate *mate, atomic_uchar *doorbell, bool before_sleep)
{
    if (UNLIKELY(before_sleep))
        prepare_to_sleep(mate, doorbell);
    struct burst burst = run_from(mate);
    if (!burst.bytes && UNLIKELY(++mate->idle_polls >= IDLE_POLLS))
        burst = go_idle(mate, doorbell, burst.stalled);
    if (burst.bytes)
        note_burst(mate, burst);
    return burst.bytes;
}

bool active_host_progress(bool thorough)
{
    bool moved = false, threaded = active_client.threaded;
    for (size_t place = 0; (place = host.scan(host.doorbells, place, host.count)) < host.count;
         place++) {
        struct active_mate *mate = &active_mates[place];
        if (threaded && !lock_take(&mate->running, thorough))
            continue;
        moved |= poll_mate(mate, &host.doorbells[place], thorough);
        if (threaded)
            lock_release(&mate->running);
    }
    if (moved)
        bell_ring_fenced(shm_bell()); /* another thread may sleep for what a handler did */
    return moved;
}

/* A reader on the heels of a stream takes each line while its writer still needs it. If hanging
 * back brings few messages, the sender was waiting for an answer, and it is no stream. */
static void follow_stream(struct active_mate *mate, struct burst burst)
{
    bool hung_back = mate->hangs_back;
    mate->streamed = !burst.messages || (hung_back && burst.messages < HANG_BACK / 2)
                         ? 0
                         : (unsigned)size_min(mate->streamed + burst.messages, STREAM);
    mate->hangs_back = mate->streamed == STREAM && burst.bytes < BURST_BYTES / 2;
}

ALWAYS_INLINE bool linger(struct active_mate *mate)
{
    const struct ring_end requests = mate->requests_in, replies = mate->replies_in;
    struct burst burst = {0};
    for (int i = 0; UNLIKELY(mate->hangs_back) && i < HANG_BACK; i++)
        cpu_relax();
    job_in_handler = true;
    for (int looks = 0; looks < LINGER; looks++) {
        if (ring_has_message(&replies)) {
            run_ring(mate, false, &burst);
            break;
        }
        if (ring_has_message(&requests)) {
            run_ring(mate, true, &burst);
            break;
        }
    }
    job_in_handler = false;
    if (mate->watched_until)
        follow_stream(mate, burst);
    /* A ring has a line more than any writer waits for, so one alone has kept nobody waiting. */
    if (burst.bytes == CACHE_LINE && mate->watched_until != UINT64_MAX)
        mate->idle_polls = 0;
    else if (burst.bytes)
        note_burst(mate, burst);
    return burst.bytes;
}

bool active_linger(void)
{
    struct active_mate *mate = active_thread.last_heard;
    bool threaded = active_client.threaded;
    if (!mate || (threaded && !lock_try(&mate->running)))
        return false;
    bool moved = linger(mate);
    if (threaded) {
        lock_release(&mate->running);
        if (moved)
            wait_notify();
    }
    return moved;
}
