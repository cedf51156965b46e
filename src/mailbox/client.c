/* A client's sends and receives. */
#include "mailbox/client.h"

#include <poll.h>
#include <string.h>

#include "mailbox/stream.h"
#include "mailbox/system.h"
#include "ring/doorbell.h"

#define CHECK_INTERVAL MILLISECOND
#define EARLY_RINGS 63

/* One wait: spin, yield, then wish and sleep. The caller looks between steps. */
struct wait {
    int64_t timeout_ns;
    uint32_t wish;
    bool wished, expired;
    unsigned looks;
    uint64_t idle_since, deadline; /* set by the first look at the clock */
};

static COLD void wake_server(peal_connection *connection, uint32_t nap)
{
    connection->last_nap = nap;
    if (!stream_wake(connection->socket))
        connection->broken = PEAL_ERR_GONE;
}

ALWAYS_INLINE void ring(peal_connection *connection)
{
    if (doorbell_ring(connection->doorbell))
        connection->early_rings = EARLY_RINGS;
    channel_note_pace(&connection->channel, connection->early_rings == 0);
    uint32_t nap = atomic_load_explicit(&connection->porch->nap, memory_order_relaxed);
    if (UNLIKELY(nap) && nap != connection->last_nap)
        wake_server(connection, nap);
    channel_look_ahead(&connection->channel);
}

/* A server that is not polling our ring can take its cache misses while we take ours. One that is
 * polling would only be disturbed, so now and then we leave this out, and see which it is. */
ALWAYS_INLINE void ring_early(peal_connection *connection)
{
    if (connection->early_rings) {
        connection->early_rings--;
        atomic_store_explicit(connection->doorbell, 1, memory_order_relaxed);
    }
}

/* The server may be keeping replies for us. With no fence after making room we can miss its wish,
 * but not for long: every wait asks again. */
ALWAYS_INLINE void offer_room(peal_connection *connection)
{
    if (channel_grant(&connection->channel, WISH_ROOM) && !connection->network)
        ring(connection);
}

static void check_server(peal_connection *connection, uint64_t now)
{
    connection->next_check = now + CHECK_INTERVAL;
    if (stream_drain(connection->socket))
        return;
    connection->broken = PEAL_ERR_GONE;
    if (connection->network) /* its last words may have come on another socket */
        network_catch_up(connection->network);
}

static void sleep_once(peal_connection *connection, struct wait *wait, uint64_t now)
{
    struct network *network = connection->network;
    uint64_t most = network ? network_arm(network) : NEVER;
    if (most == 0)
        return;
    sleep_on(connection->socket, network ? network_fd(network) : -1, POLLIN,
             size_min(wait->deadline, most == NEVER ? NEVER : now + most));
    check_server(connection, now);
    channel_wish(&connection->channel, 0);
    wait->wished = false;
}

static NOINLINE void rest(peal_connection *connection, struct wait *wait)
{
    uint64_t now = clock_now();
    if (!wait->deadline)
        wait->deadline = deadline_after(now, wait->timeout_ns);
    if (!wait->idle_since)
        wait->idle_since = now;
    uint64_t idle = now - wait->idle_since;
    wait->expired = now >= wait->deadline;

    if (now >= connection->next_check && (wait->expired || idle > CHECK_INTERVAL)) {
        check_server(connection, now);
        wait->wished = false; /* that may have swallowed the wake-up */
    }
    if (wait->expired || connection->broken)
        return;
    if (keep_spinning(now, idle, connection->spin_ns)) {
        wait->looks = 0;
    } else if (!wait->wished) {
        channel_wish(&connection->channel, wait->wish);
        wait->wished = true;
    } else {
        sleep_once(connection, wait, now);
    }
}

/* PEAL_PENDING to look again. A death or a time-out is reported only after one more look. */
ALWAYS_INLINE peal_status wait_more(peal_connection *connection, struct wait *wait)
{
    if (UNLIKELY(connection->broken || wait->expired))
        return connection->broken ? connection->broken : PEAL_ERR_TIMEOUT;
    offer_room(connection);
    if (UNLIKELY(connection->channel.link)) {
        bool moved = network_progress(connection->network);
        link_refresh(connection->channel.link);
        wait->looks += LOOKS_PER_CLOCK / 4;
        if (moved) { /* the caller must see it before we sleep */
            wait->idle_since = 0;
            wait->wished = false;
        }
    }
    if (++wait->looks < LOOKS_PER_CLOCK && wait->timeout_ns != 0)
        cpu_relax();
    else
        rest(connection, wait);
    return PEAL_PENDING;
}

peal_status connection_await_link(peal_connection *connection, uint64_t deadline)
{
    struct wait wait = {.timeout_ns = PEAL_MAILBOX_FOREVER, .deadline = deadline};
    peal_status status;
    while (!link_is_ready(connection->channel.link))
        if ((status = wait_more(connection, &wait)) != PEAL_PENDING)
            return status;
    return PEAL_OK;
}

static NOINLINE peal_status await_room(peal_connection *connection, size_t size, int64_t timeout_ns,
                                       void **room)
{
    struct wait wait = {.timeout_ns = timeout_ns, .wish = WISH_ROOM};
    peal_status status;
    while ((status = wait_more(connection, &wait)) == PEAL_PENDING &&
           (status = channel_reserve(&connection->channel, size, room)) == PEAL_PENDING)
        continue;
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

/* UCX moves data only inside our calls, so stay while it holds some and there is time. */
static NOINLINE void send_remotely(peal_connection *connection, int64_t timeout_ns)
{
    struct link *link = connection->channel.link;
    link_send(link);
    struct wait wait = {.timeout_ns = timeout_ns};
    while (link_is_sending(link) && wait_more(connection, &wait) == PEAL_PENDING)
        continue;
}

ALWAYS_INLINE peal_status commit(peal_connection *connection, size_t size, int64_t timeout_ns)
{
    channel_commit(&connection->channel, size);
    if (UNLIKELY(connection->channel.link))
        send_remotely(connection, timeout_ns);
    else
        ring(connection);
    return PEAL_OK;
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
    ring_early(connection);
    peal_status status = reserve(connection, size, timeout_ns, &room);
    if (UNLIKELY(status != PEAL_OK))
        return status;
    channel_fill(&connection->channel, room, data, size);
    return commit(connection, size, timeout_ns);
}

ALWAYS_INLINE void consume(peal_connection *connection, size_t size)
{
    channel_consume(&connection->channel, size);
    offer_room(connection);
}

void peal_connection_release(peal_connection *connection)
{
    if (connection && connection->holding) {
        connection->holding = false;
        consume(connection, connection->held_size);
    }
}

ALWAYS_INLINE peal_status await_message(peal_connection *connection, int64_t timeout_ns,
                                        struct arrival *message)
{
    peal_connection_release(connection);
    struct wait wait = {.timeout_ns = timeout_ns, .wish = WISH_MESSAGE};
    peal_status status;
    while ((status = channel_peek(&connection->channel, message)) == PEAL_PENDING &&
           (status = wait_more(connection, &wait)) == PEAL_PENDING)
        continue;
    if (UNLIKELY(status == PEAL_ERR_PROTOCOL))
        connection->broken = status;
    return status;
}

peal_status peal_connection_receive(peal_connection *connection, void *buffer, size_t capacity,
                                    int64_t timeout_ns, size_t *size)
{
    if (UNLIKELY(!connection || !size || (!buffer && capacity)))
        return PEAL_ERR_ARGUMENT;
    struct arrival message = {0};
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
    struct arrival message = {0};
    peal_status status = await_message(connection, timeout_ns, &message);
    if (UNLIKELY(status != PEAL_OK))
        return status;
    connection->holding = true;
    connection->held_size = message.size;
    *data = message.data;
    *size = message.size;
    return PEAL_OK;
}
