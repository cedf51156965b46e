/* Messages between host-mates: a ring for each ordered pair, and a doorbell byte for each sender.
 * A mate's part of the shared memory is its porch, then the rings that it reads. */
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
#define IDLE_POLLS 64 /* empty looks in a ring before its doorbell is cleared */

struct porch {
    struct bell bell;
    atomic_int blocked; /* how many of this mate's rings to others are full */
    alignas(CACHE_LINE) atomic_uchar doorbells[];
};

struct mate {
    struct porch *porch;
    struct lock sending;
    atomic_bool blocked;
    struct ring_end writer;
    struct queue backlog;
    struct ring_end reader;
    unsigned idle_polls;
};

static struct {
    char *memory;
    size_t size;
    struct mate *mates;
    size_t me, count;
    struct porch *porch;
    doorbell_scan *scan;
    void (*deliver)(struct buffer *message);
    alignas(CACHE_LINE) struct lock receiving;
} shm;

static void shm_open_all(void (*deliver)(struct buffer *message))
{
    shm.me = (size_t)hosts.mate_of[hosts.pe];
    shm.count = (size_t)hosts.n_mates;
    size_t porch_size = sizeof(struct porch) + round_up(shm.count, CACHE_LINE);
    size_t part = round_up(porch_size + shm.count * RING_SIZE, (size_t)64 << 10);
    shm.size = part * shm.count;
    shm.memory = mates_map("peal-rings", &shm.size, (size_t)64 << 10);
    shm.mates = must_calloc(shm.count, sizeof *shm.mates);
    for (size_t place = 0; place < shm.count; place++) {
        char *theirs = shm.memory + place * part, *mine = shm.memory + shm.me * part;
        shm.mates[place] = (struct mate){
            .porch = (struct porch *)theirs,
            .writer = {.ring = (struct ring *)(theirs + porch_size + shm.me * RING_SIZE),
                       .capacity = RING_CAPACITY},
            .reader = {.ring = (struct ring *)(mine + porch_size + place * RING_SIZE),
                       .capacity = RING_CAPACITY},
        };
    }
    shm.porch = shm.mates[shm.me].porch;
    shm.scan = doorbell_scan_for(cpu_vector());
    shm.deliver = deliver;
}

static void shm_close(void)
{
    for (size_t place = 0; place < shm.count; place++)
        queue_discard(&shm.mates[place].backlog);
    free(shm.mates);
    munmap(shm.memory, shm.size);
}

struct bell *shm_bell(void)
{
    return &shm.porch->bell;
}

struct bell *shm_bell_of(int pe)
{
    return &shm.mates[hosts.mate_of[pe]].porch->bell;
}

void shm_wake_mate(int pe)
{
    bell_ring(shm_bell_of(pe));
}

/* Moves the backlog into the ring while there is room. The caller holds mate->sending. */
static bool write_backlog(struct mate *mate)
{
    uint64_t start = mate->writer.position;
    struct queue written = {0};
    while (mate->backlog.first) {
        void *room = ring_stage(&mate->writer, mate->backlog.first->size);
        if (!room)
            break;
        struct buffer *message = queue_pop(&mate->backlog);
        memcpy(room, message->data, message->size);
        ring_publish(&mate->writer, message->size, (uint8_t)message->kind);
        queue_push(&written, message);
    }
    bool blocked = mate->backlog.first != NULL;
    if (blocked != atomic_load_explicit(&mate->blocked, memory_order_relaxed)) {
        atomic_store_explicit(&mate->blocked, blocked, memory_order_relaxed);
        /* Pairs with the fence in receive_from: our next look finds room, or the reader rings. */
        atomic_fetch_add(&shm.porch->blocked, blocked ? 1 : -1);
        bell_ring(&shm.porch->bell); /* a thread asleep here may be the one to look */
    }
    if (mate->writer.position == start)
        return false;
    doorbell_ring(&mate->porch->doorbells[shm.me]);
    bell_ring_fenced(&mate->porch->bell);
    queue_discard(&written);
    return true;
}

static void shm_send(struct buffer *message)
{
    struct mate *mate = &shm.mates[hosts.mate_of[message->pe]];
    lock_acquire(&mate->sending);
    queue_push(&mate->backlog, message);
    write_backlog(mate);
    lock_release(&mate->sending);
}

static bool shm_holds_back(int pe)
{
    return atomic_load_explicit(&shm.mates[hosts.mate_of[pe]].blocked, memory_order_relaxed);
}

static NOINLINE bool retry_blocked(void)
{
    bool moved = false;
    for (struct mate *mate = shm.mates; mate < shm.mates + shm.count; mate++) {
        if (atomic_load_explicit(&mate->blocked, memory_order_relaxed)) {
            lock_acquire(&mate->sending);
            moved |= write_backlog(mate);
            lock_release(&mate->sending);
        }
    }
    return moved;
}

static bool receive_from(size_t place)
{
    struct mate *mate = &shm.mates[place];
    uint64_t start = mate->reader.position;
    for (int burst = 0; burst < BURST; burst++) {
        struct ring_message in;
        enum ring_result result = ring_peek(&mate->reader, &in);
        if (result == RING_EMPTY)
            break;
        if (result == RING_CORRUPT || in.size > MESSAGE_MAX)
            log_fatal("the ring from PE %d has been overwritten", hosts.mates[place]);
        struct buffer *message = buffer_get(in.size);
        memcpy(message->data, in.data, in.size);
        message->pe = hosts.mates[place];
        message->kind = in.kind;
        ring_consume(&mate->reader, in.size);
        shm.deliver(message);
    }
    if (mate->reader.position == start)
        return false;
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&mate->porch->blocked, memory_order_relaxed))
        bell_ring_fenced(&mate->porch->bell);
    return true;
}

static bool poll_sender(size_t place)
{
    struct mate *mate = &shm.mates[place];
    if (!receive_from(place)) {
        if (++mate->idle_polls < IDLE_POLLS)
            return false;
        mate->idle_polls = 0;
        doorbell_clear(&shm.porch->doorbells[place]);
        if (!receive_from(place))
            return false;
        doorbell_ring(&shm.porch->doorbells[place]);
    }
    mate->idle_polls = 0;
    return true;
}

static bool shm_progress(bool thorough)
{
    bool moved = atomic_load_explicit(&shm.porch->blocked, memory_order_relaxed) && retry_blocked();
    if (!lock_take(&shm.receiving, thorough))
        return moved;
    for (size_t place = 0; (place = shm.scan(shm.porch->doorbells, place, shm.count)) < shm.count;
         place++)
        moved |= poll_sender(place);
    lock_release(&shm.receiving);
    return moved;
}

static bool shm_sleep(void)
{
    if (shm_progress(true))
        return true;
    uint32_t ticket = bell_arm(shm_bell());
    if (shm_progress(true))
        return true;
    bell_sleep(shm_bell(), ticket, 250 * MILLISECOND);
    return false;
}

static void shm_wake(void)
{
    bell_ring(shm_bell());
}

/* The launcher sees a host-mate die, and ends the job. */
const struct transport shm_transport = {
    .open = shm_open_all,
    .close = shm_close,
    .send = shm_send,
    .holds_back = shm_holds_back,
    .progress = shm_progress,
    .sleep = shm_sleep,
    .wake = shm_wake,
};
