/* A client's handshake, and its leaving. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/options.h"
#include "mailbox/client.h"
#include "mailbox/porch.h"
#include "mailbox/stream.h"
#include "mailbox/system.h"

/* A socket on which the server has greeted us. */
struct call {
    int socket;
    uint64_t deadline;
    struct handshake greeting;
};

static peal_status read_all(const struct call *call, void *buffer, size_t size, int *fds,
                            bool is_step)
{
    for (size_t done = 0;;) {
        peal_status status = stream_read(call->socket, buffer, size, &done, fds);
        if (is_step && !handshake_is_ours(buffer, done))
            return PEAL_ERR_PROTOCOL;
        if (status != PEAL_PENDING)
            return status;
        if (!sleep_on(call->socket, -1, POLLIN, call->deadline))
            return PEAL_ERR_TIMEOUT;
    }
}

static peal_status read_step(const struct call *call, struct handshake *step, int *fds)
{
    peal_status status = read_all(call, step, sizeof *step, fds, true);
    if (status != PEAL_OK)
        return status;
    bool known = step->status <= PEAL_OK && step->status >= PEAL_ERR_UNSUPPORTED;
    return known ? (peal_status)step->status : PEAL_ERR_PROTOCOL;
}

static peal_status dial(struct call *call, const char *address, uint32_t flags)
{
    call->socket = -1;
    peal_status status = stream_connect(address, call->deadline, &call->socket);
    if (status != PEAL_OK)
        return status;
    /* Anyone can take a local name, so a stranger must not get our requests unasked. */
    uint32_t user = stream_user(call->socket);
    if (address_is_local(address) && !(flags & PEAL_MAILBOX_ANY_USER) && user != geteuid() && user)
        return PEAL_ERR_DENIED;
    status = read_step(call, &call->greeting, NULL);
    call->greeting.twin[TWIN_NAME - 1] = '\0';
    return status == PEAL_OK && call->greeting.max_message > PEAL_MAILBOX_MAX_MESSAGE
               ? PEAL_ERR_PROTOCOL
               : status;
}

static peal_status map_shared(peal_connection *connection, const int fds[HANDSHAKE_FDS],
                              size_t slot, size_t max_message)
{
    if (fds[0] < 0 || fds[1] < 0) { /* the kernel drops those that we have no room for */
        errno = EMFILE;
        return PEAL_ERR_SYSTEM;
    }
    struct stat file;
    if (fstat(fds[0], &file) != 0 ||
        (size_t)file.st_size != SPILL_START + 2 * spill_area_size(max_message))
        return PEAL_ERR_PROTOCOL;
    peal_status status = porch_map(fds[1], slot, &connection->porch);
    if (status != PEAL_OK)
        return status;
    if (!channel_open(&connection->channel, SIDE_CLIENT, fds[0], slot, max_message)) {
        porch_unmap(connection->porch);
        return PEAL_ERR_MEMORY;
    }
    connection->doorbell = &connection->porch->doorbells[slot];
    return PEAL_OK;
}

static peal_status join_locally(peal_connection *connection, const char *name, uint32_t flags,
                                uint64_t deadline)
{
    struct call call = {.deadline = deadline};
    struct handshake welcome;
    int fds[HANDSHAKE_FDS] = {-1, -1};
    peal_status status = dial(&call, name, flags);
    if (status == PEAL_OK) {
        stream_send(call.socket, (struct handshake){0}, NULL, NULL); /* the read tells of failure */
        status = read_step(&call, &welcome, fds);
    }
    if (status == PEAL_OK)
        status = map_shared(connection, fds, welcome.slot, call.greeting.max_message);
    close_quietly(fds[0]);
    close_quietly(fds[1]);
    if (status == PEAL_OK)
        connection->socket = call.socket;
    else
        close_quietly(call.socket);
    return status;
}

static peal_status exchange_cards(struct link *link, const struct call *call, const void *ours,
                                  size_t size)
{
    struct handshake welcome;
    stream_send(call->socket, (struct handshake){.card_size = (uint32_t)size}, ours, NULL);
    peal_status status = read_step(call, &welcome, NULL);
    if (status != PEAL_OK)
        return status;
    void *theirs = malloc(size_max(welcome.card_size, 1));
    status = theirs ? read_all(call, theirs, welcome.card_size, NULL, false) : PEAL_ERR_MEMORY;
    if (status == PEAL_OK)
        status = link_connect(link, theirs, welcome.card_size);
    free(theirs);
    return status;
}

static peal_status open_link(peal_connection *connection, const struct call *call)
{
    struct channel *channel = &connection->channel;
    if (!channel_open(channel, SIDE_CLIENT, -1, 0, call->greeting.max_message))
        return PEAL_ERR_MEMORY;
    void *card;
    size_t size;
    peal_status status = link_open(connection->network, channel, call->socket, 0, &card, &size);
    if (status != PEAL_OK) {
        channel_close(channel);
        return status;
    }
    status = exchange_cards(channel->link, call, card, size);
    free(card);
    connection->socket = call->socket;
    if (status == PEAL_OK)
        status = connection_await_link(connection, call->deadline);
    if (status != PEAL_OK)
        link_abandon(channel->link);
    return status;
}

static peal_status join_remotely(peal_connection *connection, const struct call *call)
{
    peal_status status = network_open(call->socket, NULL, 0, &connection->network);
    if (status != PEAL_OK)
        return status;
    status = open_link(connection, call);
    if (status != PEAL_OK)
        network_close(connection->network);
    return status;
}

static peal_status join(peal_connection *connection, const char *address, uint32_t flags,
                        uint64_t deadline)
{
    bool may_share = !(flags & PEAL_MAILBOX_NO_SHARED_MEMORY);
    if (address_is_local(address))
        return may_share ? join_locally(connection, address, flags, deadline) : PEAL_ERR_ARGUMENT;

    struct call call = {.deadline = deadline};
    peal_status status = dial(&call, address, flags);
    if (status == PEAL_OK) {
        const char *twin = call.greeting.twin;
        status = may_share && *twin && address_is_local(twin)
                     ? join_locally(connection, twin, flags, deadline)
                     : PEAL_ERR_GONE;
        if ((status == PEAL_ERR_GONE || status == PEAL_ERR_DENIED) &&
            (status = join_remotely(connection, &call)) == PEAL_OK)
            return PEAL_OK;
    }
    close_quietly(call.socket);
    return status;
}

OPTIONS_END_WITH(peal_connection_options, spin_ns);

peal_status peal_connection_open(const char *address, const peal_connection_options *options,
                                 int64_t timeout_ns, peal_connection **result)
{
    peal_connection_options chosen;
    if (!address || !result || !options_read(&chosen, sizeof chosen, options) ||
        (chosen.flags & ~ALL_FLAGS))
        return PEAL_ERR_ARGUMENT;
    if (!mailbox_load_settings())
        return PEAL_ERR_SETTING;
    peal_connection *connection = aligned_alloc(CACHE_LINE, sizeof *connection);
    if (!connection)
        return PEAL_ERR_MEMORY;
    *connection = (peal_connection){.spin_ns = spin_time(chosen.spin_ns)};
    peal_status status =
        join(connection, address, chosen.flags, deadline_after(clock_now(), timeout_ns));
    if (status == PEAL_OK)
        *result = connection;
    else
        free(connection);
    return status;
}

void peal_connection_close(peal_connection *connection)
{
    if (!connection)
        return;
    if (connection->network) {
        link_close(connection->channel.link);
        network_close(connection->network);
    } else {
        stream_close(connection->socket);
        channel_close(&connection->channel);
        porch_unmap(connection->porch);
    }
    free(connection);
}

peal_connection_route peal_connection_route_of(const peal_connection *connection)
{
    return connection && connection->network ? link_route(connection->channel.link)
                                             : PEAL_CONNECTION_SHARED_MEMORY;
}
