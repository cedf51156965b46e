/* A link's outward half: one-sided writes where there is RDMA, and messages elsewhere. */
#include "mailbox/link.h"

#ifdef PEAL_HAVE_UCX
#include <stdlib.h>

#include "mailbox/wire.h"

/* Without RDMA a long message goes in pieces that each fit one of UCX's TCP segments. */
#define PIECE ((size_t)60 << 10)

/* UCX reads a header or a source until the operation completes. */
struct operation {
    struct link *link;
    union {
        struct wire_header header;
        uint64_t notice[3];
    };
};

static void on_done(void *request, ucs_status_t status, void *argument)
{
    struct operation *operation = argument;
    operation->link->operations--;
    if (status != UCS_OK)
        link_fail(operation->link);
    if (request) {
        operation->link->network->completed = true;
        ucx.ucp_request_free(request);
    }
    free(operation);
}

/* NULL if the link has failed. */
static struct operation *begin(struct link *link, ucp_request_param_t *params)
{
    struct operation *operation = link->failed ? NULL : malloc(sizeof *operation);
    if (!operation) {
        link_fail(link);
        return NULL;
    }
    operation->link = link;
    link->operations++;
    *params = (ucp_request_param_t){
        .op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
        .cb.send = on_done,
        .user_data = operation,
    };
    return operation;
}

static void end(struct operation *operation, ucs_status_ptr_t result)
{
    if (!UCS_PTR_IS_PTR(result))
        on_done(NULL, UCS_PTR_STATUS(result), operation);
}

/* With RDMA, the receiver reads a long message straight from our spill area into its own. */
void link_post(struct link *link, struct wire_header header, const void *data, size_t size)
{
    ucp_request_param_t params;
    struct operation *operation = begin(link, &params);
    if (!operation)
        return;
    params.op_attr_mask |= UCP_OP_ATTR_FIELD_FLAGS;
    params.flags =
        header.kind == WIRE_LONG && link->ring_key ? UCP_AM_SEND_FLAG_RNDV : UCP_AM_SEND_FLAG_EAGER;
    header.token = link->far.token;
    header.consumed = link->channel->in.position;
    operation->header = header;
    end(operation, ucx.ucp_am_send_nbx(link->endpoint, WIRE_ID, &operation->header, sizeof header,
                                       data, size, &params));
}

static void put(struct link *link, const void *data, size_t size, uint64_t target, ucp_rkey_h key)
{
    ucp_request_param_t params;
    struct operation *operation = begin(link, &params);
    if (operation)
        end(operation, ucx.ucp_put_nbx(link->endpoint, data, size, target, key, &params));
}

static void put_notice(struct link *link)
{
    ucp_request_param_t params;
    struct operation *operation = begin(link, &params);
    if (!operation)
        return;
    operation->notice[0] = notice_word(link->sent);
    operation->notice[1] = notice_word(link->channel->in.position);
    operation->notice[2] = notice_word(link->watching);
    end(operation, ucx.ucp_put_nbx(link->endpoint, operation->notice, sizeof(struct notice),
                                   link->far.notice, link->ring_key, &params));
}

/* The bytes of one write land in no promised order, so each step is a write of its own. */
static void announce(struct link *link, bool is_news)
{
    static const unsigned char rung = 1;
    ucx.ucp_worker_fence(link->network->worker);
    put_notice(link);
    ucx.ucp_worker_fence(link->network->worker);
    if (!is_news)
        return;
    if (link->porch_key)
        put(link, &rung, 1, link->far.doorbell, link->porch_key);
    if (link->channel->control->notice.watching != notice_word(true))
        link_post(link, (struct wire_header){.kind = WIRE_WAKE}, NULL, 0);
}

static void update(struct link *link, bool has_room)
{
    bool has_bytes = link->sent != link->committed;
    while (link->sent != link->committed) {
        size_t offset = link->sent % RING_CAPACITY;
        size_t size = size_min(link->committed - link->sent, RING_CAPACITY - offset);
        const void *bytes = link->channel->out.ring->data + offset;
        struct wire_header header = {
            .kind = WIRE_RING, .from = link->sent, .until = link->committed};
        if (link->ring_key)
            put(link, bytes, size, link->far.ring + offset, link->ring_key);
        else
            link_post(link, header, bytes, size);
        link->sent += size;
    }
    if (link->ring_key)
        announce(link, has_bytes || has_room);
    else if (!has_bytes)
        link_post(link, (struct wire_header){.kind = WIRE_RING}, NULL, 0);
    if (has_bytes || has_room)
        link->reported = link->channel->in.position;
}

void link_update(struct link *link)
{
    update(link, false);
}

/* Until the other side has greeted us, UCX may not keep writes in order. */
void link_send(struct link *link)
{
    link->committed = link->channel->out.position;
    if (link->greeted)
        link_update(link);
}

void link_send_long(struct link *link, size_t offset, size_t size)
{
    const char *area = channel_spill(link->channel, link->channel->side);
    for (size_t end = offset + size, piece; offset < end; offset += piece) {
        piece = link->ring_key ? size : size_min(PIECE, end - offset);
        link->long_sent += piece;
        struct wire_header header = {.kind = WIRE_LONG, .from = offset, .until = link->long_sent};
        link_post(link, header, area + offset, piece);
    }
}

bool link_is_sending(const struct link *link)
{
    return link->operations > link->fetches;
}

/* A writer that finds no room has filled more than half the ring, or waits for its spill area to
 * empty. Otherwise the news can wait for a message that goes that way. */
void link_consumed(struct link *link, size_t long_size)
{
    link->long_consumed += long_size;
    if (long_size || link->channel->in.position - link->reported >= RING_CAPACITY / 4)
        update(link, true);
}
#endif
