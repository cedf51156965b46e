/* Carries a channel between hosts. Each side has its own copy of the rings and spill areas, and
 * the link keeps the far copy equal to the near one: over the connection's TCP socket, or over RDMA
 * once network.h has set that up. Nothing that comes over the socket is trusted. */
#ifndef PEAL_MAILBOX_LINK_H
#define PEAL_MAILBOX_LINK_H

#include <peal.h>
#include <sys/queue.h>
#include <sys/types.h>

#include "mailbox/channel_memory.h"
#include "mailbox/waiting.h"

/* How a link gets its server's attention. */
struct link_server {
    atomic_uchar *doorbell;
    int epoll;
    uint64_t tag; /* the socket's, in that epoll set */
};

/* UCX messages may overtake each other, and the socket's frames. Bytes are whole up to the furthest
 * end yet heard of once as many have come, and flow control sees to it that this happens. */
struct received_bytes {
    uint64_t count, furthest, whole;
};

/* A frame for which the socket had no room. Its bytes are still in the ring or the spill area. */
struct unsent_frame {
    struct unsent_frame *next;
    struct frame frame;
    const char *data;
    size_t done; /* counting from the start of the frame */
};

struct link_tcp {
    int socket;
    struct unsent_frame *first_unsent, *last_unsent;
    uint64_t written;    /* bytes that the kernel or the buffer has taken */
    bool reset;          /* the kernel refused some of a message's bytes for good */
    bool unacknowledged; /* perhaps: there was a write since the socket was last seen empty */
    struct inactivity_timer silence;

    struct send_buffer *buffer; /* NULL until the first burst */
    bool buffering;             /* it may hold bytes, in which case nothing is queued */
    unsigned burst;             /* messages since the last wait, up to BURST_MESSAGES */
    uint64_t burst_written_at;

    struct frame incoming;
    size_t incoming_done; /* counting from the start of the frame */
    char *incoming_room;

    uint64_t linger_ns;
    pid_t process;             /* that made it */
    LIST_ENTRY(link_tcp) list; /* in the process's list */
};

struct link {
    struct channel *channel;
    struct link_server server; /* a client's has no doorbell */
    peal_status status;
    bool on_rdma;                   /* our frames go by the endpoint */
    struct rdma_endpoint *endpoint; /* NULL without RDMA */

    uint64_t committed, sent, reported; /* ring positions: two of ours, one of theirs */
    uint64_t large_sent, large_consumed;
    uint64_t throttle_reported, reported_at;
    struct channel_message held; /* during link_poll_holding */
    struct received_bytes ring_in, large_in;
    struct link_tcp tcp;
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

/* The events for which poll should watch the socket. */
short link_events(const struct link *link);

/* Fails the link if the other host has stopped acknowledging what we sent. True while something is
 * unacknowledged, and the caller should ask again in a second or so. */
bool link_check_silence(struct link *link);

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

/* ---- Between link.c and the two carriers of frames, tcp.c and rdma.c ---- */

/* The first failure counts. The socket is shut down, which both owners notice. */
void link_fail(struct link *link, peal_status why);

/* Checks a frame that has come, and says where its bytes go. On nonsense it fails the link. */
bool link_begin_frame(struct link *link, const struct frame *frame, char **room);

/* Once its bytes are there. */
void link_end_frame(struct link *link, const struct frame *frame);

void tcp_open(struct link_tcp *tcp, int socket, uint64_t linger_ns);
void tcp_close(struct link_tcp *tcp);
void tcp_post(struct link *link, struct frame frame, const void *data);

/* Applies these bytes of the stream. */
void tcp_take(struct link *link, const char *bytes, size_t size);

/* Bytes that the kernel has taken and the other host has not acknowledged. */
size_t tcp_in_flight(const struct link_tcp *tcp);

void rdma_post(struct link *link, struct frame frame, const void *data);
bool rdma_is_sending(const struct rdma_endpoint *endpoint);
bool rdma_is_idle(const struct rdma_endpoint *endpoint);

/* Whether the other host has all that was posted. */
bool rdma_has_delivered(struct rdma_endpoint *endpoint);

/* Applies the frames that have reached this host. */
void rdma_drain(struct rdma_endpoint *endpoint);

/* Takes the endpoint from its link. With a channel, closes that too once UCX has let go of it. */
void rdma_detach(struct link *link, struct channel *channel);

#endif
