/* Carries a channel between hosts. Each side has its own copy of the rings and spill areas, and
 * the link keeps the far copy equal to the near one: over the connection's TCP socket, or over RDMA
 * once network.h has set that up. Nothing that comes over the socket is trusted. */
#ifndef PEAL_MAILBOX_LINK_H
#define PEAL_MAILBOX_LINK_H

#include <peal/mailbox.h>
#include <stdbool.h>

#include "mailbox/protocol.h"

struct channel;
struct link;

/* How a link gets its server's attention. */
struct link_server {
    atomic_uchar *doorbell;
    int epoll;
    uint64_t tag; /* the socket's, in that epoll set */
};

/* Gives the channel a link. `server` is NULL for a client. False if there is no memory. */
bool link_open(struct channel *channel, int socket, uint64_t linger_ns,
               const struct link_server *server);

/* Closes the channel too, at once or when UCX has let go of its memory. The socket stays open. */
void link_close(struct link *link);

/* Reads what the socket has, and writes what it now has room for. True if any bytes moved. */
bool link_poll(struct link *link);

/* The same while the program holds a message in place. A frame that would change it is nonsense. */
void link_poll_holding(struct link *link, const void *data, size_t size);

/* PEAL_OK while more may come. Otherwise PEAL_ERR_GONE, PEAL_ERR_PROTOCOL or PEAL_ERR_MEMORY. */
peal_status link_status(const struct link *link);

/* The events for which poll should watch the socket. */
short link_events(const struct link *link);

/* Fails the link if the other host has stopped acknowledging what we sent. True while something is
 * unacknowledged, and the caller should ask again in a second or so. */
bool link_check_silence(struct link *link);

bool link_uses_rdma(const struct link *link);

/* After committing: sends what is new in the ring. A long message's bytes go first. False if the
 * connection has ended, so that the message cannot arrive. */
bool link_send(struct link *link);
void link_send_large(struct link *link, size_t offset, size_t size);

/* Tells the other side how far we have read and whether we have stalled, if that is news. */
void link_report(struct link *link);

/* For a side that is about to wait: sends the messages that were held back in a burst. */
void link_flush(struct link *link);

/* Whether some of our bytes cannot leave this process without link_poll or UCX's progress. */
bool link_is_sending(const struct link *link);

/* Whether some of them never will, because the connection has ended. */
bool link_is_cut_off(const struct link *link);

/* For a side that is closing: PEAL_OK once the other host has all that was sent, PEAL_PENDING until
 * then, PEAL_ERR_GONE if it never will. Adds to *progress a number that grows meanwhile. */
peal_status link_deliver(struct link *link, uint64_t *progress);

/* After link_deliver gave PEAL_OK: tells the other side that it has had everything. */
void link_send_end(struct link *link);

/* Whether the ring's next message has arrived whole; and the bytes of the next long one. */
bool link_has_message(const struct link *link);
bool link_has_large(const struct link *link, size_t size);

/* After consuming a message, with its size if it was long. */
void link_consumed(struct link *link, size_t large_size);

/* Whether no long message is on its way in either direction. */
bool link_is_idle(const struct link *link);

#endif
