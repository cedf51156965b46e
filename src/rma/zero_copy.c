#include "rma/zero_copy.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/wait.h"
#include "progress/message.h"
#include "rma/remote.h"
#include "transport/direct.h"

#define PIECE ((size_t)4 << 20)
/* Registering holds up the network, so it is done in steps. */
#define MAX_EXPOSED ((size_t)1 << 30)

/* A MESSAGE_KEY is this and then the network's key, if it gave one. */
struct extent {
    struct location at;
    uint64_t size, address;
};

struct chunk {
    struct chunk *next;
    struct extent extent;
    struct direct_window *window; /* another PE's: NULL if it could not be registered */
    const void *key;              /* our own */
    size_t key_size;
};

struct peer {
    struct chunk *chunks;
    uint64_t started, flushed; /* counts of transfers */
    struct peer *next_unflushed;
    int pe;
    bool listed;
};

static struct {
    struct lock lock;
    struct peer **peers; /* our own holds the chunks that we have exposed */
    struct peer *_Atomic unflushed;
    size_t exposed[SEGMENT_COUNT];
} state;

static struct peer *peer_of(int pe)
{
    if (!state.peers[pe]) {
        state.peers[pe] = must_calloc(1, sizeof(struct peer));
        state.peers[pe]->pe = pe;
    }
    return state.peers[pe];
}

static struct chunk *find_chunk(int pe, struct location at)
{
    struct chunk *chunk = peer_of(pe)->chunks;
    while (chunk && (chunk->extent.at.segment != at.segment ||
                     at.offset - chunk->extent.at.offset >= chunk->extent.size))
        chunk = chunk->next;
    return chunk;
}

static struct chunk *add_chunk(int pe, struct extent extent)
{
    struct chunk *chunk = must_calloc(1, sizeof *chunk);
    *chunk = (struct chunk){.next = peer_of(pe)->chunks, .extent = extent};
    return state.peers[pe]->chunks = chunk;
}

/* What the segment has grown by since the last chunk. */
static void expose_more(uint64_t segment)
{
    size_t from = state.exposed[segment], to = size_min(segments[segment].size, from + MAX_EXPOSED);
    state.exposed[segment] = to;
    char *base = segments[segment].base + from;
    struct chunk *chunk =
        add_chunk(topology()->pe, (struct extent){{segment, from}, to - from, (uintptr_t)base});
    chunk->key = ucx_direct.expose(base, to - from, &chunk->key_size);
}

static void handle_key_wanted(struct buffer *message)
{
    const struct location *at = (const struct location *)message->data;
    if (message->size != sizeof *at || topology()->local_rank_of[message->pe] >= 0 ||
        !symmetric_resolve(topology()->pe, *at, 1))
        message_reject(message, "request for a key");
    lock_acquire(&state.lock);
    const struct chunk *chunk;
    while (!(chunk = find_chunk(topology()->pe, *at)))
        expose_more(at->segment);
    lock_release(&state.lock);

    struct buffer *answer = buffer_get(sizeof chunk->extent + chunk->key_size);
    *(struct extent *)answer->data = chunk->extent;
    if (chunk->key)
        memcpy(answer->data + sizeof chunk->extent, chunk->key, chunk->key_size);
    message_send(message->pe, MESSAGE_KEY, answer);
    buffer_put(message);
}

static void handle_key(struct buffer *message)
{
    const struct extent *extent = (const struct extent *)message->data;
    if (message->size < sizeof *extent || topology()->local_rank_of[message->pe] >= 0)
        message_reject(message, "key");
    lock_acquire(&state.lock);
    if (!find_chunk(message->pe, extent->at)) /* two threads may have asked */
        add_chunk(message->pe, *extent)->window =
            message->size > sizeof *extent ? ucx_direct.attach(message->pe, extent + 1) : NULL;
    lock_release(&state.lock);
    buffer_put(message);
}

static const struct chunk *chunk_at(int pe, struct location at)
{
    struct waiter waiter = {.what = "a large transfer, for its target's key",
                            .whom = WAIT_FOR_PE(pe)};
    for (bool asked = false;; asked = true) {
        lock_acquire(&state.lock);
        const struct chunk *chunk = find_chunk(pe, at);
        lock_release(&state.lock);
        if (chunk)
            return chunk;
        if (!asked) {
            struct buffer *question = buffer_get(sizeof at);
            *(struct location *)question->data = at;
            message_send(pe, MESSAGE_KEY_WANTED, question);
        }
        wait_step(&waiter);
    }
}

static void note_started(int pe)
{
    lock_acquire(&state.lock);
    struct peer *peer = peer_of(pe);
    peer->started++;
    if (!peer->listed) {
        peer->listed = true;
        peer->next_unflushed = state.unflushed;
        state.unflushed = peer;
    }
    lock_release(&state.lock);
}

size_t transfer(bool put, int pe, struct location at, void *local, size_t size, bool wait)
{
    struct waiter waiter = {.what = "a large transfer", .whom = WAIT_FOR_PE(pe)};
    atomic_size_t pending = 0;
    size_t moved = 0;
    while (moved < size) {
        const struct chunk *chunk = chunk_at(pe, at);
        if (!chunk->window)
            break;
        while (ucx_direct.is_full())
            wait_step(&waiter);
        size_t into = at.offset - chunk->extent.at.offset;
        size_t piece = size_min(size_min(size - moved, chunk->extent.size - into), PIECE);
        uint64_t address = chunk->extent.address + into;
        char *bytes = (char *)local + moved;
        atomic_size_t *counter = wait ? &pending : NULL;
        if (!(put ? ucx_direct.put(chunk->window, address, bytes, piece, counter)
                  : ucx_direct.get(chunk->window, address, bytes, piece, counter)))
            break;
        moved += piece;
        at.offset += piece;
    }
    if (moved && (put || !wait))
        note_started(pe);
    while (pending)
        wait_step(&waiter);
    return moved;
}

struct flushing {
    struct peer *peer;
    uint64_t started;
};

static NOINLINE void flush(const char *routine, int pe)
{
    atomic_size_t pending = 0;
    size_t count = 0;
    lock_acquire(&state.lock);
    for (struct peer *peer = state.unflushed; peer; peer = peer->next_unflushed)
        count++;
    struct flushing *list = must_calloc(count, sizeof *list), *end = list;
    for (struct peer *peer = state.unflushed; peer; peer = peer->next_unflushed) {
        if (pe == EVERY_PE || peer->pe == pe) {
            *end++ = (struct flushing){peer, peer->started};
            ucx_direct.flush(peer->pe, &pending);
        }
    }
    lock_release(&state.lock);

    struct waiter waiter = {.what = routine,
                            .whom = WAIT_FOR_PE(end - list == 1 ? list->peer->pe : pe)};
    while (pending)
        wait_step(&waiter);

    /* A peer leaves the list only now, or another thread's quiet could return too soon. */
    lock_acquire(&state.lock);
    for (struct flushing *each = list; each < end; each++)
        each->peer->flushed = size_max(each->peer->flushed, each->started);
    struct peer *kept = NULL;
    for (struct peer *peer = state.unflushed, *next; peer; peer = next) {
        next = peer->next_unflushed;
        peer->listed = peer->flushed != peer->started;
        if (peer->listed) {
            peer->next_unflushed = kept;
            kept = peer;
        }
    }
    state.unflushed = kept;
    lock_release(&state.lock);
    free(list);
}

void transfers_complete(const char *routine, int pe)
{
    if (UNLIKELY(state.unflushed))
        flush(routine, pe);
}

bool transfers_are_idle(void)
{
    return !state.unflushed;
}

void transfers_open(void)
{
    state.peers = must_calloc((size_t)topology()->n_pes, sizeof(struct peer *));
    message_handle(MESSAGE_KEY_WANTED, handle_key_wanted);
    message_handle(MESSAGE_KEY, handle_key);
}

void transfers_close(void)
{
    for (int pe = 0; pe < topology()->n_pes; pe++) {
        for (struct chunk *chunk; state.peers[pe] && (chunk = state.peers[pe]->chunks); free(chunk))
            state.peers[pe]->chunks = chunk->next;
        free(state.peers[pe]);
    }
    free(state.peers);
    memset(state.exposed, 0, sizeof state.exposed);
}
