/* The state of a link, and the frames that links send each other.
 *
 * link_send.c makes frames and link_receive.c checks and applies them. tcp.c carries them on the
 * socket, and rdma.c as UCX messages. */
#ifndef PEAL_MAILBOX_LINK_STATE_H
#define PEAL_MAILBOX_LINK_STATE_H

#include <sys/types.h>

#include "mailbox/channel.h"
#include "mailbox/system.h"

enum frame_kind {
    FRAME_RING,      /* bytes `from` on of the ring; with the frames sent with it, up to `until` */
    FRAME_LARGE,     /* bytes `from` on of the spill area; all long bytes so far come to `until` */
    FRAME_THROTTLED, /* `from` is the server's control->throttled_at */
    FRAME_END,       /* the last frame: the ring ends at `from`, and the long bytes at `until` */
    FRAME_HELLO      /* only over RDMA, to set that up */
};

/* Followed by `size` bytes. */
struct frame {
    uint32_t kind, size;
    uint64_t from, until;
    uint64_t consumed; /* how far the sender has emptied its own ring */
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
    pid_t process;                /* that made it */
    struct link_tcp *next, **own; /* in the process's list */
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
