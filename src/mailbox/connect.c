/* The client's half of the handshake, and closing a connection. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/options.h"
#include "mailbox/client.h"
#include "mailbox/process.h"
#include "mailbox/stream.h"

#define RDMA_TIMEOUT (10 * SECOND)

/* A process maps a server's doorbell page once, however many connections it has to that server, so
 * that their doorbells cost one TLB entry. */
struct doorbell_mapping {
    LIST_ENTRY(doorbell_mapping) list;
    struct doorbell_page *page;
    size_t size, users;
    dev_t device;
    ino_t inode;
};

static LIST_HEAD(, doorbell_mapping) doorbell_mappings; /* guarded by mailbox_lock */

static struct doorbell_mapping *find_or_map(int fd, const struct stat *file)
{
    size_t size = (size_t)file->st_size;
    struct doorbell_mapping *mapping = LIST_FIRST(&doorbell_mappings);
    for (; mapping; mapping = LIST_NEXT(mapping, list))
        if (mapping->device == file->st_dev && mapping->inode == file->st_ino &&
            mapping->size == size)
            return mapping;
    mapping = malloc(sizeof *mapping);
    void *page = mapping ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : MAP_FAILED;
    if (page == MAP_FAILED) {
        free(mapping);
        return NULL;
    }
    *mapping = (struct doorbell_mapping){
        .page = page, .size = size, .device = file->st_dev, .inode = file->st_ino};
    LIST_INSERT_HEAD(&doorbell_mappings, mapping, list);
    return mapping;
}

static struct doorbell_mapping *map_doorbells(int fd, const struct stat *file)
{
    mailbox_lock();
    struct doorbell_mapping *mapping = find_or_map(fd, file);
    if (mapping)
        mapping->users++;
    mailbox_unlock();
    return mapping;
}

static void unmap_doorbells(struct doorbell_mapping *mapping)
{
    mailbox_lock();
    if (--mapping->users == 0) {
        LIST_REMOVE(mapping, list);
        munmap(mapping->page, mapping->size);
        free(mapping);
    }
    mailbox_unlock();
}

/* A handshake in progress. */
struct attempt {
    int socket;
    uint64_t deadline;
    struct wait_reason reason;
    struct handshake greeting;
};

static struct attempt begin_attempt(const peal_connection *connection, uint64_t deadline)
{
    return (struct attempt){.socket = -1,
                            .deadline = deadline,
                            .reason = {"peal_connection_open", "admission to", connection->address,
                                       clock_now(), owed_if_endless(deadline)}};
}

static peal_status read_all(const struct attempt *attempt, void *buffer, size_t size, int *fds,
                            bool is_step)
{
    for (size_t done = 0;;) {
        peal_status status = stream_read(attempt->socket, buffer, size, &done, fds);
        if (is_step && !handshake_is_ours(buffer, done))
            return PEAL_ERR_PROTOCOL;
        if (status != PEAL_PENDING)
            return status;
        if (!sleep_on(&attempt->reason, attempt->socket, -1, POLLIN, attempt->deadline))
            return PEAL_ERR_TIMEOUT;
    }
}

static peal_status read_step(const struct attempt *attempt, struct handshake *step, int *fds)
{
    peal_status status = read_all(attempt, step, sizeof *step, fds, true);
    if (status != PEAL_OK)
        return status;
    bool known = step->status <= PEAL_OK && step->status >= PEAL_ERR_UNSUPPORTED;
    return known ? (peal_status)step->status : PEAL_ERR_PROTOCOL;
}

static peal_status await_greeting(struct attempt *attempt, const char *address, uint32_t flags)
{
    peal_status status =
        stream_connect(address, &attempt->reason, attempt->deadline, &attempt->socket);
    if (status != PEAL_OK)
        return status;
    /* Anyone can take a local name, so another user's server gets our requests only if allowed. */
    uint32_t user = stream_user(attempt->socket);
    if (address_is_local(address) && !(flags & PEAL_MAILBOX_ANY_USER) && user != geteuid() && user)
        return PEAL_ERR_DENIED;
    status = read_step(attempt, &attempt->greeting, NULL);
    attempt->greeting.local_alias[LOCAL_ALIAS_SIZE - 1] = '\0';
    return status == PEAL_OK && attempt->greeting.max_message > PEAL_MAILBOX_MAX_MESSAGE
               ? PEAL_ERR_PROTOCOL
               : status;
}

/* If the hello cannot be sent, the read fails too. */
static peal_status await_welcome(const struct attempt *attempt, struct handshake *welcome, int *fds)
{
    stream_send(attempt->socket, (struct handshake){0}, NULL, NULL);
    return read_step(attempt, welcome, fds);
}

static peal_status map_shared(peal_connection *connection, const int fds[HANDSHAKE_FDS],
                              size_t slot, size_t max_message)
{
    if (fds[0] < 0 || fds[1] < 0) { /* the kernel drops those that we have no room for */
        errno = EMFILE;
        return PEAL_ERR_SYSTEM;
    }
    struct stat memory, doorbells;
    if (fstat(fds[0], &memory) != 0 || (size_t)memory.st_size != channel_memory_size(max_message) ||
        fstat(fds[1], &doorbells) != 0 ||
        (size_t)doorbells.st_size <= sizeof(struct doorbell_page) + slot)
        return PEAL_ERR_PROTOCOL;
    if (!channel_open(&connection->channel, SIDE_CLIENT, fds[0], slot, max_message))
        return PEAL_ERR_MEMORY;
    connection->doorbell_mapping = map_doorbells(fds[1], &doorbells);
    if (!connection->doorbell_mapping) {
        channel_close(&connection->channel);
        return PEAL_ERR_MEMORY;
    }
    connection->doorbell_page = connection->doorbell_mapping->page;
    connection->doorbell = &connection->doorbell_page->doorbells[slot];
    return PEAL_OK;
}

static peal_status join_locally(peal_connection *connection, const char *name, uint32_t flags,
                                uint64_t deadline)
{
    struct attempt attempt = begin_attempt(connection, deadline);
    struct handshake welcome;
    int fds[HANDSHAKE_FDS] = {-1, -1};
    peal_status status = await_greeting(&attempt, name, flags);
    if (status == PEAL_OK)
        status = await_welcome(&attempt, &welcome, fds);
    if (status == PEAL_OK)
        status = map_shared(connection, fds, welcome.slot, attempt.greeting.max_message);
    descriptor_close(fds[0]);
    descriptor_close(fds[1]);
    if (status == PEAL_OK)
        connection->socket = attempt.socket;
    else
        descriptor_close(attempt.socket);
    return status;
}

/* If this fails, the link carries on over its socket. */
static void try_rdma(peal_connection *connection, const struct attempt *attempt,
                     const void *rdma_address, size_t rdma_address_size)
{
    struct link *link = connection->channel.link;
    connection->rdma = rdma_open(attempt->socket);
    if (!connection->rdma)
        return;
    rdma_accept(connection->rdma, link, rdma_address, rdma_address_size);
    connection_await_rdma(connection, size_min(attempt->deadline, clock_now() + RDMA_TIMEOUT));
    if (link->on_rdma)
        return;
    if (!connection->broken)
        log_line("a mailbox connection uses TCP, since RDMA did not reach its server");
    if (link->endpoint) /* the link stays on its socket */
        rdma_detach(link, NULL);
    rdma_close(connection->rdma);
    connection->rdma = NULL;
}

static peal_status join_remotely(peal_connection *connection, const struct attempt *attempt)
{
    struct handshake welcome;
    peal_status status = await_welcome(attempt, &welcome, NULL);
    if (status != PEAL_OK)
        return status;
    void *rdma_address = malloc(size_max(welcome.rdma_address_size, 1));
    status = rdma_address ? read_all(attempt, rdma_address, welcome.rdma_address_size, NULL, false)
                          : PEAL_ERR_MEMORY;
    connection->socket = attempt->socket;
    if (status == PEAL_OK && !link_open(&connection->channel, attempt->greeting.max_message,
                                        attempt->socket, connection->linger_ns, NULL))
        status = PEAL_ERR_MEMORY;
    if (status == PEAL_OK && welcome.rdma_address_size > 0)
        try_rdma(connection, attempt, rdma_address, welcome.rdma_address_size);
    free(rdma_address);
    return status;
}

static peal_status join(peal_connection *connection, const char *address, uint32_t flags,
                        uint64_t deadline)
{
    bool may_share = !(flags & PEAL_MAILBOX_NO_SHARED_MEMORY);
    if (address_is_local(address))
        return may_share ? join_locally(connection, address, flags, deadline) : PEAL_ERR_ARGUMENT;

    struct attempt attempt = begin_attempt(connection, deadline);
    peal_status status = await_greeting(&attempt, address, flags);
    if (status == PEAL_OK) {
        const char *local_alias = attempt.greeting.local_alias;
        status = may_share && *local_alias && address_is_local(local_alias)
                     ? join_locally(connection, local_alias, flags, deadline)
                     : PEAL_ERR_GONE;
        if ((status == PEAL_ERR_GONE || status == PEAL_ERR_DENIED) &&
            (status = join_remotely(connection, &attempt)) == PEAL_OK)
            return PEAL_OK;
    }
    descriptor_close(attempt.socket);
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
        unmap_doorbells(connection->doorbell_mapping);
    }
    stream_close(connection->socket);
    if (connection->rdma)
        rdma_close(connection->rdma);
    free(connection);
    return status;
}

peal_connection_route peal_connection_route_of(const peal_connection *connection)
{
    if (!connection || !connection->channel.link)
        return PEAL_CONNECTION_SHARED_MEMORY;
    return connection->channel.link->on_rdma ? PEAL_CONNECTION_RDMA : PEAL_CONNECTION_MESSAGES;
}
