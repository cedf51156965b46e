/* Opening and closing links. */
#include "mailbox/link.h"

#ifdef PEAL_HAVE_UCX
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/log.h"
#include "mailbox/stream.h"
#include "mailbox/system.h"
#include "mailbox/wire.h"

#define LINGER_TIME SECOND

enum {
    ADDRESS,
    RING_KEY,
    PORCH_KEY,
    PARTS
};

static void *make_card(const struct link *link, size_t *size)
{
    struct network *network = link->network;
    ucp_address_t *address;
    size_t address_size;
    if (ucx.ucp_worker_get_address(network->worker, &address, &address_size) != UCS_OK)
        return NULL;
    const void *parts[PARTS] = {address, link->exposed.key, network->exposed_porch.key};
    struct card card = {
        .token = link->token,
        .ring = (uintptr_t)link->channel->in.ring->data,
        .notice = (uintptr_t)&link->channel->control->notice,
        .doorbell = (uintptr_t)link->doorbell,
        .sizes = {(uint32_t)address_size, (uint32_t)link->exposed.key_size,
                  (uint32_t)network->exposed_porch.key_size},
    };
    *size = sizeof card + card.sizes[ADDRESS] + card.sizes[RING_KEY] + card.sizes[PORCH_KEY];
    char *bytes = malloc(*size);
    if (bytes) {
        char *next = mempcpy(bytes, &card, sizeof card);
        for (int part = 0; part < PARTS; part++)
            if (card.sizes[part])
                next = mempcpy(next, parts[part], card.sizes[part]);
    }
    ucx.ucp_worker_release_address(network->worker, address);
    return bytes;
}

peal_status link_open(struct network *network, struct channel *channel, int socket, uint32_t slot,
                      void **card, size_t *card_size)
{
    struct link *link = calloc(1, sizeof *link);
    if (!link || !network_add(network, link)) {
        free(link);
        return PEAL_ERR_MEMORY;
    }
    link->network = network;
    link->channel = channel;
    link->socket = socket;
    link->doorbell = network->porch ? &network->porch->doorbells[slot] : NULL;
    network_expose(network, channel->mapping, RINGS_BYTES, &link->exposed);
    *card = make_card(link, card_size);
    if (!*card) {
        network_conceal(network, &link->exposed);
        network_remove(network, link);
        free(link);
        return PEAL_ERR_MEMORY;
    }
    channel->link = link;
    return PEAL_OK;
}

/* Elsewhere UCX imitates a write with messages, and would apply it to memory that has gone. No
 * call that UCX 1.13 has names an endpoint's transports, so they are read from its description. */
static bool has_rdma(ucp_ep_h endpoint)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return false;
    ucx.ucp_ep_print_info(endpoint, stream);
    bool found = false, valid = fclose(stream) == 0;
    for (char *rest = text, *line; valid && (line = strsep(&rest, "\n"));) {
        if (!strstr(line, "lane[") || !strstr(line, " rma"))
            continue;
        found = strstr(line, ":rc_") || strstr(line, ":dc_");
        valid = found;
    }
    free(text);
    return found;
}

static void forget_keys(struct link *link)
{
    if (link->ring_key)
        ucx.ucp_rkey_destroy(link->ring_key);
    if (link->porch_key)
        ucx.ucp_rkey_destroy(link->porch_key);
    link->ring_key = link->porch_key = NULL;
}

static bool take_key(struct link *link, const char *packed, size_t size, ucp_rkey_h *key)
{
    ucp_rkey_h unpacked;
    if (!size || ucx.ucp_ep_rkey_unpack(link->endpoint, packed, &unpacked) != UCS_OK)
        return false;
    *key = unpacked;
    return true;
}

static void on_error(void *link, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint, (void)status;
    link_fail(link);
}

peal_status link_connect(struct link *link, const void *card, size_t card_size)
{
    if (card_size < sizeof link->far)
        return PEAL_ERR_PROTOCOL;
    memcpy(&link->far, card, sizeof link->far);
    const uint32_t *sizes = link->far.sizes;
    if (!sizes[ADDRESS] ||
        card_size != sizeof link->far + sizes[ADDRESS] + sizes[RING_KEY] + sizes[PORCH_KEY])
        return PEAL_ERR_PROTOCOL;
    const char *address = (const char *)card + sizeof link->far, *keys = address + sizes[ADDRESS];
    ucp_ep_params_t params = {
        .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER,
        .address = (const ucp_address_t *)address,
        .err_mode = UCP_ERR_HANDLING_MODE_PEER,
        .err_handler = {on_error, link},
    };
    ucp_ep_h endpoint;
    ucs_status_t status = ucx.ucp_ep_create(link->network->worker, &params, &endpoint);
    if (status != UCS_OK) {
        log_line("UCX cannot reach the other side of a mailbox: %s", ucx.ucs_status_string(status));
        return PEAL_ERR_UNSUPPORTED;
    }
    link->endpoint = endpoint;
    if (!has_rdma(endpoint) || !take_key(link, keys, sizes[RING_KEY], &link->ring_key) ||
        (link->far.doorbell &&
         !take_key(link, keys + sizes[RING_KEY], sizes[PORCH_KEY], &link->porch_key)))
        forget_keys(link);
    link_post(link, (struct wire_header){.kind = WIRE_HELLO}, NULL, 0);
    return PEAL_OK;
}

bool link_is_ready(const struct link *link)
{
    return link->greeted && link->operations == 0;
}

peal_connection_route link_route(const struct link *link)
{
    return link->ring_key ? PEAL_CONNECTION_RDMA : PEAL_CONNECTION_MESSAGES;
}

void link_fail(struct link *link)
{
    link->failed = true;
    if (link->state != LINK_CLOSING)
        shutdown(link->socket, SHUT_RDWR);
}

void link_make_busy(struct link *link)
{
    if (link->busy)
        return;
    link->busy = true;
    link->next_busy = link->network->first_busy;
    link->network->first_busy = link;
}

static void leave_owner(struct link *link, enum link_state state)
{
    link->remains = *link->channel;
    link->channel = &link->remains;
    link->doorbell = NULL;
    link->state = state;
    for (struct link **at = &link->network->first_watching; link->watching;) {
        if (*at == link) {
            *at = link->next_watching;
            link->watching = false;
        } else {
            at = &(*at)->next_watching;
        }
    }
    link_make_busy(link);
}

void link_abandon(struct link *link)
{
    leave_owner(link, LINK_CLOSING);
}

/* The socket's end could overtake what UCX carries, so the other side is asked to hang up. */
void link_close(struct link *link)
{
    link_refresh(link);
    bool settled = link->failed || link->channel->out.ring->consumed >= link->committed;
    leave_owner(link, LINK_LINGERING);
    link->deadline = settled ? 0 : clock_now() + LINGER_TIME;
    if (!settled)
        link_post(link,
                  (struct wire_header){
                      .kind = WIRE_CLOSING, .from = link->committed, .until = link->long_sent},
                  NULL, 0);
}

static void on_closed(void *request, ucs_status_t status, void *link)
{
    (void)status;
    ((struct link *)link)->operations--;
    ucx.ucp_request_free(request);
}

static void close_endpoint(struct link *link)
{
    ucp_request_param_t force = {
        .op_attr_mask =
            UCP_OP_ATTR_FIELD_FLAGS | UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
        .flags = UCP_EP_CLOSE_FLAG_FORCE,
        .cb.send = on_closed,
        .user_data = link,
    };
    link->failed = true;
    link->operations += UCS_PTR_IS_PTR(ucx.ucp_ep_close_nbx(link->endpoint, &force));
    link->endpoint = NULL;
}

void link_free(struct link *link)
{
    if (link->state == LINK_LINGERING)
        stream_close(link->socket);
    network_conceal(link->network, &link->exposed);
    channel_close(link->channel);
    network_remove(link->network, link);
    free(link);
}

static void attend_to_open(struct link *link)
{
    if (link->greeted && (link->sent != link->committed || link->woken))
        link_update(link);
    link->woken = false;
    if (!link->far_is_closing)
        return;
    link_has_message(link);
    if (link->ring_in.whole >= link->ring_end && link->long_in.whole >= link->long_end)
        shutdown(link->socket, SHUT_RDWR);
    else
        link_make_busy(link);
}

void link_attend(struct link *link)
{
    if (link->state == LINK_OPEN) {
        if (!link->failed)
            attend_to_open(link);
        return;
    }
    if (link->state == LINK_LINGERING) {
        if (link->far_is_closing || clock_now() >= link->deadline || !stream_drain(link->socket)) {
            stream_close(link->socket);
            link->state = LINK_CLOSING;
        } else if (link->greeted && link->sent != link->committed) {
            link_update(link);
        }
    }
    if (link->state == LINK_CLOSING && link->endpoint)
        close_endpoint(link);
    if (link->state == LINK_CLOSING && link->operations == 0 && !link->busy) {
        forget_keys(link);
        link_free(link);
    } else {
        link_make_busy(link);
    }
}
#endif
