/* A client's sends and receives. */
#include "mailbox/client.h"

#include <poll.h>
#include <string.h>

#include "base/log.h"
#include "mailbox/stream.h"
#include "ring/doorbell.h"

#define CHECK_INTERVAL MILLISECOND
#define EARLY_RINGS 63

/* One wait: spin, yield, then request a wake-up and sleep. The caller polls between steps. */
struct client_wait {
    const char *routine;
    int64_t timeout_ns;
    uint32_t wake_on;
    bool wakeup_requested, expired;
    unsigned polls;
    uint64_t since, idle_since, deadline; /* set at the first reading of the clock */
};

static COLD void wake_server(peal_connection *connection, uint32_t sleep_epoch)
{
    connection->woken_epoch = sleep_epoch;
    if (!stream_wake(connection->socket))
        connection->broken = PEAL_ERR_GONE;
}

ALWAYS_INLINE void ring_doorbell(peal_connection *connection)
{
    if (doorbell_ring(connection->doorbell))
        connection->early_rings = EARLY_RINGS;
    channel_note_pace(&connection->channel, connection->early_rings == 0);
    /* Relaxed: the fence in doorbell_ring pairs with the one in prepare_to_sleep. */
    uint32_t sleep_epoch =
        atomic_load_explicit(&connection->doorbell_page->sleep_epoch, memory_order_relaxed);
    if (UNLIKELY(sleep_epoch) && sleep_epoch != connection->woken_epoch)
        wake_server(connection, sleep_epoch);
    channel_look_ahead(&connection->channel);
}

/* Rings the doorbell before the message is written, so that the server's cache misses overlap ours.
 * That only disturbs a server that is already polling our ring, so every EARLY_RINGS sends we leave
 * it out, and ring_doorbell learns which case it is. Relaxed: the later ring publishes. */
ALWAYS_INLINE void ring_doorbell_early(peal_connection *connection)
{
    if (connection->early_rings) {
        connection->early_rings--;
        atomic_store_explicit(connection->doorbell, 1, memory_order_relaxed);
    }
}

/* The server may have a backlog for us. With no fence after making room we can miss its need-wakeup
 * flag, but not for long: every step of a wait checks again. */
ALWAYS_INLINE void announce_room(peal_connection *connection)
{
    if (channel_take_wakeup(&connection->channel, WAKE_ON_ROOM) && !connection->channel.link)
        ring_doorbell(connection);
}

static void check_server(peal_connection *connection, uint64_t now)
{
    struct link *link = connection->channel.link;
    connection->next_check = now + CHECK_INTERVAL;
    if (link) {
        link_poll(link);
        link_check_silence(link);
    }
    if (!connection->broken)
        connection->broken = link                               ? link->status
                             : stream_drain(connection->socket) ? PEAL_OK
                                                                : PEAL_ERR_GONE;
}

/* A client that has sent no request may be a subscriber, so a long wait gets no warning. */
static struct wait_reason reason_for(const peal_connection *connection,
                                     const struct client_wait *wait)
{
    bool receives = wait->wake_on == WAKE_ON_MESSAGE;
    return (struct wait_reason){
        .routine = wait->routine,
        .awaited = receives ? "a message from" : "requests to be read by",
        .address = connection->address,
        .since = wait->since,
        .kind =
            receives && !connection->awaits_reply ? OUTSIDE_IDLE : owed_if_endless(wait->deadline),
    };
}

static void sleep_once(peal_connection *connection, struct client_wait *wait, uint64_t now)
{
    struct link *link = connection->channel.link;
    struct rdma_worker *rdma = connection->rdma;
    uint64_t max_sleep = rdma ? rdma_arm(rdma) : NEVER;
    if (max_sleep == 0)
        return;
    if (link && link_check_silence(link))
        max_sleep = size_min(max_sleep, SECOND);
    struct wait_reason reason = reason_for(connection, wait);
    sleep_on(&reason, connection->socket, rdma ? rdma_fd(rdma) : -1,
             (short)(link ? link_events(link) : POLLIN),
             size_min(wait->deadline, max_sleep == NEVER ? NEVER : now + max_sleep));
    check_server(connection, now);
    channel_request_wakeup(&connection->channel, 0);
    wait->wakeup_requested = false;
}

static NOINLINE void back_off(peal_connection *connection, struct client_wait *wait)
{
    uint64_t now = clock_now();
    if (!wait->since)
        wait->since = now;
    if (!wait->deadline)
        wait->deadline = deadline_after(now, wait->timeout_ns);
    if (!wait->idle_since)
        wait->idle_since = now;
    uint64_t idle = now - wait->idle_since;
    wait->expired = now >= wait->deadline;

    if (now >= connection->next_check && (wait->expired || idle > CHECK_INTERVAL)) {
        check_server(connection, now);
        wait->wakeup_requested = false; /* that may have swallowed the wake-up */
        struct wait_reason reason = reason_for(connection, wait);
        if (connection->spin_ns > CHECK_INTERVAL && !wait->expired)
            sleep_on(&reason, -1, -1, 0, now);
    }
    if (wait->expired || connection->broken)
        return;
    if (keep_spinning(now, idle, connection->spin_ns)) {
        wait->polls = 0;
    } else if (!wait->wakeup_requested) {
        channel_request_wakeup(&connection->channel, wait->wake_on);
        wait->wakeup_requested = true;
    } else {
        sleep_once(connection, wait, now);
    }
}

static NOINLINE void progress_link(peal_connection *connection, struct client_wait *wait)
{
    struct link *link = connection->channel.link;
    link_flush(link);
    bool moved = !link->on_rdma && link_poll(link);
    moved |= connection->rdma && rdma_progress(connection->rdma);
    connection->broken = link->status;
    wait->polls += POLLS_PER_CLOCK / 4;
    if (moved) { /* the caller must see it before we sleep */
        wait->idle_since = 0;
        wait->wakeup_requested = false;
    }
}

/* PEAL_PENDING to poll again. A death or a time-out is reported only after one more poll. */
ALWAYS_INLINE peal_status wait_more(peal_connection *connection, struct client_wait *wait)
{
    if (UNLIKELY(connection->broken || wait->expired))
        return connection->broken ? connection->broken : PEAL_ERR_TIMEOUT;
    announce_room(connection);
    if (UNLIKELY(connection->channel.link))
        progress_link(connection, wait);
    if (++wait->polls < POLLS_PER_CLOCK && wait->timeout_ns != 0)
        cpu_relax();
    else
        back_off(connection, wait);
    return PEAL_PENDING;
}

void connection_await_rdma(peal_connection *connection, uint64_t deadline)
{
    struct client_wait wait = {.routine = "peal_connection_open",
                               .timeout_ns = PEAL_MAILBOX_FOREVER,
                               .deadline = deadline};
    while (rdma_is_connecting(connection->channel.link) &&
           wait_more(connection, &wait) == PEAL_PENDING)
        continue;
}

/* Acquire pairs with the release in the server's throttle: we see all the room that it had made. */
static bool is_throttled(const struct channel *channel)
{
    return atomic_load_explicit(&channel->control->throttled_at, memory_order_acquire) ==
           channel_consumed(channel) + 1;
}

static NOINLINE peal_status await_room(peal_connection *connection, size_t size, int64_t timeout_ns,
                                       void **room)
{
    struct channel *channel = &connection->channel;
    if (channel->link) /* the server may be waiting to hear what we have read */
        link_report(channel->link);
    struct client_wait wait = {
        .routine = "peal_connection_send", .timeout_ns = timeout_ns, .wake_on = WAKE_ON_ROOM};
    peal_status status;
    while ((status = wait_more(connection, &wait)) == PEAL_PENDING) {
        bool throttled = timeout_ns < 0 && is_throttled(channel);
        if ((status = channel_reserve(channel, size, room)) != PEAL_PENDING)
            break;
        if (throttled)
            return PEAL_ERR_FULL;
    }
    return status;
}

ALWAYS_INLINE peal_status reserve(peal_connection *connection, size_t size, int64_t timeout_ns,
                                  void **room)
{
    if (UNLIKELY(size > connection->channel.max_message))
        return PEAL_ERR_LIMIT;
    if (UNLIKELY(connection->broken || connection->channel.reserving))
        return connection->broken ? connection->broken : PEAL_ERR_STATE;
    peal_status status = channel_reserve(&connection->channel, size, room);
    return LIKELY(status != PEAL_PENDING) ? status : await_room(connection, size, timeout_ns, room);
}

/* What the kernel or UCX has not taken moves only inside our calls, so we wait until the
 * time-out. */
static NOINLINE peal_status send_remotely(peal_connection *connection, int64_t timeout_ns)
{
    struct link *link = connection->channel.link;
    if (!link_send(link))
        return PEAL_ERR_GONE;
    struct client_wait wait = {.routine = "peal_connection_send", .timeout_ns = timeout_ns};
    while (link_is_sending(link) && wait_more(connection, &wait) == PEAL_PENDING)
        continue;
    return link_is_cut_off(link) ? PEAL_ERR_GONE : PEAL_OK;
}

ALWAYS_INLINE peal_status commit(peal_connection *connection, size_t size, int64_t timeout_ns)
{
    channel_commit(&connection->channel, size);
    connection->awaits_reply = true;
    if (UNLIKELY(connection->channel.link))
        return send_remotely(connection, timeout_ns);
    ring_doorbell(connection);
    return PEAL_OK;
}

static peal_status deliver_remotely(peal_connection *connection)
{
    struct client_wait wait = {.routine = "peal_connection_close",
                               .timeout_ns = PEAL_MAILBOX_FOREVER};
    for (struct inactivity_timer linger = {0};;) {
        uint64_t progress = channel_taken(&connection->channel);
        peal_status status = link_deliver(connection->channel.link, &progress);
        if (status != PEAL_PENDING)
            return status;
        if (!inactivity_is_within(&linger, progress, connection->linger_ns)) {
            log_line("a mailbox connection discards its last messages to a server that read "
                     "nothing for %g s",
                     (double)connection->linger_ns / SECOND);
            return PEAL_ERR_TIMEOUT;
        }
        wait.expired = false;
        wait.deadline = clock_now() + CHECK_INTERVAL; /* no event tells of an acknowledgement */
        if (wait_more(connection, &wait) != PEAL_PENDING)
            return connection->broken;
    }
}

/* Reads a hung-up socket to its end, since the last frame says how much the server had received. */
static bool server_has_gone(peal_connection *connection)
{
    bool hung_up = stream_has_hung_up(connection->socket);
    do
        check_server(connection, clock_now());
    while (hung_up && !connection->broken);
    return connection->broken;
}

/* What is in a local ring stays readable after we have gone. A link waits for delivery, and the
 * server may go meanwhile, so it asks twice. */
peal_status connection_finish(peal_connection *connection)
{
    struct channel *channel = &connection->channel;
    peal_connection_release(connection);
    peal_status status =
        channel->link && !server_has_gone(connection) ? deliver_remotely(connection) : PEAL_OK;
    if (server_has_gone(connection))
        return channel_is_all_taken(channel) ? PEAL_OK : PEAL_ERR_GONE;
    if (status == PEAL_OK)
        channel_end(channel);
    return status;
}

peal_status peal_connection_reserve(peal_connection *connection, size_t size, int64_t timeout_ns,
                                    void **room)
{
    if (UNLIKELY(!connection || !room))
        return PEAL_ERR_ARGUMENT;
    connection->commit_timeout_ns = timeout_ns;
    return reserve(connection, size, timeout_ns, room);
}

peal_status peal_connection_commit(peal_connection *connection, size_t size)
{
    if (UNLIKELY(!connection))
        return PEAL_ERR_ARGUMENT;
    if (UNLIKELY(!connection->channel.reserving))
        return PEAL_ERR_STATE;
    if (UNLIKELY(size > connection->channel.reserved))
        return PEAL_ERR_ARGUMENT;
    return commit(connection, size, connection->commit_timeout_ns);
}

peal_status peal_connection_send(peal_connection *connection, const void *data, size_t size,
                                 int64_t timeout_ns)
{
    if (UNLIKELY(!connection || (!data && size)))
        return PEAL_ERR_ARGUMENT;
    void *room;
    ring_doorbell_early(connection);
    peal_status status = reserve(connection, size, timeout_ns, &room);
    if (UNLIKELY(status != PEAL_OK))
        return status;
    channel_fill(room, data, size);
    return commit(connection, size, timeout_ns);
}

ALWAYS_INLINE void consume(peal_connection *connection, size_t size)
{
    channel_consume(&connection->channel, size);
    announce_room(connection);
}

void peal_connection_release(peal_connection *connection)
{
    if (connection && connection->holding) {
        connection->holding = false;
        consume(connection, connection->held_size);
    }
}

ALWAYS_INLINE peal_status await_message(peal_connection *connection, int64_t timeout_ns,
                                        struct channel_message *message)
{
    peal_connection_release(connection);
    struct client_wait wait = {
        .routine = "peal_connection_receive", .timeout_ns = timeout_ns, .wake_on = WAKE_ON_MESSAGE};
    peal_status status;
    while ((status = channel_peek(&connection->channel, message)) == PEAL_PENDING &&
           (status = wait_more(connection, &wait)) == PEAL_PENDING)
        continue;
    if (LIKELY(status == PEAL_OK))
        connection->awaits_reply = false;
    else if (status == PEAL_ERR_PROTOCOL)
        connection->broken = status;
    return status;
}

peal_status peal_connection_receive(peal_connection *connection, void *buffer, size_t capacity,
                                    int64_t timeout_ns, size_t *size)
{
    if (UNLIKELY(!connection || !size || (!buffer && capacity)))
        return PEAL_ERR_ARGUMENT;
    struct channel_message message = {0};
    peal_status status = await_message(connection, timeout_ns, &message);
    if (UNLIKELY(status != PEAL_OK))
        return status;
    *size = message.size;
    if (UNLIKELY(message.size > capacity))
        return PEAL_ERR_LIMIT;
    if (message.size)
        memcpy(buffer, message.data, message.size);
    consume(connection, message.size);
    return PEAL_OK;
}

peal_status peal_connection_receive_in_place(peal_connection *connection, int64_t timeout_ns,
                                             const void **data, size_t *size)
{
    if (UNLIKELY(!connection || !data || !size))
        return PEAL_ERR_ARGUMENT;
    struct channel_message message = {0};
    peal_status status = await_message(connection, timeout_ns, &message);
    if (UNLIKELY(status != PEAL_OK))
        return status;
    connection->holding = true;
    connection->held_size = message.size;
    *data = message.data;
    *size = message.size;
    return PEAL_OK;
}

int peal_connection_ended_orderly(peal_connection *connection)
{
    return connection && !connection->holding && channel_has_ended(&connection->channel);
}
