#include "am/net.h"

#include <stdlib.h>

#include "am/handler.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/wait.h"
#include "progress/message.h"
#include "transport/topology.h"

/* Messages weigh their size and this, against a window for each PE and direction. The windows
 * share ALL_WINDOWS, so in a large job they and the batches are smaller. */
#define MESSAGE_WEIGHT 256
#define ALL_WINDOWS ((size_t)32 << 20)
#define LARGEST_WINDOW ((size_t)1 << 20)
#define MIN_WINDOW ((size_t)4 << 10)
#define LARGEST_CARRIED 8192

enum direction {
    REPLIES,
    REQUESTS,
    DIRECTIONS
};

/* Opens every message: the weight of the other side's messages that this side has dealt with. */
struct receipt {
    uint32_t done[DIRECTIONS];
};

/* A part of a Long's payload, which is put in place as it arrives. */
struct piece {
    struct receipt receipt;
    void *target;
    uint64_t direction;
    unsigned char bytes[];
};

/* Weights are sums that wrap. */
struct stream {
    struct buffer *open;
    uint32_t sent, acknowledged;
    struct buffer_queue inbox;
    uint32_t done, told;
};

struct peer {
    int pe;
    bool due, gathering;
    struct peer *next_due, *next_gathering;
    struct stream streams[DIRECTIONS];
    size_t resume_at; /* in the first batch of requests; belongs to the holder of far.running */
};

static struct {
    struct lock lock;
    struct peer **peers;
    struct peer *_Atomic due;       /* may have messages to run, or be owed a receipt */
    struct peer *_Atomic gathering; /* may have an open batch of requests */
    uint32_t window, batch_size;
    alignas(CACHE_LINE) struct lock running; /* taken before far.lock */
} far;

static struct peer *peer_of(int pe)
{
    if (UNLIKELY(!far.peers[pe])) {
        far.peers[pe] = must_calloc(1, sizeof(struct peer));
        far.peers[pe]->pe = pe;
    }
    return far.peers[pe];
}

static uint32_t weight_of(const struct buffer *message)
{
    return message->size + MESSAGE_WEIGHT;
}

static bool within_window(const struct stream *stream)
{
    return stream->sent - stream->acknowledged < far.window;
}

static void make_due(struct peer *peer)
{
    if (peer->due)
        return;
    peer->due = true;
    peer->next_due = far.due;
    far.due = peer;
}

static void send_with_receipt(struct peer *peer, enum message_kind kind, struct buffer *message)
{
    struct receipt *receipt = (struct receipt *)message->data;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        receipt->done[direction] = peer->streams[direction].told = peer->streams[direction].done;
    message_send(peer->pe, kind, message);
}

static void send_open_batch(struct peer *peer, enum direction direction)
{
    struct stream *stream = &peer->streams[direction];
    struct buffer *batch = stream->open;
    if (!batch)
        return;
    stream->open = NULL;
    if (batch->size < batch->capacity / 4) { /* or it would hold more memory than it weighs */
        struct buffer *small = buffer_get(batch->size);
        memcpy(small->data, batch->data, batch->size);
        buffer_put(batch);
        batch = small;
    }
    stream->sent += weight_of(batch);
    send_with_receipt(peer, direction == REQUESTS ? MESSAGE_AM_REQUESTS : MESSAGE_AM_REPLIES,
                      batch);
}

/* The bytes from one record's start to the next one's. */
static size_t stride_of(size_t length)
{
    return round_up(length, 16);
}

static void append(struct peer *peer, enum direction direction, const struct am_message *message)
{
    struct stream *stream = &peer->streams[direction];
    size_t length = am_record_length(message->kind, message->n_args, message->size);
    size_t stride = stride_of(length);
    if (stream->open && stream->open->size + stride > stream->open->capacity)
        send_open_batch(peer, direction);
    if (!stream->open) {
        stream->open = buffer_get(size_max(sizeof(struct receipt) + stride, far.batch_size));
        stream->open->size = sizeof(struct receipt);
    }
    struct buffer *batch = stream->open;
    struct am_record *record = (struct am_record *)(batch->data + batch->size);
    am_record_write(record, message);
    batch->size += (uint32_t)stride;
    if (batch->size + stride > batch->capacity) /* the next is likely to be as long */
        send_open_batch(peer, direction);
}

/* Drops the lock while it copies. */
static void send_pieces(struct peer *peer, enum direction direction,
                        const struct am_message *message)
{
    for (size_t done = 0, size; done < message->size; done += size) {
        lock_release(&far.lock);
        size = size_min(message->size - done, FAR_MESSAGE_MAX - sizeof(struct piece));
        struct buffer *buffer = buffer_get(sizeof(struct piece) + size);
        struct piece *piece = (struct piece *)buffer->data;
        piece->target = (char *)message->target + done;
        piece->direction = direction;
        memcpy(piece->bytes, (const char *)message->payload + done, size);
        lock_acquire(&far.lock);
        peer->streams[direction].sent += weight_of(buffer);
        send_with_receipt(peer, MESSAGE_AM_PIECE, buffer);
    }
}

bool am_net_has_room(int pe)
{
    lock_acquire(&far.lock);
    bool room = within_window(&peer_of(pe)->streams[REQUESTS]);
    lock_release(&far.lock);
    return room;
}

static bool send(int pe, bool is_request, const struct am_message *message, bool if_room)
{
    enum direction direction = is_request ? REQUESTS : REPLIES;
    lock_acquire(&far.lock);
    struct peer *peer = peer_of(pe);
    struct stream *stream = &peer->streams[direction];
    if (if_room && UNLIKELY(!within_window(stream))) {
        lock_release(&far.lock);
        return false;
    }
    struct am_message carried;
    bool at_once = is_request && stream->sent == stream->acknowledged;
    if (message->kind == AM_LONG && message->size > LARGEST_CARRIED) {
        send_pieces(peer, direction, message);
        at_once = true;
    } else if (message->kind == AM_LONG) {
        carried = *message;
        carried.kind = AM_LONG_INLINE;
        message = &carried;
    }
    append(peer, direction, message);
    if (at_once) {
        send_open_batch(peer, direction);
    } else if (is_request && UNLIKELY(!peer->gathering)) {
        peer->gathering = true;
        peer->next_gathering = far.gathering;
        far.gathering = peer;
    }
    lock_release(&far.lock);
    return true;
}

void am_net_send(int pe, enum am_direction direction, const struct am_message *message)
{
    send(pe, direction == AM_REQUEST, message, false);
}

bool am_net_try_request(int pe, const struct am_message *message)
{
    return send(pe, true, message, true);
}

void am_net_send_batches(void)
{
    if (!atomic_load_explicit(&far.gathering, memory_order_relaxed))
        return;
    lock_acquire(&far.lock);
    for (struct peer *peer = atomic_exchange(&far.gathering, NULL); peer;
         peer = peer->next_gathering) {
        peer->gathering = false;
        send_open_batch(peer, REQUESTS);
    }
    lock_release(&far.lock);
}

static void place(const struct buffer *message, void *target, const void *bytes, size_t size)
{
    if (!size)
        return;
    if (!am_is_exposed(target, size))
        message_reject(message, "Long message");
    memcpy(target, bytes, size);
}

/* The caller holds far.lock. */
static struct peer *take_receipt(const struct buffer *message)
{
    if (message->size < sizeof(struct receipt) || topology()->local_rank_of[message->pe] >= 0)
        message_reject(message, "active message");
    struct peer *peer = peer_of(message->pe);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        struct stream *stream = &peer->streams[direction];
        uint32_t done = ((const struct receipt *)message->data)->done[direction];
        if (done - stream->acknowledged > stream->sent - stream->acknowledged)
            message_reject(message, "receipt");
        stream->acknowledged = done;
    }
    if (peer->streams[REQUESTS].sent == peer->streams[REQUESTS].acknowledged)
        send_open_batch(peer, REQUESTS);
    make_due(peer);
    return peer;
}

static void handle_piece(struct buffer *message)
{
    const struct piece *piece = (const struct piece *)message->data;
    if (message->size < sizeof *piece || piece->direction >= DIRECTIONS)
        message_reject(message, "Long message");
    message_show_order();
    place(message, piece->target, piece->bytes, message->size - sizeof *piece);
    lock_acquire(&far.lock);
    take_receipt(message)->streams[piece->direction].done += weight_of(message);
    lock_release(&far.lock);
    buffer_put(message);
}

static void handle_batch(struct buffer *message)
{
    bool has_records = message->size > sizeof(struct receipt);
    enum direction direction = message->kind == MESSAGE_AM_REQUESTS ? REQUESTS : REPLIES;
    lock_acquire(&far.lock);
    struct peer *peer = take_receipt(message);
    if (has_records)
        buffer_queue_push(&peer->streams[direction].inbox, message);
    lock_release(&far.lock);
    if (!has_records)
        buffer_put(message);
}

/* Runs records from `offset` on, up to the end or a reply. Returns where it stopped. */
static size_t run_records(const struct buffer *batch, size_t offset, bool is_request)
{
    struct am_token token = {.pe = batch->pe, .is_request = is_request};
    am_thread.token = &token;
    while (offset < batch->size && !token.replied) {
        const struct am_record *record = (const struct am_record *)(batch->data + offset);
        size_t length = am_record_check(record, batch->size - offset);
        if (UNLIKELY(!length))
            message_reject(batch, "active message");
        if (record->kind == AM_LONG_INLINE)
            place(batch, am_record_target(record), am_record_payload(record), record->size);
        am_run(&token, is_request ? AM_REQUEST : AM_REPLY, record->kind, record);
        offset += stride_of(length);
    }
    am_thread.token = NULL;
    return offset;
}

/* Runs the first batch, or as much as its replies have room for. Drops the lock for handlers. */
static bool run_batch(struct peer *peer, enum direction direction)
{
    struct stream *stream = &peer->streams[direction];
    struct buffer *batch = stream->inbox.first;
    if (!batch)
        return false;
    bool is_request = direction == REQUESTS;
    size_t start = is_request && peer->resume_at ? peer->resume_at : sizeof(struct receipt);
    size_t offset = start;
    while (offset < batch->size && (!is_request || within_window(&peer->streams[REPLIES]))) {
        lock_release(&far.lock);
        offset = run_records(batch, offset, is_request);
        lock_acquire(&far.lock);
    }
    if (is_request)
        peer->resume_at = offset < batch->size ? offset : 0;
    if (offset >= batch->size) {
        stream->done += weight_of(batch);
        buffer_put(buffer_queue_pop(&stream->inbox));
    }
    return offset > start;
}

static uint32_t owed(const struct peer *peer, enum direction direction)
{
    return peer->streams[direction].done - peer->streams[direction].told;
}

static bool serve(struct peer *peer)
{
    bool ran = run_batch(peer, REPLIES);
    ran |= run_batch(peer, REQUESTS);
    send_open_batch(peer, REPLIES);
    /* A receipt waits one turn, since the program's next request would carry it for nothing. */
    if (owed(peer, REQUESTS) > (ran ? far.window / 4 : 0) || owed(peer, REPLIES) > far.window / 4)
        send_with_receipt(peer, MESSAGE_AM_REPLIES, buffer_get(sizeof(struct receipt)));
    if (ran)
        make_due(peer);
    return ran;
}

bool am_net_progress(bool may_block)
{
    /* A thorough look also waits for a thread that has taken the list and may yet add to it. */
    if ((!may_block && !atomic_load_explicit(&far.due, memory_order_relaxed)) ||
        !lock_take(&far.running, may_block))
        return false;
    bool moved = false;
    lock_acquire(&far.lock);
    for (struct peer *peer = atomic_exchange(&far.due, NULL), *next; peer; peer = next) {
        next = peer->next_due;
        peer->due = false;
        moved |= serve(peer);
    }
    lock_release(&far.lock);
    lock_release(&far.running);
    if (moved)
        wait_notify();
    return moved;
}

void am_net_open(void)
{
    size_t share = ALL_WINDOWS / (size_t)topology()->n_pes;
    far.window = (uint32_t)size_min(LARGEST_WINDOW, size_max(MIN_WINDOW, share));
    far.batch_size = (uint32_t)size_min(FAR_MESSAGE_MAX, far.window / 4);
    far.peers = must_calloc((size_t)topology()->n_pes, sizeof(struct peer *));
    message_handle(MESSAGE_AM_REQUESTS, handle_batch);
    message_handle(MESSAGE_AM_REPLIES, handle_batch);
    message_handle(MESSAGE_AM_PIECE, handle_piece);
}

void am_net_close(void)
{
    for (int pe = 0; pe < topology()->n_pes; pe++) {
        for (int direction = 0; far.peers[pe] && direction < DIRECTIONS; direction++) {
            struct stream *stream = &far.peers[pe]->streams[direction];
            buffer_queue_discard(&stream->inbox);
            if (stream->open)
                buffer_put(stream->open);
        }
        free(far.peers[pe]);
    }
    free(far.peers);
    far.due = far.gathering = NULL;
}
