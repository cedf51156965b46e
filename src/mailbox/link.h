/* A link carries a channel between hosts. Each side has its own copy of the rings and large-message
 * areas, and sends frames that keep the other side's copy equal. Frames travel on the connection's
 * TCP socket, or over RDMA once rdma.h has set that up. Nothing that comes over the socket is
 * trusted. */
#ifndef PEAL_MAILBOX_LINK_H
#define PEAL_MAILBOX_LINK_H

#include <peal.h>
#include <sys/queue.h>
#include <sys/types.h>

#include "mailbox/channel_memory.h"
#include "mailbox/waiting.h"

/* How a link gets its server's attention. */
struct link_server {
    atomic_uchar *doorbell; /* stores are relaxed: the server's own thread makes them */
    int epoll;
    uint64_t tag; /* the socket's, in that epoll set */
};

/* UCX messages may overtake each other, and frames on the socket. So we count the bytes received,
 * and note the furthest end that any frame has named. When the two are equal, everything up to
 * there is whole. Flow control stops the sender in time for that to happen. */
struct received_bytes {
    uint64_t count, furthest, whole;
};

/* A frame for which the socket had no room. Its bytes are still in the ring or the area. */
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
    bool unacknowledged; /* there was a write since the socket was last seen empty */
    struct inactivity_timer silence;

    struct send_buffer *buffer; /* NULL until the first burst */
    bool buffering;             /* the buffer may hold bytes; if so, no frame is queued */
    unsigned burst;             /* messages since the last wait, up to BURST_MESSAGES */
    uint64_t burst_written_at;

    struct frame incoming;
    size_t incoming_done; /* counting from the start of the frame */
    char *incoming_room;

    uint64_t linger_ns;
    pid_t process; /* that opened it, and so not a forked child */
    LIST_ENTRY(link_tcp) list;
};

struct link {
    struct channel *channel;
    struct link_server server; /* a client's has no doorbell */
    peal_status status;        /* PEAL_OK, or why no more will come: GONE, PROTOCOL or MEMORY */
    bool on_rdma;              /* frames are sent over RDMA, not the socket */
    bool followed_on_socket;   /* see follow_rdma_on_socket */
    struct rdma_endpoint *endpoint; /* NULL without RDMA */

    uint64_t committed, sent; /* positions in the outgoing ring */
    uint64_t reported; /* the position in the incoming ring that the other side was last told */
    uint64_t large_sent, large_consumed;
    uint64_t throttle_reported, reported_at;
    struct channel_message held; /* during link_poll_holding */
    struct received_bytes ring_in, large_in;
    struct link_tcp tcp;
};

/* Opens a channel with a link. `server` is NULL for a client. False if there is no memory. */
bool link_open(struct channel *channel, size_t max_message, int socket, uint64_t linger_ns,
               const struct link_server *server);

/* Also closes the channel, at once or when UCX is done with its memory. The socket stays open. */
void link_close(struct link *link);

/* Reads what the socket has, and writes what it now has room for. True if any bytes moved. */
bool link_poll(struct link *link);

/* The same while the program holds a message in place. A frame that would overwrite that message is
 * a protocol error. */
void link_poll_holding(struct link *link, const void *data, size_t size);

/* The events for which poll should watch the socket. */
short link_events(const struct link *link);

/* Fails the link if the other host has stopped acknowledging what we sent. True while something is
 * unacknowledged, and the caller should ask again in a second or so. */
bool link_check_silence(struct link *link);

/* link_send sends what has been committed to the ring, and returns false if the connection has
 * ended. A large message's bytes must have gone first, with link_send_large. */
bool link_send(struct link *link);
void link_send_large(struct link *link, size_t offset, size_t size);

/* Tells the other side how far we have read and whether it is throttled, if either has changed. */
void link_report(struct link *link);

/* For a side that is about to wait: sends the messages that were held back in a burst. */
void link_flush(struct link *link);

/* Whether some of our bytes cannot leave this process without link_poll or UCX's progress. */
bool link_is_sending(const struct link *link);

/* Whether some of our bytes will never leave, because the connection has ended. */
bool link_is_cut_off(const struct link *link);

/* For a side that is closing: PEAL_OK once the other host has all that was sent, PEAL_PENDING until
 * then, and PEAL_ERR_GONE if it never will. Adds the count of acknowledged bytes to *progress. */
peal_status link_deliver(struct link *link, uint64_t *progress);

/* After link_deliver gave PEAL_OK: tells the other side that it has had everything. */
void link_send_end(struct link *link);

/* Whether the ring's next record has arrived whole. */
static inline bool link_has_message(const struct link *link)
{
    return link->channel->in.position < link->ring_in.whole;
}

/* Call after consuming a message. `large_size` is its size if it was large, and otherwise 0. */
void link_consumed(struct link *link, size_t large_size);

/* Whether the bytes of a large message, or of an incomplete frame, have come and are unconsumed. */
bool link_is_receiving(const struct link *link);

/* Whether no large message is on its way in either direction. */
bool link_is_idle(const struct link *link);

/* ---- Between link.c and the two carriers of frames, tcp.c and rdma.c ---- */

/* Keeps the first reason, and shuts the socket down, so that both sides notice. */
void link_fail(struct link *link, peal_status why);

/* Checks a frame's header, and sets *room to where its bytes go. If it is invalid, fails the link
 * and returns false. */
bool link_begin_frame(struct link *link, const struct frame *frame, char **room);

/* Applies the frame, once its bytes are in place. */
void link_end_frame(struct link *link, const struct frame *frame);

void tcp_open(struct link_tcp *tcp, int socket, uint64_t linger_ns);
void tcp_close(struct link_tcp *tcp);
void tcp_post(struct link *link, struct frame frame, const void *data);

/* Parses these bytes of the stream, and applies the frames that they complete. */
void tcp_take(struct link *link, const char *bytes, size_t size);

/* Bytes that the kernel has taken and the other host has not acknowledged. */
size_t tcp_in_flight(const struct link_tcp *tcp);

void rdma_post(struct rdma_endpoint *endpoint, struct frame frame, const void *data);
bool rdma_is_sending(const struct rdma_endpoint *endpoint);
bool rdma_is_idle(const struct rdma_endpoint *endpoint);

/* Whether the other host has all that was posted. */
bool rdma_has_delivered(struct rdma_endpoint *endpoint);

/* Applies the frames that have reached this host. */
void rdma_drain(struct rdma_endpoint *endpoint);

/* Takes the endpoint from its link. With a channel, also closes that once UCX is done with it. */
void rdma_detach(struct link *link, struct channel *channel);

#endif
