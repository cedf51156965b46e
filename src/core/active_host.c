/* A mate's part of the shared memory is its doorbells, then the two rings from each mate. */
#include "core/active_host.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/log.h"
#include "base/wait.h"
#include "transport/mates.h"
#include "transport/transport.h"

#define BURST 64               /* messages from one ring before the next has its turn */
#define BURST_BYTES (32 << 10) /* or so many bytes, so that their writer need not wait for room */
#define IDLE_POLLS 1024        /* empty looks in a mate's rings before its doorbell is cleared */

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

enum outcome {
    IDLE,
    STALLED, /* a request waits for room for its reply */
    MOVED
};

ALWAYS_INLINE enum outcome run_burst(struct active_mate *mate, bool is_request)
{
    struct ring_end *reader = is_request ? &mate->requests_in : &mate->replies_in;
    uint64_t start = reader->position;
    enum outcome outcome = IDLE;
    for (int left = BURST; left > 0 && reader->position - start < BURST_BYTES; left--) {
        struct ring_message in;
        enum ring_result result = ring_peek(reader, &in);
        if (result == RING_EMPTY)
            break;
        if (UNLIKELY(result == RING_CORRUPT || !record_check(in.data, in.size)))
            log_fatal("the ring of active messages from PE %d has been overwritten", mate->pe);
        if (is_request && UNLIKELY(!ring_has_room(&mate->replies_out, ACTIVE_MAX_RECORD))) {
            outcome = STALLED;
            break;
        }
        active_client.run(&(struct active_token){mate->pe, is_request, false, in.data, mate});
        ring_pass(reader, in.size);
    }
    if (reader->position == start)
        return outcome;
    ring_release(reader);
    return MOVED;
}

static enum outcome run_from(struct active_mate *mate)
{
    enum outcome replies = run_burst(mate, false), requests = run_burst(mate, true);
    return replies > requests ? replies : requests;
}

static bool poll_mate(struct active_mate *mate, atomic_uchar *doorbell)
{
    enum outcome outcome = run_from(mate);
    if (outcome == IDLE) {
        if (++mate->idle_polls < IDLE_POLLS)
            return false;
        mate->idle_polls = 0;
        doorbell_clear(doorbell);
        if ((outcome = run_from(mate)) == IDLE)
            return false;
        doorbell_ring(doorbell);
    }
    mate->idle_polls = 0;
    if (outcome == STALLED)
        return false;
    bell_ring(mate->bell); /* it may sleep for the room that we made */
    return true;
}

bool active_host_progress(bool thorough)
{
    bool moved = false, threaded = active_client.threaded;
    for (size_t place = 0; (place = host.scan(host.doorbells, place, host.count)) < host.count;
         place++) {
        struct active_mate *mate = &active_mates[place];
        if (threaded && !lock_take(&mate->running, thorough))
            continue;
        moved |= poll_mate(mate, &host.doorbells[place]);
        if (threaded)
            lock_release(&mate->running);
    }
    if (moved)
        bell_ring_fenced(shm_bell()); /* another thread may sleep for what a handler did */
    return moved;
}
