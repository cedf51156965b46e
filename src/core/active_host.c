/* A mate's part of the shared memory is its doorbells, then the two rings from each mate.
 *
 * Ringing a doorbell takes a fence, which waits for the ring's line and triples the cost of a flood.
 * So a flooded receiver marks the doorbell as watched, and the sender leaves it alone. A message
 * sent just as the mark goes may still be in the sender's store buffer, so the receiver stays awake
 * and keeps looking for far longer than any store takes to land. */
#include "core/active_host.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "base/log.h"
#include "core/active_handler.h"
#include "transport/mates.h"
#include "transport/transport.h"

#define BURST_BYTES (8 << 10) /* from one ring before the next has its turn */
#define LINGER 64 /* looks */
#define IDLE_POLLS 1024        /* empty looks in a mate's rings before its doorbell is cleared */

#define FLOOD 3 /* messages in one look that start a watch */
#define THIN_BURSTS 64 /* looks in a row with fewer, that end it */
#define AWAKE_AFTER_WATCH (MILLISECOND / 5)
#define LOOKING_AFTER_WATCH (20 * MILLISECOND)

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
    unsigned messages;
    bool moved;   /* if only past padding */
    bool stalled; /* a request waits for room for its reply */
};

ALWAYS_INLINE bool reply_has_room(struct active_mate *mate)
{
    return ring_has_room(&mate->replies_out, ACTIVE_MAX_RECORD);
}

ALWAYS_INLINE void run_ring(struct active_mate *mate, bool is_request, struct burst *burst)
{
    struct ring_end *kept = is_request ? &mate->requests_in : &mate->replies_in, reader = *kept;
    if (!ring_has_message(&reader))
        return;
    if (is_request && UNLIKELY(!reply_has_room(mate))) {
        burst->stalled = true;
        return;
    }
    struct active_token token = {.pe = mate->pe, .is_request = is_request, .mate = mate};
    active_thread.token = &token;
    for (uint64_t end = reader.position + BURST_BYTES; reader.position < end;) {
        struct ring_message in;
        enum ring_result result = ring_peek(&reader, &in);
        if (result == RING_EMPTY)
            break;
        const struct active_record *record = in.data;
        if (UNLIKELY(result == RING_CORRUPT) ||
            (record->kind != ACTIVE_SHORT && UNLIKELY(!record_check(record, in.size))))
            log_fatal("the ring of active messages from PE %d has been overwritten", mate->pe);
        active_run(&token, is_request, record);
        ring_pass(&reader, in.size);
        burst->messages++;
        if (is_request && token.replied && UNLIKELY(!reply_has_room(mate)))
            break;
        token.replied = false;
    }
    active_thread.token = NULL;
    kept->position = reader.position;
    ring_release(&reader);
    burst->moved = true;
}

static struct burst run_from(struct active_mate *mate)
{
    struct burst burst = {0};
    run_ring(mate, false, &burst);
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

static void note_messages(struct active_mate *mate, atomic_uchar *doorbell, unsigned count)
{
    mate->idle_polls = 0;
    active_thread.last_heard = mate;
    if (count >= FLOOD && !hosts.crowded) {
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
    doorbell_clear(doorbell);
    struct burst burst = run_from(mate);
    if (burst.moved || burst.stalled)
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
    if (!burst.moved && UNLIKELY(++mate->idle_polls >= IDLE_POLLS))
        burst = go_idle(mate, doorbell, burst.stalled);
    if (burst.moved)
        note_messages(mate, doorbell, burst.messages);
    return burst.moved;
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

bool active_linger(void)
{
    struct active_mate *mate = active_thread.last_heard;
    bool moved = false, threaded = active_client.threaded;
    if (!mate || (threaded && !lock_try(&mate->running)))
        return false;
    const struct ring_end requests = mate->requests_in, replies = mate->replies_in;
    int looks = 0;
    while (looks < LINGER && !ring_has_message(&requests) && !ring_has_message(&replies))
        looks++;
    if (looks < LINGER) {
        job_in_handler = true;
        moved = poll_mate(mate, &host.doorbells[mate - active_mates], false);
        job_in_handler = false;
    }
    if (threaded) {
        lock_release(&mate->running);
        if (moved)
            bell_ring_fenced(shm_bell());
    }
    return moved;
}
