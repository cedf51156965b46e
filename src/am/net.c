#include "am/net.h"

#include "am/handler.h"
#include "base/lock.h"
#include "progress/progress.h"
#include "progress/wait.h"
#include "rma/coalescer.h"
#include "transport/topology.h"

/* A message costs its size plus MESSAGE_OVERHEAD in credits. There is a window for each PE and
 * direction. The PEs share ALL_WINDOWS, so in a large job the windows and batches are smaller. */
#define MESSAGE_OVERHEAD 256
#define ALL_WINDOWS ((size_t)32 << 20)
#define MAX_WINDOW ((size_t)1 << 20)
#define MIN_WINDOW ((size_t)4 << 10)
#define MAX_INLINE_LONG 8192

/* Every message starts with this, so acknowledgements are piggybacked. It holds the total cost,
 * modulo 2^32, of the receiver's messages that the sender has handled. */
struct acknowledgement {
    uint32_t handled[AM_DIRECTIONS];
};

/* A part of a large Long's payload. It is sent ahead of the record, and copied on arrival. */
struct fragment {
    struct acknowledgement acknowledgement;
    void *target;
    uint64_t direction;
    unsigned char bytes[];
};

/* The requests, or the replies, that we exchange with one PE. */
struct net_channel {
    struct coalescer out;
    struct buffer_queue inbox;
    size_t resume_at;           /* in the inbox's first batch, or 0; guarded by net.running */
    uint32_t handled, reported; /* credits: in all, and as of our last acknowledgement */
    /* A PE is ready if it may have batches to run, or be owed an acknowledgement. Its channel of
     * requests stands for it on the list. */
    struct net_channel *next_ready;
    bool is_ready;
};

static struct {
    struct lock lock;
    struct coalescer_set channels[AM_DIRECTIONS];
    /* Relaxed. It changes under the lock, and a poll that misses a PE finds it next time. */
    struct net_channel *_Atomic ready;
    size_t batch_size;
    alignas(CACHE_LINE) struct lock running; /* held while handlers run; taken before net.lock */
} net;

/* Relaxed: they are set before the collective that lets other PEs send a Long. They are atomic only
 * because a progress thread reads them, and the ordering passes through another process. */
static _Atomic uintptr_t exposed_base;
static atomic_size_t exposed_size;

ALWAYS_INLINE struct net_channel *channel_of(int pe, enum am_direction direction)
{
    struct coalescer *coalescer = coalescer_find(&net.channels[direction], pe);
    return (struct net_channel *)(LIKELY(coalescer)
                                      ? coalescer
                                      : coalescer_create(&net.channels[direction], pe));
}

static uint32_t cost_of(const struct buffer *message)
{
    return message->size + MESSAGE_OVERHEAD;
}

/* The bytes from one record's start to the next one's. */
static size_t stride_of(size_t length)
{
    return round_up(length, 16);
}

/* ---- Sending. The caller of a static function holds net.lock. ---- */

/* Fills in the acknowledgement, sends the message, and returns its cost. */
static uint32_t send_message(int pe, enum message_kind kind, struct buffer *message)
{
    struct acknowledgement *acknowledgement = (struct acknowledgement *)message->data;
    for (enum am_direction direction = 0; direction < AM_DIRECTIONS; direction++) {
        struct net_channel *channel = channel_of(pe, direction);
        acknowledgement->handled[direction] = channel->reported = channel->handled;
    }
    uint32_t cost = cost_of(message);
    message_send(pe, kind, message);
    return cost;
}

static uint32_t transmit(struct coalescer *coalescer, struct buffer *batch)
{
    /* Credits must bound memory, so a batch that is mostly empty moves to a smaller buffer. */
    if (batch->size < batch->capacity / 4) {
        struct buffer *small = buffer_get(batch->size);
        memcpy(small->data, batch->data, batch->size);
        buffer_put(batch);
        batch = small;
    }
    bool is_request = coalescer->set == &net.channels[AM_REQUEST];
    return send_message(coalescer->pe, is_request ? MESSAGE_AM_REQUESTS : MESSAGE_AM_REPLIES,
                        batch);
}

static void append(struct coalescer *coalescer, const struct am_message *message)
{
    size_t stride = stride_of(am_record_length(message->kind, message->n_args, message->size));
    if (coalescer->open && coalescer->open->size + stride > coalescer->open->capacity)
        coalescer_send(coalescer);
    if (!coalescer->open) {
        coalescer->open =
            buffer_get(size_max(sizeof(struct acknowledgement) + stride, net.batch_size));
        coalescer->open->size = sizeof(struct acknowledgement);
    }
    struct buffer *batch = coalescer->open;
    am_record_write((struct am_record *)(batch->data + batch->size), message);
    batch->size += (uint32_t)stride;
    if (batch->size + stride > batch->capacity) /* the next record is likely to be as long */
        coalescer_send(coalescer);
}

/* Drops the lock while it copies. */
static void send_fragments(struct coalescer *coalescer, enum am_direction direction,
                           const struct am_message *message)
{
    for (size_t done = 0, size; done < message->size; done += size) {
        lock_release(&net.lock);
        size = size_min(message->size - done, NET_MESSAGE_MAX - sizeof(struct fragment));
        struct buffer *buffer = buffer_get(sizeof(struct fragment) + size);
        struct fragment *fragment = (struct fragment *)buffer->data;
        fragment->target = (char *)message->target + done;
        fragment->direction = direction;
        memcpy(fragment->bytes, (const char *)message->payload + done, size);
        lock_acquire(&net.lock);
        coalescer->sent += send_message(coalescer->pe, MESSAGE_AM_FRAGMENT, buffer);
    }
}

ALWAYS_INLINE void send_record(struct coalescer *coalescer, enum am_direction direction,
                               const struct am_message *message)
{
    if (message->kind != AM_LONG) {
        append(coalescer, message);
    } else if (message->size <= MAX_INLINE_LONG) {
        struct am_message with_payload = *message;
        with_payload.kind = AM_LONG_INLINE;
        append(coalescer, &with_payload);
    } else {
        send_fragments(coalescer, direction, message);
        append(coalescer, message);
        coalescer_send(coalescer);
    }
    if (direction == AM_REQUEST)
        coalescer_submit(coalescer);
}

void am_net_send(int pe, enum am_direction direction, const struct am_message *message)
{
    lock_acquire(&net.lock);
    send_record(&channel_of(pe, direction)->out, direction, message);
    lock_release(&net.lock);
}

bool am_net_try_request(int pe, const struct am_message *message)
{
    lock_acquire(&net.lock);
    struct coalescer *coalescer = &channel_of(pe, AM_REQUEST)->out;
    bool has_room = coalescer_has_credit(coalescer);
    if (LIKELY(has_room))
        send_record(coalescer, AM_REQUEST, message);
    lock_release(&net.lock);
    return has_room;
}

bool am_net_has_room(int pe)
{
    lock_acquire(&net.lock);
    bool has_room = coalescer_has_credit(&channel_of(pe, AM_REQUEST)->out);
    lock_release(&net.lock);
    return has_room;
}

void am_net_flush(void)
{
    if (!coalescer_set_has_deferred(&net.channels[AM_REQUEST]))
        return;
    lock_acquire(&net.lock);
    coalescer_set_send(&net.channels[AM_REQUEST]);
    lock_release(&net.lock);
}

/* ---- Receiving, on any thread ---- */

static void mark_ready(struct net_channel *requests)
{
    if (requests->is_ready)
        return;
    requests->is_ready = true;
    requests->next_ready = atomic_load_explicit(&net.ready, memory_order_relaxed);
    atomic_store_explicit(&net.ready, requests, memory_order_relaxed);
}

void am_net_expose(void *base, size_t size)
{
    atomic_store_explicit(&exposed_base, (uintptr_t)base, memory_order_relaxed);
    atomic_store_explicit(&exposed_size, size, memory_order_relaxed);
}

static void copy_long(const struct buffer *message, void *target, const void *bytes, size_t size)
{
    if (!size)
        return;
    size_t offset = (uintptr_t)target - atomic_load_explicit(&exposed_base, memory_order_relaxed);
    size_t limit = atomic_load_explicit(&exposed_size, memory_order_relaxed);
    if (offset > limit || size > limit - offset)
        message_reject(message, "Long message");
    memcpy(target, bytes, size);
}

/* The caller holds net.lock. */
static void take_acknowledgement(const struct buffer *message)
{
    const struct acknowledgement *acknowledgement = (const struct acknowledgement *)message->data;
    if (message->size < sizeof *acknowledgement || topology_is_local(message->pe))
        message_reject(message, "active message");
    for (enum am_direction direction = 0; direction < AM_DIRECTIONS; direction++) {
        struct coalescer *coalescer = &channel_of(message->pe, direction)->out;
        if (!coalescer_acknowledge(coalescer,
                                   acknowledgement->handled[direction] - coalescer->acknowledged))
            message_reject(message, "acknowledgement");
    }
    mark_ready(channel_of(message->pe, AM_REQUEST));
}

static void handle_fragment(struct buffer *message)
{
    const struct fragment *fragment = (const struct fragment *)message->data;
    if (message->size < sizeof *fragment || fragment->direction >= AM_DIRECTIONS)
        message_reject(message, "Long message");
    message_show_order();
    copy_long(message, fragment->target, fragment->bytes, message->size - sizeof *fragment);
    lock_acquire(&net.lock);
    take_acknowledgement(message);
    channel_of(message->pe, (enum am_direction)fragment->direction)->handled += cost_of(message);
    lock_release(&net.lock);
    buffer_put(message);
}

static void handle_batch(struct buffer *message)
{
    bool has_records = message->size > sizeof(struct acknowledgement);
    enum am_direction direction = message->kind == MESSAGE_AM_REQUESTS ? AM_REQUEST : AM_REPLY;
    lock_acquire(&net.lock);
    take_acknowledgement(message);
    if (has_records)
        buffer_queue_push(&channel_of(message->pe, direction)->inbox, message);
    lock_release(&net.lock);
    if (!has_records)
        buffer_put(message);
}

/* ---- Running handlers, on the program's threads ---- */

/* Runs records from `offset` on, until the end or until one replies. Returns where it stopped. */
static size_t run_records(const struct buffer *batch, size_t offset, enum am_direction direction)
{
    struct am_token token = {.pe = batch->pe, .is_request = direction == AM_REQUEST};
    am_thread.token = &token;
    while (offset < batch->size && !token.replied) {
        const struct am_record *record = (const struct am_record *)(batch->data + offset);
        size_t length = am_record_check(record, batch->size - offset);
        if (UNLIKELY(!length))
            message_reject(batch, "active message");
        if (record->kind == AM_LONG_INLINE)
            copy_long(batch, am_record_target(record), am_record_payload(record), record->size);
        am_run(&token, direction, record->kind, record);
        offset += stride_of(length);
    }
    am_thread.token = NULL;
    return offset;
}

/* Runs the first batch of an inbox. Requests stop when the window for their replies closes. It
 * drops the lock while handlers run. */
ALWAYS_INLINE bool run_batch(struct net_channel *channel, enum am_direction direction,
                             const struct coalescer *replies)
{
    struct buffer *batch = channel->inbox.first;
    if (!batch)
        return false;
    size_t start = size_max(channel->resume_at, sizeof(struct acknowledgement)), offset = start;
    while (offset < batch->size && (direction == AM_REPLY || coalescer_has_credit(replies))) {
        lock_release(&net.lock);
        offset = run_records(batch, offset, direction);
        lock_acquire(&net.lock);
    }
    channel->resume_at = offset < batch->size ? offset : 0;
    if (offset >= batch->size) {
        channel->handled += cost_of(batch);
        buffer_put(buffer_queue_pop(&channel->inbox));
    }
    return offset > start;
}

static bool serve(struct net_channel *requests)
{
    int pe = requests->out.pe;
    struct net_channel *replies = channel_of(pe, AM_REPLY);
    bool ran = run_batch(replies, AM_REPLY, &replies->out);
    ran |= run_batch(requests, AM_REQUEST, &replies->out);
    coalescer_send(&replies->out);

    /* The program's next request would carry the acknowledgement for free. So unless many credits
     * are owed, requests get a separate one only on the next poll, and replies get none. */
    uint32_t many = net.channels[AM_REQUEST].window / 4;
    if (requests->handled - requests->reported > (ran ? many : 0) ||
        replies->handled - replies->reported > many)
        send_message(pe, MESSAGE_AM_REPLIES, buffer_get(sizeof(struct acknowledgement)));
    if (ran)
        mark_ready(requests);
    return ran;
}

bool am_net_progress(bool may_block)
{
    /* The list is also empty while another thread serves it, and that thread may add to it again.
     * So a caller that may go to sleep waits for that thread. */
    if ((!may_block && !atomic_load_explicit(&net.ready, memory_order_relaxed)) ||
        !lock_take(&net.running, may_block))
        return false;
    bool moved = false;
    lock_acquire(&net.lock);
    struct net_channel *requests = atomic_exchange_explicit(&net.ready, NULL, memory_order_relaxed);
    for (struct net_channel *next; requests; requests = next) {
        next = requests->next_ready;
        requests->is_ready = false;
        moved |= serve(requests);
    }
    lock_release(&net.lock);
    lock_release(&net.running);
    if (moved)
        wait_notify();
    return moved;
}

void am_net_open(void)
{
    static const struct progress_source source = {
        .handlers = {[MESSAGE_AM_REQUESTS] = handle_batch,
                     [MESSAGE_AM_REPLIES] = handle_batch,
                     [MESSAGE_AM_FRAGMENT] = handle_fragment}};
    size_t window =
        size_min(MAX_WINDOW, size_max(MIN_WINDOW, ALL_WINDOWS / (size_t)topology()->n_pes));
    net.batch_size = size_min(NET_MESSAGE_MAX, window / 4);
    for (struct coalescer_set *set = net.channels; set < net.channels + AM_DIRECTIONS; set++) {
        *set = (struct coalescer_set){.record_size = sizeof(struct net_channel),
                                      .window = (uint32_t)window,
                                      .transmit = transmit};
        coalescer_set_open(set);
    }
    progress_add_source(&source);
}

void am_net_close(void)
{
    for (struct coalescer_set *set = net.channels; set < net.channels + AM_DIRECTIONS; set++) {
        for (int pe = 0; pe < topology()->n_pes; pe++)
            if (coalescer_find(set, pe))
                buffer_queue_discard(&((struct net_channel *)coalescer_find(set, pe))->inbox);
        coalescer_set_close(set);
    }
    atomic_store_explicit(&net.ready, NULL, memory_order_relaxed);
}
