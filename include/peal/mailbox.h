/* Peal's mailbox: one server thread and thousands of clients, with no job and no launcher.
 *
 * An address is a local name, such as "cache", or a host and port: "node7:7000", "[::1]:7000", or
 * ":7000" for loopback. Each side's messages arrive whole and in order.
 *
 * A mailbox or a connection belongs to the process that made it, and is used by one thread at a
 * time. A time-out of 0 does not wait, a negative one never ends, and a signal does not end a
 * wait. Besides the errors named, a call that returns a status fails with PEAL_ERR_ARGUMENT or
 * PEAL_ERR_MEMORY.
 *
 * A server or a client that runs short of descriptors raises the process's soft open-file limit
 * (RLIMIT_NOFILE), as far as the hard one. It never lowers it again, even after a close, and child
 * processes inherit it. Descriptors may then be too large for select. */
#ifndef PEAL_MAILBOX_H
#define PEAL_MAILBOX_H

#include <peal.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The largest message, in bytes. */
#define PEAL_MAILBOX_MAX_MESSAGE ((size_t)256 << 20)

/* A time-out, spin time or linger time that never ends. */
#define PEAL_MAILBOX_FOREVER ((int64_t)-1)

/* Flags for either side's options. */
enum {
    /* A server admits local clients of any user, not only its own. A client accepts a local server
     * of any user, not only its own or root's. */
    PEAL_MAILBOX_ANY_USER = 1,
    /* Use the network even from the same host. It is an error with a local name. */
    PEAL_MAILBOX_NO_SHARED_MEMORY = 2
};

/* ---- The server ---- */

/* A server: its address, its clients and their messages. */
typedef struct peal_mailbox peal_mailbox;

/* Identifies a client. It is never 0, and a mailbox never gives it to a second client. */
typedef uint64_t peal_mailbox_client;

/* Set `size` to sizeof(peal_mailbox_options), so that the struct can grow. 0 gives a default, as
 * does a field that `size` leaves out. A library older than the program fails with
 * PEAL_ERR_ARGUMENT only if a field that it lacks is not 0. */
typedef struct peal_mailbox_options {
    size_t size;
    uint32_t flags;
    uint32_t max_clients; /* up to 65,536; by default 8,192 */
    size_t max_message;   /* bytes, in either direction; by default PEAL_MAILBOX_MAX_MESSAGE */
    int64_t spin_ns; /* idle time before sleeping, or PEAL_MAILBOX_FOREVER; by default 200 us */
    /* How long a drop or a close waits for a client that reads nothing; by default 20 s. */
    int64_t linger_ns;
} peal_mailbox_options;

/* What a receive has found. */
typedef enum peal_mailbox_event_kind {
    PEAL_MAILBOX_MESSAGE = 0,
    PEAL_MAILBOX_JOINED = 1, /* a client's first event */
    PEAL_MAILBOX_LEFT = 2    /* its last, after every message that it sent whole */
} peal_mailbox_event_kind;

/* A message, or news of a client. The event and its data are valid until the next receive. Later
 * versions may add fields at the end. */
typedef struct peal_mailbox_event {
    peal_mailbox_event_kind kind;
    /* For LEFT: PEAL_ERR_GONE if the client closed or died, PEAL_ERR_PROTOCOL if it broke the
     * protocol, PEAL_ERR_MEMORY if its message was too large for the memory left, or the result of
     * peal_mailbox_drop. */
    peal_status reason;
    peal_mailbox_client client;
    uint32_t slot;    /* below max_clients, and this client's alone from JOINED to LEFT */
    uint32_t user;    /* the client's user id; UINT32_MAX over the network */
    const void *data; /* aligned to 8 bytes */
    size_t size;
    /* For LEFT: 1 if the client closed, and every message that it sent has been received. 0 if it
     * died, gave up, was cut off or was dropped, so that its last messages may be missing. */
    int orderly;
} peal_mailbox_event;

/* Starts a server. `options` may be NULL, and port 0 takes any free one. Fails with
 * PEAL_ERR_IN_USE, PEAL_ERR_LIMIT (the hard open-file limit is too low for max_clients, or the
 * file-size limit for a local name's max_message), PEAL_ERR_SETTING or PEAL_ERR_SYSTEM. */
peal_status peal_mailbox_listen(const char *address, const peal_mailbox_options *options,
                                peal_mailbox **mailbox);

/* Stops listening, drops every client, waits for the drops to finish, and frees the mailbox
 * whatever the result. Returns PEAL_OK, or the first other reason that a drop gave. NULL is
 * allowed.
 *
 * Requests that have arrived and have not been received are discarded. The close then fails, with
 * PEAL_ERR_GONE unless another failure came first, and one line on standard error counts them. To
 * lose none, have the clients stop sending, and receive until PEAL_ERR_TIMEOUT. */
peal_status peal_mailbox_close(peal_mailbox *mailbox);

/* The address with its real port, valid until the mailbox is closed. */
const char *peal_mailbox_address(const peal_mailbox *mailbox);

/* A descriptor for poll or a level-triggered epoll. Before each wait on it, call a receive until it
 * fails with PEAL_ERR_TIMEOUT. It is the mailbox's: do not read it or close it. */
int peal_mailbox_fd(peal_mailbox *mailbox);

/* Waits for the next event, taking the clients in turn. A message is copied to memory that no
 * client can reach. New clients are admitted only inside a receive. Fails with PEAL_ERR_TIMEOUT. */
peal_status peal_mailbox_receive(peal_mailbox *mailbox, int64_t timeout_ns,
                                 const peal_mailbox_event **event);

/* Like peal_mailbox_receive, with no copy. The event points into the memory that the client wrote,
 * so a hostile local client can change the bytes while they are read. */
peal_status peal_mailbox_receive_in_place(peal_mailbox *mailbox, int64_t timeout_ns,
                                          const peal_mailbox_event **event);

/* Sends a message to a client, whether or not it asked for one. It never waits: what the client has
 * no room for joins its backlog, and is sent during later calls.
 *
 * While a backlog is over 16 MiB (or over max_message, if that is less, but at least 1 MiB), that
 * client's requests are not received. Fails with PEAL_ERR_GONE, PEAL_ERR_LIMIT (over max_message),
 * PEAL_ERR_FULL (the backlog is past that bound by the larger of max_message and 1 MiB) or
 * PEAL_ERR_STATE (room is reserved). */
peal_status peal_mailbox_reply(peal_mailbox *mailbox, peal_mailbox_client client, const void *data,
                               size_t size);

/* Reserves room for a reply, to be written in place and sent with peal_mailbox_commit. Nothing is
 * copied while the client keeps up. The room is aligned to 8 bytes, lasts until the commit or the
 * client's LEFT event, and can be read and written by a local client. Each client can have one
 * reservation at a time. Fails as peal_mailbox_reply does. */
peal_status peal_mailbox_reserve(peal_mailbox *mailbox, peal_mailbox_client client, size_t size,
                                 void **room);

/* Sends the first `size` bytes of the reserved room. Fails with PEAL_ERR_GONE, PEAL_ERR_STATE (no
 * room is reserved) or PEAL_ERR_ARGUMENT (fewer bytes are). */
peal_status peal_mailbox_commit(peal_mailbox *mailbox, peal_mailbox_client client, size_t size);

/* Ends a client's connection, without waiting, and discards its requests that have not been
 * received. Its next event is LEFT. The reason is PEAL_OK once every reply is where the client can
 * read it, PEAL_ERR_GONE if it went before that or if a request was discarded, or PEAL_ERR_TIMEOUT
 * if it read nothing for linger_ns. Fails with PEAL_ERR_GONE after that event. */
peal_status peal_mailbox_drop(peal_mailbox *mailbox, peal_mailbox_client client);

/* ---- A client ----
 *
 * Once the server has gone, sends fail with PEAL_ERR_GONE as soon as that is noticed, and so do
 * receives, after the messages that it left. If the server breaks the protocol, both fail with
 * PEAL_ERR_PROTOCOL. */

/* A client's connection to one server. */
typedef struct peal_connection peal_connection;

/* Set `size` to sizeof(peal_connection_options). All its fields are as for the server. */
typedef struct peal_connection_options {
    size_t size;
    uint32_t flags;
    int64_t spin_ns;
    int64_t linger_ns;
} peal_connection_options;

/* What carries a connection's messages. */
typedef enum peal_connection_route {
    PEAL_CONNECTION_SHARED_MEMORY = 0,
    PEAL_CONNECTION_RDMA = 1,    /* InfiniBand or RoCE, through UCX */
    PEAL_CONNECTION_MESSAGES = 2 /* TCP */
} peal_connection_route;

/* Connects to a server, which must call a receive meanwhile. `options` may be NULL. Fails with
 * PEAL_ERR_GONE (nobody listens), PEAL_ERR_FULL (no free slot), PEAL_ERR_DENIED (another user),
 * PEAL_ERR_PROTOCOL (another version), PEAL_ERR_TIMEOUT, PEAL_ERR_SETTING or PEAL_ERR_SYSTEM. */
peal_status peal_connection_open(const char *address, const peal_connection_options *options,
                                 int64_t timeout_ns, peal_connection **connection);

/* Waits until every message is where the server can receive it, and frees the connection whatever
 * the result. Fails with PEAL_ERR_TIMEOUT if the server read nothing for linger_ns, or with
 * PEAL_ERR_GONE if it has gone and is not known to have received them all, as when its close or
 * drop has discarded some. NULL is allowed.
 *
 * PEAL_OK does not say that a running server has received them; only a reply does. */
peal_status peal_connection_close(peal_connection *connection);

/* After a receive has failed with PEAL_ERR_GONE: 1 if the server closed or dropped us, and every
 * message that it sent has been received. 0 if it died, gave up or was cut off. Whether it received
 * our own messages is the result of peal_connection_close. */
int peal_connection_ended_orderly(peal_connection *connection);

/* The connection's route, which does not change once it is open. */
peal_connection_route peal_connection_route_of(const peal_connection *connection);

/* Sends a message. It waits for room and not for a reply, so many requests can be in flight. Fails,
 * having sent nothing, with PEAL_ERR_TIMEOUT, PEAL_ERR_LIMIT (over the server's max_message),
 * PEAL_ERR_STATE (room is reserved) or PEAL_ERR_FULL.
 *
 * PEAL_ERR_FULL replaces a wait that would never end: the server has too long a backlog of replies
 * to take another request (see peal_mailbox_reply). Receive some, and send again. */
peal_status peal_connection_send(peal_connection *connection, const void *data, size_t size,
                                 int64_t timeout_ns);

/* Reserves room for a message, to be written in place and sent with peal_connection_commit. The
 * room is aligned to 8 bytes. Waits and fails as peal_connection_send does. */
peal_status peal_connection_reserve(peal_connection *connection, size_t size, int64_t timeout_ns,
                                    void **room);

/* Sends the first `size` bytes of the reserved room. Fails with PEAL_ERR_STATE (no room is
 * reserved) or PEAL_ERR_ARGUMENT (fewer bytes are). */
peal_status peal_connection_commit(peal_connection *connection, size_t size);

/* Waits for the next message, copies it, and sets *size. Fails with PEAL_ERR_TIMEOUT, or with
 * PEAL_ERR_LIMIT if *size is over `capacity`; the message can then be received again. */
peal_status peal_connection_receive(peal_connection *connection, void *buffer, size_t capacity,
                                    int64_t timeout_ns, size_t *size);

/* Like peal_connection_receive, with no copy. *data is aligned to 8 bytes, and valid until the next
 * receive or peal_connection_release. */
peal_status peal_connection_receive_in_place(peal_connection *connection, int64_t timeout_ns,
                                             const void **data, size_t *size);

/* Frees the room of the message that was received in place, if there is one, for the server. */
void peal_connection_release(peal_connection *connection);

#ifdef __cplusplus
}
#endif

#endif
