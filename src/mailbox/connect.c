/* A client's handshake, and its leaving. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/options.h"
#include "mailbox/client.h"
#include "mailbox/porch.h"
#include "mailbox/stream.h"
#include "mailbox/system.h"

#define RDMA_TIME (10 * SECOND)

/* A socket on which the server has greeted us. */
struct call {
    int socket;
    uint64_t deadline;
    struct wait_reason reason;
    struct handshake greeting;
};

static struct call begin_call(const peal_connection *connection, uint64_t deadline)
{
    return (struct call){.socket = -1,
                         .deadline = deadline,
                         .reason = {"peal_connection_open", "admission to", connection->address,
                                    clock_now(), owed_if_endless(deadline)}};
}

static peal_status read_all(const struct call *call, void *buffer, size_t size, int *fds,
                            bool is_step)
{
    for (size_t done = 0;;) {
        peal_status status = stream_read(call->socket, buffer, size, &done, fds);
        if (is_step && !handshake_is_ours(buffer, done))
            return PEAL_ERR_PROTOCOL;
        if (status != PEAL_PENDING)
            return status;
        if (!sleep_on(&call->reason, call->socket, -1, POLLIN, call->deadline))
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
    peal_status status = stream_connect(address, &call->reason, call->deadline, &call->socket);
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
    if (fstat(fds[0], &file) != 0 || (size_t)file.st_size != channel_memory_size(max_message))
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
    struct call call = begin_call(connection, deadline);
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

/* The link works on its socket whatever comes of this. */
static void try_rdma(peal_connection *connection, const struct call *call, const void *card,
                     size_t card_size)
{
    struct link *link = connection->channel.link;
    connection->network = network_open(call->socket);
    if (!connection->network)
        return;
    rdma_accept(connection->network, link, card, card_size);
    connection_await_rdma(connection, size_min(call->deadline, clock_now() + RDMA_TIME));
    if (link_uses_rdma(link))
        return;
    if (!connection->broken)
        log_line("a mailbox connection uses TCP, since RDMA did not reach its server");
    rdma_withdraw(link);
    network_close(connection->network);
    connection->network = NULL;
}

static peal_status open_link(peal_connection *connection, const struct call *call)
{
    struct channel *channel = &connection->channel;
    if (!channel_open(channel, SIDE_CLIENT, -1, 0, call->greeting.max_message))
        return PEAL_ERR_MEMORY;
    if (!link_open(channel, call->socket, connection->linger_ns, NULL)) {
        channel_close(channel);
        return PEAL_ERR_MEMORY;
    }
    connection->socket = call->socket;
    return PEAL_OK;
}

static peal_status join_remotely(peal_connection *connection, const struct call *call)
{
    struct handshake welcome;
    stream_send(call->socket, (struct handshake){0}, NULL, NULL); /* the read tells of failure */
    peal_status status = read_step(call, &welcome, NULL);
    if (status != PEAL_OK)
        return status;
    void *card = malloc(size_max(welcome.card_size, 1));
    status = card ? read_all(call, card, welcome.card_size, NULL, false) : PEAL_ERR_MEMORY;
    if (status == PEAL_OK)
        status = open_link(connection, call);
    if (status == PEAL_OK && welcome.card_size > 0)
        try_rdma(connection, call, card, welcome.card_size);
    free(card);
    return status;
}

static peal_status join(peal_connection *connection, const char *address, uint32_t flags,
                        uint64_t deadline)
{
    bool may_share = !(flags & PEAL_MAILBOX_NO_SHARED_MEMORY);
    if (address_is_local(address))
        return may_share ? join_locally(connection, address, flags, deadline) : PEAL_ERR_ARGUMENT;

    struct call call = begin_call(connection, deadline);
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

OPTIONS_END_WITH(peal_connection_options, linger_ns);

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
    *connection = (peal_connection){.spin_ns = spin_time(chosen.spin_ns),
                                    .linger_ns = linger_time(chosen.linger_ns)};
    memccpy(connection->address, address, '\0', sizeof connection->address - 1);
    peal_status status =
        join(connection, address, chosen.flags, deadline_after(clock_now(), timeout_ns));
    if (status == PEAL_OK)
        *result = connection;
    else
        free(connection);
    return status;
}

peal_status peal_connection_close(peal_connection *connection)
{
    if (!connection)
        return PEAL_OK;
    peal_status status = connection_finish(connection);
    if (connection->channel.link) {
        link_close(connection->channel.link);
    } else {
        channel_close(&connection->channel);
        porch_unmap(connection->porch);
    }
    stream_close(connection->socket);
    if (connection->network)
        network_close(connection->network);
    free(connection);
    return status;
}

peal_connection_route peal_connection_route_of(const peal_connection *connection)
{
    if (!connection || !connection->channel.link)
        return PEAL_CONNECTION_SHARED_MEMORY;
    return link_uses_rdma(connection->channel.link) ? PEAL_CONNECTION_RDMA
                                                    : PEAL_CONNECTION_MESSAGES;
}
