#include "rma/zero_copy.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"
#include "progress/progress.h"
#include "progress/wait.h"
#include "rma/remote.h"

#define MAX_FRAGMENT ((size_t)4 << 20)
#define MAX_CHUNK ((size_t)1 << 30) /* the network stops while a chunk is being registered */

/* A MESSAGE_KEY is this, followed by the network's key if the range could be registered. */
struct chunk_range {
    struct location at;
    uint64_t size, address;
};

struct chunk {
    struct chunk *next;
    struct chunk_range range;
    const struct ucx_rkey *rkey; /* of another PE's chunk; NULL if it could not be registered */
    const void *key;             /* of our own */
    size_t key_size;
};

static struct {
    struct lock lock;
    struct chunk **chunks; /* a list for each PE; our own holds those that we have registered */
    size_t registered[SEGMENT_COUNT];
} state;

static struct chunk *find_chunk(int pe, struct location at)
{
    struct chunk *chunk = state.chunks[pe];
    while (chunk && (chunk->range.at.segment != at.segment ||
                     at.offset - chunk->range.at.offset >= chunk->range.size))
        chunk = chunk->next;
    return chunk;
}

static struct chunk *add_chunk(int pe, struct chunk_range range)
{
    struct chunk *chunk = must_calloc(1, sizeof *chunk);
    *chunk = (struct chunk){.next = state.chunks[pe], .range = range};
    return state.chunks[pe] = chunk;
}

static void register_next_chunk(uint64_t segment)
{
    size_t from = state.registered[segment];
    size_t size = size_min(segment_size(segment_get(segment)) - from, MAX_CHUNK);
    state.registered[segment] += size;
    char *base = segment_get(segment)->base + from;
    struct chunk *chunk =
        add_chunk(topology()->pe, (struct chunk_range){{segment, from}, size, (uintptr_t)base});
    chunk->key = net_expose(base, size, &chunk->key_size);
}

static void handle_key_request(struct buffer *message)
{
    const struct location *at = (const struct location *)message->data;
    if (message->size != sizeof *at || topology_is_local(message->pe) ||
        !symmetric_resolve(topology()->pe, *at, 1))
        message_reject(message, "request for a key");
    lock_acquire(&state.lock);
    const struct chunk *chunk;
    while (!(chunk = find_chunk(topology()->pe, *at)))
        register_next_chunk(at->segment);
    lock_release(&state.lock);

    struct buffer *reply = buffer_get(sizeof chunk->range + chunk->key_size);
    *(struct chunk_range *)reply->data = chunk->range;
    if (chunk->key)
        memcpy(reply->data + sizeof chunk->range, chunk->key, chunk->key_size);
    message_send(message->pe, MESSAGE_KEY, reply);
    buffer_put(message);
}

static void handle_key(struct buffer *message)
{
    const struct chunk_range *range = (const struct chunk_range *)message->data;
    if (message->size < sizeof *range || topology_is_local(message->pe))
        message_reject(message, "key");
    lock_acquire(&state.lock);
    if (!find_chunk(message->pe, range->at)) /* two threads may have asked */
        add_chunk(message->pe, *range)->rkey =
            message->size > sizeof *range ? net_attach(message->pe, range + 1) : NULL;
    lock_release(&state.lock);
    buffer_put(message);
}

/* The chunk that holds a location. Its key is requested on first use. */
static const struct chunk *fetch_chunk(int pe, struct location at)
{
    struct wait wait = wait_begin("a large transfer, for its target's key", 0, pe);
    for (bool requested = false;; requested = true) {
        lock_acquire(&state.lock);
        const struct chunk *chunk = find_chunk(pe, at);
        lock_release(&state.lock);
        if (chunk) {
            wait_end(&wait);
            return chunk;
        }
        if (!requested) {
            struct buffer *request = buffer_get(sizeof at);
            *(struct location *)request->data = at;
            message_send(pe, MESSAGE_KEY_REQUEST, request);
        }
        wait_poll(&wait);
    }
}

static void wait_for_network(struct wait *wait, const atomic_size_t *pending)
{
    /* Acquire pairs with the transport's decrement, after which the buffer is ours again. */
    while (atomic_load_explicit(pending, memory_order_acquire))
        wait_poll(wait);
    wait_end(wait);
}

size_t zero_copy_start(struct zero_copy transfer)
{
    struct wait wait = wait_begin("a large transfer", 0, transfer.pe);
    atomic_size_t pending = 0;
    size_t moved = 0;
    for (size_t size; moved < transfer.size; moved += size) {
        struct location at = {transfer.at.segment, transfer.at.offset + moved};
        const struct chunk *chunk = fetch_chunk(transfer.pe, at);
        if (!chunk->rkey)
            break;
        while (net_is_full())
            wait_poll(&wait);
        size_t offset = at.offset - chunk->range.at.offset;
        size = size_min(size_min(transfer.size - moved, chunk->range.size - offset), MAX_FRAGMENT);
        struct ucx_copy copy = {.is_put = transfer.is_put,
                                .local = transfer.local + moved,
                                .rkey = chunk->rkey,
                                .address = chunk->range.address + offset,
                                .size = size};
        if (!net_copy(transfer.pe, &copy, transfer.waits ? &pending : NULL))
            break;
    }
    wait_for_network(&wait, &pending);
    return moved;
}

static NOINLINE void flush(const char *routine, int pe)
{
    atomic_size_t pending = 0;
    struct wait wait = wait_begin(routine, 0, net_flush(pe, &pending));
    wait_for_network(&wait, &pending);
}

void zero_copy_complete(const char *routine, int pe)
{
    if (UNLIKELY(!net_is_flushed()))
        flush(routine, pe);
}

static void complete_all(const char *routine)
{
    zero_copy_complete(routine, EVERY_PE);
}

void zero_copy_open(void)
{
    static const struct progress_source source = {
        .handlers = {[MESSAGE_KEY_REQUEST] = handle_key_request, [MESSAGE_KEY] = handle_key},
        .is_idle = net_is_flushed,
        .complete = complete_all};
    state.chunks = must_calloc((size_t)topology()->n_pes, sizeof(struct chunk *));
    progress_add_source(&source);
}

void zero_copy_close(void)
{
    for (int pe = 0; pe < topology()->n_pes; pe++)
        for (struct chunk *chunk; (chunk = state.chunks[pe]); free(chunk))
            state.chunks[pe] = chunk->next;
    free(state.chunks);
    memset(state.registered, 0, sizeof state.registered);
}
