/* Carries a link's frames over RDMA, each as one UCX message. UCX hands over only whole messages,
 * and link_receive.c takes them in any order, so nothing here depends on a fence or on the order
 * in which an adapter places bytes. */
#include "mailbox/rdma.h"

#ifdef PEAL_HAVE_UCX
#include <stdlib.h>

#include "mailbox/endpoint.h"
#include "mailbox/system.h"

#define CATCH_UP_ROUNDS 4096

/* The header of every UCX message. */
struct header {
    uint64_t token; /* the receiver's */
    struct frame frame;
};

/* UCX reads a header until the send completes. */
struct operation {
    struct rdma_endpoint *endpoint;
    struct header header;
};

static void make_busy(struct rdma_endpoint *endpoint)
{
    if (endpoint->busy)
        return;
    endpoint->busy = true;
    endpoint->next_busy = endpoint->rdma->first_busy;
    endpoint->rdma->first_busy = endpoint;
}

/* A link that has not moved to RDMA carries on without it. */
static void fail(struct rdma_endpoint *endpoint)
{
    endpoint->failed = true;
    if (endpoint->link && endpoint->link->on_rdma)
        link_fail(endpoint->link, PEAL_ERR_GONE);
}

static void complete(struct rdma_endpoint *endpoint, void *request, ucs_status_t status)
{
    if (status != UCS_OK)
        fail(endpoint);
    if (request) {
        endpoint->rdma->completed = true;
        ucx.ucp_request_free(request);
    }
}

/* ---- Sending ---- */

static void on_sent(void *request, ucs_status_t status, void *argument)
{
    struct operation *operation = argument;
    if (--operation->endpoint->sends == 0)
        mailbox_count_backlog(-1);
    complete(operation->endpoint, request, status);
    free(operation);
}

/* The receiver reads a long message straight from our spill area into its own. */
static void post(struct rdma_endpoint *endpoint, struct frame frame, const void *data)
{
    struct operation *operation = endpoint->failed ? NULL : malloc(sizeof *operation);
    if (!operation) {
        fail(endpoint);
        return;
    }
    *operation = (struct operation){endpoint, {endpoint->far_token, frame}};
    ucp_request_param_t params = {
        .op_attr_mask =
            UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_FLAGS,
        .flags = frame.kind == FRAME_LARGE ? UCP_AM_SEND_FLAG_RNDV : UCP_AM_SEND_FLAG_EAGER,
        .cb.send = on_sent,
        .user_data = operation,
    };
    endpoint->flush_started = false; /* a flush covers only what was posted before it */
    if (endpoint->sends++ == 0)
        mailbox_count_backlog(1);
    ucs_status_ptr_t result = ucx.ucp_am_send_nbx(endpoint->handle, MESSAGE_ID, &operation->header,
                                                  sizeof(struct header), data, frame.size, &params);
    if (!UCS_PTR_IS_PTR(result))
        on_sent(NULL, UCS_PTR_STATUS(result), operation);
}

void rdma_post(struct link *link, struct frame frame, const void *data)
{
    post(link->endpoint, frame, data);
}

bool rdma_is_sending(const struct rdma_endpoint *endpoint)
{
    return endpoint->sends > 0;
}

bool rdma_is_idle(const struct rdma_endpoint *endpoint)
{
    return endpoint->sends == 0 && endpoint->others == 0;
}

static void on_other_done(void *request, ucs_status_t status, void *argument)
{
    struct rdma_endpoint *endpoint = argument;
    endpoint->others--;
    complete(endpoint, request, status);
}

static ucp_request_param_t begin_other(struct rdma_endpoint *endpoint)
{
    endpoint->others++;
    return (ucp_request_param_t){
        .op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
        .cb.send = on_other_done,
        .user_data = endpoint,
    };
}

static void end_other(struct rdma_endpoint *endpoint, ucs_status_ptr_t result)
{
    if (!UCS_PTR_IS_PTR(result))
        on_other_done(NULL, UCS_PTR_STATUS(result), endpoint);
}

bool rdma_has_delivered(struct rdma_endpoint *endpoint)
{
    if (!endpoint->flush_started && !endpoint->failed) {
        endpoint->flush_started = true;
        ucp_request_param_t params = begin_other(endpoint);
        end_other(endpoint, ucx.ucp_ep_flush_nbx(endpoint->handle, &params));
    }
    return !endpoint->failed && rdma_is_idle(endpoint);
}

/* ---- Connecting: the client's hello with its address, the server's, then the client's again ----
 */

static void on_error(void *endpoint, ucp_ep_h handle, ucs_status_t status)
{
    (void)handle, (void)status;
    fail(endpoint);
}

static void say_hello(struct rdma_endpoint *endpoint, const void *address, size_t size)
{
    post(endpoint, (struct frame){FRAME_HELLO, (uint32_t)size, .from = endpoint->token}, address);
}

static void connect_to(struct rdma_endpoint *endpoint, const void *address)
{
    ucp_ep_params_t params = {
        .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER,
        .address = address,
        .err_mode = UCP_ERR_HANDLING_MODE_PEER,
        .err_handler = {on_error, endpoint},
    };
    ucp_ep_h handle;
    if (ucx.ucp_ep_create(endpoint->rdma->worker, &params, &handle) == UCS_OK)
        endpoint->handle = handle;
    else
        fail(endpoint);
}

static struct rdma_endpoint *attach(struct rdma_worker *rdma, struct link *link)
{
    link->endpoint = network_add(rdma);
    if (link->endpoint)
        link->endpoint->link = link;
    return link->endpoint;
}

/* A card is the server's token, then its address. */
void *rdma_offer(struct rdma_worker *rdma, struct link *link, size_t *rdma_address_size)
{
    struct rdma_endpoint *endpoint = attach(rdma, link);
    char *rdma_address = endpoint ? malloc(sizeof endpoint->token + rdma->address_size) : NULL;
    if (rdma_address) {
        *rdma_address_size = sizeof endpoint->token + rdma->address_size;
        memcpy(mempcpy(rdma_address, &endpoint->token, sizeof endpoint->token), rdma->address,
               rdma->address_size);
    }
    return rdma_address;
}

void rdma_accept(struct rdma_worker *rdma, struct link *link, const void *rdma_address,
                 size_t rdma_address_size)
{
    struct rdma_endpoint *endpoint =
        rdma_address_size > sizeof(uint64_t) ? attach(rdma, link) : NULL;
    if (!endpoint)
        return;
    memcpy(&endpoint->far_token, rdma_address, sizeof endpoint->far_token);
    connect_to(endpoint, (const char *)rdma_address + sizeof endpoint->far_token);
    say_hello(endpoint, rdma->address, rdma->address_size);
}

peal_status rdma_status(const struct link *link)
{
    if (link->on_rdma)
        return PEAL_OK;
    return link->endpoint && !link->endpoint->failed ? PEAL_PENDING : PEAL_ERR_GONE;
}

static void take_hello(struct rdma_endpoint *endpoint, const struct frame *frame,
                       const void *address)
{
    if (frame->size == 0) {
        endpoint->greeted = endpoint->handle != NULL;
    } else if (!endpoint->far_token && (endpoint->far_address = malloc(frame->size))) {
        endpoint->far_token = frame->from;
        memcpy(endpoint->far_address, address, frame->size);
    }
    make_busy(endpoint);
}

static void carry_on_connecting(struct rdma_endpoint *endpoint)
{
    struct link *link = endpoint->link;
    if (endpoint->far_address) {
        connect_to(endpoint, endpoint->far_address);
        free(endpoint->far_address);
        endpoint->far_address = NULL;
        say_hello(endpoint, NULL, 0);
    } else if (endpoint->greeted && !endpoint->failed && !link->on_rdma) {
        link->on_rdma = true;
        endpoint->rdma->n_links++;
        if (link->channel->side == SIDE_CLIENT)
            say_hello(endpoint, NULL, 0);
    }
}

/* ---- Receiving ---- */

static void on_fetched(void *request, ucs_status_t status, size_t size, void *argument)
{
    (void)size;
    struct operation *operation = argument;
    struct rdma_endpoint *endpoint = operation->endpoint;
    if (status == UCS_OK && endpoint->link)
        link_end_frame(endpoint->link, &operation->header.frame);
    on_other_done(request, status, endpoint);
    free(operation);
}

static void fetch(struct rdma_endpoint *endpoint, const struct header *header, void *description,
                  void *room)
{
    struct operation *operation = malloc(sizeof *operation);
    if (!operation) {
        link_fail(endpoint->link, PEAL_ERR_MEMORY);
        return;
    }
    *operation = (struct operation){endpoint, *header};
    ucp_request_param_t params = begin_other(endpoint);
    params.cb.recv_am = on_fetched;
    params.user_data = operation;
    ucs_status_ptr_t result = ucx.ucp_am_recv_data_nbx(endpoint->rdma->worker, description, room,
                                                       header->frame.size, &params);
    if (!UCS_PTR_IS_PTR(result))
        on_fetched(NULL, UCS_PTR_STATUS(result), header->frame.size, operation);
}

ucs_status_t endpoint_on_message(void *rdma, const void *header_bytes, size_t header_size,
                                 void *data, size_t size, const ucp_am_recv_param_t *params)
{
    struct header header;
    if (header_size != sizeof header)
        return UCS_OK;
    memcpy(&header, header_bytes, sizeof header);
    struct rdma_endpoint *endpoint = network_find(rdma, header.token);
    if (!endpoint || !endpoint->link)
        return UCS_OK;
    endpoint->rdma->completed = true;
    bool is_remote = params->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV;
    char *room;
    if (size != header.frame.size || is_remote != (header.frame.kind == FRAME_LARGE) ||
        header.frame.kind == FRAME_END) {
        link_fail(endpoint->link, PEAL_ERR_PROTOCOL);
    } else if (header.frame.kind == FRAME_HELLO) {
        take_hello(endpoint, &header.frame, data);
    } else if (!link_begin_frame(endpoint->link, &header.frame, &room)) {
        return UCS_OK;
    } else if (is_remote) {
        fetch(endpoint, &header, data, room);
    } else {
        if (size)
            memcpy(room, data, size);
        link_end_frame(endpoint->link, &header.frame);
    }
    return UCS_OK;
}

void rdma_drain(struct rdma_endpoint *endpoint)
{
    for (int round = 0; round < CATCH_UP_ROUNDS && rdma_progress(endpoint->rdma); round++)
        continue;
}

/* ---- Closing ---- */

void rdma_detach(struct link *link, struct channel *channel)
{
    struct rdma_endpoint *endpoint = link->endpoint;
    endpoint->rdma->n_links -= link->on_rdma;
    endpoint->link = NULL;
    endpoint->holds_channel = channel != NULL;
    if (channel)
        endpoint->channel = *channel;
    link->endpoint = NULL;
    make_busy(endpoint);
}

void rdma_cancel(struct link *link)
{
    if (link->endpoint)
        rdma_detach(link, NULL);
}

void endpoint_free(struct rdma_endpoint *endpoint)
{
    if (endpoint->sends > 0)
        mailbox_count_backlog(-1);
    if (endpoint->holds_channel)
        channel_close(&endpoint->channel);
    network_remove(endpoint->rdma, endpoint);
    free(endpoint->far_address);
    free(endpoint);
}

void endpoint_attend(struct rdma_endpoint *endpoint)
{
    if (endpoint->link) {
        carry_on_connecting(endpoint);
        return;
    }
    if (endpoint->handle) {
        ucp_request_param_t force = begin_other(endpoint);
        force.op_attr_mask |= UCP_OP_ATTR_FIELD_FLAGS;
        force.flags = UCP_EP_CLOSE_FLAG_FORCE;
        end_other(endpoint, ucx.ucp_ep_close_nbx(endpoint->handle, &force));
        endpoint->handle = NULL;
    }
    if (rdma_is_idle(endpoint))
        endpoint_free(endpoint);
    else
        make_busy(endpoint);
}
#endif
