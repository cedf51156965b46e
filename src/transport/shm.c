/* Messages between local PEs: a ring for each ordered pair, and a doorbell byte for each sender.
 * A PE's part of the shared memory is its doorbell page, then the rings that it reads. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/log.h"
#include "ring/doorbell.h"
#include "ring/ring.h"
#include "transport/local.h"
#include "transport/topology.h"
#include "transport/transport.h"

#define RING_CAPACITY ((size_t)128 << 10)
#define RING_SIZE (sizeof(struct ring) + RING_CAPACITY)
#define BURST 8       /* messages from one sender before the next has its turn */
#define IDLE_POLLS 64 /* empty polls of a ring before its doorbell is cleared */

struct doorbell_page {
    struct event_count event;
    atomic_int blocked; /* how many of this PE's rings to others are full */
    alignas(CACHE_LINE) atomic_uchar doorbells[];
};

struct local_pe {
    struct doorbell_page *page;
    struct lock sending;
    atomic_bool blocked; /* the backlog is not empty; relaxed, as it changes under `sending` */
    struct ring_end writer;
    struct buffer_queue backlog;
    struct ring_end reader;
    unsigned idle_polls;
};

static struct {
    char *memory;
    size_t size;
    struct local_pe *local_pes;
    size_t me, count;
    struct doorbell_page *page;
    doorbell_scan *scan;
    void (*deliver)(struct buffer *message);
    alignas(CACHE_LINE) struct lock receiving;
} shm;

static void shm_open_all(void (*deliver)(struct buffer *message))
{
    shm.me = (size_t)topology()->local_rank_of[topology()->pe];
    shm.count = (size_t)topology()->n_local;
    size_t doorbells_size = sizeof(struct doorbell_page) + round_up(shm.count, CACHE_LINE);
    size_t part = round_up(doorbells_size + shm.count * RING_SIZE, (size_t)64 << 10);
    shm.size = part * shm.count;
    shm.memory = local_map_shared("peal-rings", &shm.size, (size_t)64 << 10);
    shm.local_pes = must_calloc(shm.count, sizeof *shm.local_pes);
    for (size_t local_rank = 0; local_rank < shm.count; local_rank++) {
        char *theirs = shm.memory + local_rank * part, *mine = shm.memory + shm.me * part;
        shm.local_pes[local_rank] = (struct local_pe){
            .page = (struct doorbell_page *)theirs,
            .writer = {.ring = (struct ring *)(theirs + doorbells_size + shm.me * RING_SIZE),
                       .capacity = RING_CAPACITY},
            .reader = {.ring = (struct ring *)(mine + doorbells_size + local_rank * RING_SIZE),
                       .capacity = RING_CAPACITY},
        };
    }
    shm.page = shm.local_pes[shm.me].page;
    shm.scan = doorbell_scan_for(cpu_vector());
    shm.deliver = deliver;
}

static void shm_close(void)
{
    for (size_t local_rank = 0; local_rank < shm.count; local_rank++)
        buffer_queue_discard(&shm.local_pes[local_rank].backlog);
    free(shm.local_pes);
    munmap(shm.memory, shm.size);
}

struct event_count *shm_event_count(void)
{
    return &shm.page->event;
}

struct event_count *shm_event_count_of(int pe)
{
    return &shm.local_pes[topology()->local_rank_of[pe]].page->event;
}

void shm_wake_pe(int pe)
{
    event_count_notify(shm_event_count_of(pe));
}

/* Moves the backlog into the ring while there is room. The caller holds local_pe->sending. */
static bool write_backlog(struct local_pe *local_pe)
{
    uint64_t start = local_pe->writer.position;
    struct buffer_queue written = {0};
    while (local_pe->backlog.first) {
        void *room = ring_stage(&local_pe->writer, local_pe->backlog.first->size);
        if (!room)
            break;
        struct buffer *message = buffer_queue_pop(&local_pe->backlog);
        memcpy(room, message->data, message->size);
        ring_publish(&local_pe->writer, message->size, (uint8_t)message->kind);
        buffer_queue_push(&written, message);
    }
    bool blocked = local_pe->backlog.first != NULL;
    if (blocked != atomic_load_explicit(&local_pe->blocked, memory_order_relaxed)) {
        atomic_store_explicit(&local_pe->blocked, blocked, memory_order_relaxed);
        /* Pairs with the fence in receive_from: either our next attempt finds room, or the reader
         * sees this count and wakes us. */
        atomic_fetch_add_explicit(&shm.page->blocked, blocked ? 1 : -1, memory_order_seq_cst);
        event_count_notify(&shm.page->event); /* a sleeping thread must make that attempt */
    }
    if (local_pe->writer.position == start)
        return false;
    doorbell_ring(&local_pe->page->doorbells[shm.me]);
    event_count_notify_fenced(&local_pe->page->event);
    buffer_queue_discard(&written);
    return true;
}

static void shm_send(struct buffer *message)
{
    struct local_pe *local_pe = &shm.local_pes[topology()->local_rank_of[message->pe]];
    lock_acquire(&local_pe->sending);
    buffer_queue_push(&local_pe->backlog, message);
    write_backlog(local_pe);
    lock_release(&local_pe->sending);
}

static bool shm_holds_back(int pe)
{
    return atomic_load_explicit(&shm.local_pes[topology()->local_rank_of[pe]].blocked,
                                memory_order_relaxed);
}

static NOINLINE bool retry_blocked(void)
{
    bool moved = false;
    for (struct local_pe *local_pe = shm.local_pes; local_pe < shm.local_pes + shm.count;
         local_pe++) {
        if (atomic_load_explicit(&local_pe->blocked, memory_order_relaxed)) {
            lock_acquire(&local_pe->sending);
            moved |= write_backlog(local_pe);
            lock_release(&local_pe->sending);
        }
    }
    return moved;
}

static bool receive_from(size_t local_rank)
{
    struct local_pe *local_pe = &shm.local_pes[local_rank];
    uint64_t start = local_pe->reader.position;
    for (int burst = 0; burst < BURST; burst++) {
        struct ring_message in;
        enum ring_result result = ring_peek(&local_pe->reader, &in);
        if (result == RING_EMPTY)
            break;
        if (result == RING_CORRUPT || in.size > MESSAGE_MAX)
            log_fatal("the ring from PE %d has been overwritten",
                      topology()->local_pes[local_rank]);
        struct buffer *message = buffer_get(in.size);
        memcpy(message->data, in.data, in.size);
        message->pe = topology()->local_pes[local_rank];
        message->kind = in.kind;
        ring_consume(&local_pe->reader, in.size);
        shm.deliver(message);
    }
    if (local_pe->reader.position == start)
        return false;
    /* Pairs with write_backlog: a blocked sender sees the room, or we see that it is blocked. */
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&local_pe->page->blocked, memory_order_relaxed))
        event_count_notify_fenced(&local_pe->page->event);
    return true;
}

static bool poll_sender(size_t local_rank)
{
    struct local_pe *local_pe = &shm.local_pes[local_rank];
    if (!receive_from(local_rank)) {
        if (++local_pe->idle_polls < IDLE_POLLS)
            return false;
        local_pe->idle_polls = 0;
        doorbell_clear(&shm.page->doorbells[local_rank]);
        if (!receive_from(local_rank))
            return false;
        doorbell_ring(&shm.page->doorbells[local_rank]);
    }
    local_pe->idle_polls = 0;
    return true;
}

static bool shm_progress(bool may_block)
{
    bool moved = atomic_load_explicit(&shm.page->blocked, memory_order_relaxed) && retry_blocked();
    if (!lock_take(&shm.receiving, may_block))
        return moved;
    for (size_t local_rank = 0;
         (local_rank = shm.scan(shm.page->doorbells, local_rank, shm.count)) < shm.count;
         local_rank++)
        moved |= poll_sender(local_rank);
    lock_release(&shm.receiving);
    return moved;
}

static bool shm_sleep(void)
{
    if (shm_progress(true))
        return true;
    uint32_t key = event_count_prepare_wait(shm_event_count());
    if (shm_progress(true))
        return true;
    event_count_wait(shm_event_count(), key, 250 * MILLISECOND);
    return false;
}

static void shm_wake(void)
{
    event_count_notify(shm_event_count());
}

/* There is no check of peers: the launcher sees a local PE die, and ends the job. */
const struct transport shm_transport = {
    .open = shm_open_all,
    .close = shm_close,
    .send = shm_send,
    .holds_back = shm_holds_back,
    .progress = shm_progress,
    .sleep = shm_sleep,
    .wake = shm_wake,
};
