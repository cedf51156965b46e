/* A link's inward half: what UCX messages and one-sided writes have brought. */
#include "mailbox/link.h"

#ifdef PEAL_HAVE_UCX
#include <stdlib.h>
#include <string.h>

#include "mailbox/wire.h"

struct fetch {
    struct link *link;
    uint64_t size, until;
};

static void flow_in(struct inflow *inflow, size_t size, uint64_t until)
{
    inflow->count += size;
    inflow->furthest = size_max(inflow->furthest, until);
    if (inflow->count == inflow->furthest)
        inflow->whole = size_max(inflow->whole, inflow->count);
}

static void ring_doorbell(struct link *link)
{
    if (link->doorbell)
        atomic_store_explicit(link->doorbell, 1, memory_order_relaxed);
    link->network->completed = true;
}

static bool take_ring(struct link *link, const struct wire_header *header, const void *data,
                      size_t size)
{
    struct ring_end *in = &link->channel->in;
    size_t offset = header->from % RING_CAPACITY;
    if (size == 0)
        return true;
    if (size > RING_CAPACITY - offset || header->from - in->position > RING_CAPACITY - size)
        return false;
    memcpy(in->ring->data + offset, data, size);
    flow_in(&link->ring_in, size, header->until);
    return true;
}

static void on_fetched(void *request, ucs_status_t status, size_t size, void *argument)
{
    (void)size;
    struct fetch *fetch = argument;
    struct link *link = fetch->link;
    link->operations--;
    link->fetches--;
    if (status == UCS_OK)
        flow_in(&link->long_in, fetch->size, fetch->until);
    else
        link_fail(link);
    ring_doorbell(link);
    free(fetch);
    if (request)
        ucx.ucp_request_free(request);
}

static bool start_fetch(struct link *link, void *description, void *target, struct fetch what)
{
    struct fetch *fetch = malloc(sizeof *fetch);
    if (!fetch)
        return false;
    *fetch = what;
    link->operations++;
    link->fetches++;
    ucp_request_param_t params = {
        .op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
        .cb.recv_am = on_fetched,
        .user_data = fetch,
    };
    ucs_status_ptr_t result =
        ucx.ucp_am_recv_data_nbx(link->network->worker, description, target, what.size, &params);
    if (!UCS_PTR_IS_PTR(result))
        on_fetched(NULL, UCS_PTR_STATUS(result), what.size, fetch);
    return true;
}

static bool take_long(struct link *link, const struct wire_header *header, void *data, size_t size,
                      bool is_remote)
{
    size_t area_size = spill_area_size(link->channel->max_message);
    char *area = channel_spill(link->channel, !link->channel->side);
    if (!area || size == 0 || size > area_size || header->from > area_size - size)
        return false;
    if (is_remote)
        return start_fetch(link, data, area + header->from,
                           (struct fetch){link, size, header->until});
    memcpy(area + header->from, data, size);
    flow_in(&link->long_in, size, header->until);
    return true;
}

/* From now until we sleep, the other side's writes need no message behind them. */
static void start_watching(struct link *link)
{
    if (link->watching || !link->ring_key || link->state != LINK_OPEN)
        return;
    link->watching = link->woken = true;
    link->next_watching = link->network->first_watching;
    link->network->first_watching = link;
    link_make_busy(link);
}

static bool take(struct link *link, const struct wire_header *header, void *data, size_t size,
                 bool is_remote)
{
    switch (header->kind) {
    case WIRE_HELLO:
        link->greeted = true;
        link_make_busy(link);
        return true;
    case WIRE_RING:
        return !is_remote && take_ring(link, header, data, size);
    case WIRE_LONG:
        return take_long(link, header, data, size, is_remote);
    case WIRE_WAKE:
        start_watching(link);
        return true;
    case WIRE_CLOSING:
        link->far_is_closing = true;
        link->ring_end = header->from;
        link->long_end = header->until;
        link_make_busy(link);
        return true;
    default:
        return false;
    }
}

static void note_consumed(struct link *link, uint64_t consumed)
{
    struct ring *out = link->channel->out.ring;
    if (consumed > atomic_load_explicit(&out->consumed, memory_order_relaxed) &&
        consumed <= link->sent)
        atomic_store_explicit(&out->consumed, consumed, memory_order_relaxed);
}

ucs_status_t link_on_message(void *network, const void *header_bytes, size_t header_size,
                             void *data, size_t size, const ucp_am_recv_param_t *params)
{
    struct wire_header header;
    if (header_size != sizeof header)
        return UCS_OK;
    memcpy(&header, header_bytes, sizeof header);
    struct link *link = network_find(network, header.token);
    if (!link || link->state == LINK_CLOSING)
        return UCS_OK;
    note_consumed(link, header.consumed);
    if (!take(link, &header, data, size, params->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV))
        link_fail(link);
    ring_doorbell(link);
    return UCS_OK;
}

/* Acquire: what the other host wrote before the word is then visible too. */
static uint64_t read_notice(_Atomic uint64_t *word, uint64_t earlier)
{
    return notice_number(atomic_load_explicit(word, memory_order_acquire), earlier);
}

void link_refresh(struct link *link)
{
    struct channel *channel = link->channel;
    uint64_t known = atomic_load_explicit(&channel->out.ring->consumed, memory_order_relaxed);
    note_consumed(link, read_notice(&channel->control->notice.consumed, known));
}

bool link_has_message(struct link *link)
{
    struct channel *channel = link->channel;
    link_refresh(link);
    link->ring_in.whole = read_notice(&channel->control->notice.delivered, link->ring_in.whole);
    return channel->in.position < link->ring_in.whole;
}

bool link_has_long(const struct link *link, size_t size)
{
    return link->long_consumed + size <= link->long_in.whole;
}

bool link_is_quiet(const struct link *link)
{
    return link->operations == 0 && link->long_in.count == link->long_consumed;
}
#endif
