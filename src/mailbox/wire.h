/* The state of networks and links, and what links say to each other. Only for builds with UCX.
 *
 * network.c owns the worker, link.c opens and closes links, link_send.c and link_receive.c keep
 * the far copy of each ring and spill area equal to the near one. */
#ifndef PEAL_MAILBOX_WIRE_H
#define PEAL_MAILBOX_WIRE_H

#include "mailbox/channel.h"
#include "transport/ucx_api.h"

#define WIRE_ID 0

enum wire_kind {
    WIRE_HELLO,
    WIRE_RING,   /* bytes `from` on of the ring; what is being sent ends at `until` */
    WIRE_LONG,   /* bytes `from` on of the spill area; they end at `until` of all long bytes */
    WIRE_WAKE,   /* follows one-sided writes, which raise no event */
    WIRE_CLOSING /* hang up on having the ring to `from`, and the long bytes to `until` */
};

/* The header of every UCX message. */
struct wire_header {
    uint64_t token; /* the receiver's name for the link */
    uint64_t kind, from, until;
    uint64_t consumed; /* how far the sender has emptied its own ring */
};

/* Followed by the worker's address, the key of the rings and the key of the porch. */
struct card {
    uint64_t token;
    uint64_t ring, notice, doorbell; /* where one-sided writes go; a client has no doorbell */
    uint32_t sizes[3], unused;
};

/* Memory that other hosts may write. It has no key if it could not be registered. */
struct exposed {
    ucp_mem_h memory;
    void *key;
    size_t key_size;
};

/* UCX messages may overtake each other. Bytes are whole up to the furthest end yet heard of once
 * as many have come, and flow control sees to it that this happens. */
struct inflow {
    uint64_t count, furthest, whole;
};

struct network {
    ucp_context_h context;
    ucp_worker_h worker;
    int fd;
    struct porch *porch;
    struct exposed exposed_porch;
    struct link **links; /* by the low half of their tokens */
    size_t table_size, n_links, lowest_free;
    uint64_t opened;
    struct link *first_busy;     /* links with work for the next progress */
    struct link *first_watching; /* links that have said they poll */
    uint64_t unsure_until;       /* a write may yet come from one that has not heard otherwise */
    bool completed;
};

enum link_state {
    LINK_OPEN,
    LINK_LINGERING,
    LINK_CLOSING /* waiting for UCX to let go */
};

struct link {
    struct network *network;
    struct channel *channel; /* its owner's, or `remains` */
    ucp_ep_h endpoint;
    atomic_uchar *doorbell;
    uint64_t token;
    struct card far;
    ucp_rkey_h ring_key, porch_key; /* with RDMA only */
    enum link_state state;
    int socket;
    bool greeted, failed, busy, watching, woken, far_is_closing;
    unsigned operations, fetches; /* that UCX has not completed; fetches are among the first */

    uint64_t committed, sent, reported; /* ring positions: two of ours, one of theirs */
    uint64_t long_sent, long_consumed;
    struct inflow ring_in, long_in;
    uint64_t ring_end, long_end; /* from WIRE_CLOSING */

    struct link *next_busy, *next_watching;
    uint64_t deadline;
    struct exposed exposed;
    struct channel remains;
};

void network_expose(struct network *network, void *start, size_t size, struct exposed *exposed);
void network_conceal(struct network *network, struct exposed *exposed);
bool network_add(struct network *network, struct link *link);
void network_remove(struct network *network, struct link *link);
struct link *network_find(const struct network *network, uint64_t token);

/* Has link_attend called by the next progress, since UCX's callbacks may do little. */
void link_make_busy(struct link *link);
void link_attend(struct link *link);
void link_fail(struct link *link);
void link_free(struct link *link);

void link_post(struct link *link, struct wire_header header, const void *data, size_t size);

/* Sends what is new in the ring, if anything, and how we stand. */
void link_update(struct link *link);

ucs_status_t link_on_message(void *network, const void *header, size_t header_size, void *data,
                             size_t size, const ucp_am_recv_param_t *params);

static inline uint64_t notice_word(uint64_t number)
{
    return (uint32_t)number | ~number << 32;
}

/* The number that a word stands for, given an earlier one; that one if the word is not whole. */
static inline uint64_t notice_number(uint64_t word, uint64_t earlier)
{
    uint32_t ahead = (uint32_t)word - (uint32_t)earlier;
    return word == notice_word(word) && ahead <= RING_CAPACITY ? earlier + ahead : earlier;
}

#endif
