/* Carries a link's frames over RDMA, each as one UCX active message. UCX hands over only whole
 * messages, and link.c takes them in any order, so nothing here depends on a fence or on the order
 * in which an adapter writes bytes. */
#include "mailbox/rdma.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/handle_table.h"
#include "base/log.h"
#include "mailbox/process.h"
#include "mailbox/rdma_ports.h"
#include "mailbox/stream.h"
#include "ucx/ucx.h"

#define MAX_SLEEP (250 * MILLISECOND)
#define CLOSE_TIMEOUT (2 * SECOND)
#define MAX_DRAIN_POLLS 4096

struct rdma_worker {
    struct ucx_worker worker; /* first, so that its handler can find the rest */
    size_t n_links;
    bool active; /* a message or a completion has come since the last rdma_progress */
    struct rdma_endpoint *first_deferred;
    struct handle_table endpoints; /* by token */
};

/* It outlives its link until UCX has completed every operation on it. */
struct rdma_endpoint {
    struct ucx_endpoint connection; /* first, so that its handler can find the rest */
    struct rdma_worker *rdma;
    struct link *link;            /* NULL once it is closing */
    uint64_t token, remote_token; /* each side's handle for its endpoint; never 0 */
    void *remote_address;         /* from a client's hello, until the server has connected */
    unsigned n_sends, n_others;   /* operations that UCX has not completed */
    struct ucx_request control;   /* for flushing and disconnecting */
    bool greeted, failed, flush_started, deferred, owns_channel;
    struct rdma_endpoint *next_deferred;
    struct channel channel; /* the link's, taken over when that closes */
};

/* The header of every UCX message. */
struct header {
    uint64_t token; /* the receiver's */
    struct frame frame;
};

/* A frame that is being sent or fetched. */
struct transfer {
    struct ucx_request request;
    struct rdma_endpoint *endpoint;
    struct header header;
};

/* UCX's callbacks may not connect or disconnect, so they leave that to run_deferred. */
static void defer(struct rdma_endpoint *endpoint)
{
    if (endpoint->deferred)
        return;
    endpoint->deferred = true;
    endpoint->next_deferred = endpoint->rdma->first_deferred;
    endpoint->rdma->first_deferred = endpoint;
}

/* A link that has not yet moved to RDMA carries on over its socket. */
static void fail(struct rdma_endpoint *endpoint)
{
    endpoint->failed = true;
    if (endpoint->link && endpoint->link->on_rdma)
        link_fail(endpoint->link, PEAL_ERR_GONE);
}

static void note_completion(struct rdma_endpoint *endpoint, const char *error, bool immediate)
{
    endpoint->rdma->active |= !immediate;
    if (error)
        fail(endpoint);
}

static void on_control_done(struct ucx_request *request, const char *error, bool immediate)
{
    struct rdma_endpoint *endpoint =
        (struct rdma_endpoint *)((char *)request - offsetof(struct rdma_endpoint, control));
    endpoint->n_others--;
    note_completion(endpoint, error, immediate);
}

/* ---- Sending ---- */

static void on_sent(struct ucx_request *request, const char *error, bool immediate)
{
    struct transfer *transfer = (struct transfer *)request;
    if (--transfer->endpoint->n_sends == 0)
        mailbox_count_backlog(-1);
    note_completion(transfer->endpoint, error, immediate);
    free(transfer);
}

/* A large message goes by rendezvous: the receiver reads it from our area straight into its own. */
void rdma_post(struct rdma_endpoint *endpoint, struct frame frame, const void *data)
{
    struct transfer *transfer = endpoint->failed ? NULL : malloc(sizeof *transfer);
    if (!transfer) {
        fail(endpoint);
        return;
    }
    *transfer = (struct transfer){{on_sent}, endpoint, {endpoint->remote_token, frame}};
    endpoint->flush_started = false; /* a flush covers only what was posted before it */
    if (endpoint->n_sends++ == 0)
        mailbox_count_backlog(1);
    struct ucx_message message = {.header = &transfer->header,
                                  .header_size = sizeof transfer->header,
                                  .data = (void *)data,
                                  .size = frame.size,
                                  .is_rendezvous = frame.kind == FRAME_LARGE};
    ucx.send(&endpoint->connection, &message, &transfer->request);
}

bool rdma_is_sending(const struct rdma_endpoint *endpoint)
{
    return endpoint->n_sends > 0;
}

bool rdma_is_idle(const struct rdma_endpoint *endpoint)
{
    return endpoint->n_sends == 0 && endpoint->n_others == 0;
}

bool rdma_has_delivered(struct rdma_endpoint *endpoint)
{
    if (!endpoint->flush_started && !endpoint->failed) {
        endpoint->flush_started = true;
        endpoint->n_others++;
        ucx.flush(&endpoint->connection, &endpoint->control);
    }
    return !endpoint->failed && rdma_is_idle(endpoint);
}

/* ---- Connecting ----
 *
 * A three-way handshake: the client sends a hello with its address, the server replies with an
 * empty one, and the client does the same. Each side moves to RDMA on getting an empty hello. */

static void on_connection_error(struct ucx_endpoint *connection, const char *error)
{
    (void)error;
    fail((struct rdma_endpoint *)connection);
}

static struct rdma_endpoint *add_endpoint(struct rdma_worker *rdma, struct link *link)
{
    struct rdma_endpoint *endpoint = malloc(sizeof *endpoint);
    uint64_t token = endpoint ? handle_table_add(&rdma->endpoints, endpoint) : 0;
    if (!token) {
        free(endpoint);
        return NULL;
    }
    *endpoint = (struct rdma_endpoint){.connection.on_error = on_connection_error,
                                       .control.done = on_control_done,
                                       .rdma = rdma,
                                       .link = link,
                                       .token = token};
    return link->endpoint = endpoint;
}

static void send_hello(struct rdma_endpoint *endpoint, const void *address, size_t size)
{
    struct frame hello = {.kind = FRAME_HELLO, .size = (uint32_t)size, .from = endpoint->token};
    rdma_post(endpoint, hello, address);
}

static void connect_to(struct rdma_endpoint *endpoint, const void *address)
{
    if (ucx.connect(&endpoint->rdma->worker, &endpoint->connection, address) != NULL)
        fail(endpoint);
}

void *rdma_offer(struct rdma_worker *rdma, struct link *link, size_t *size)
{
    const struct ucx_worker *worker = &rdma->worker;
    struct rdma_endpoint *endpoint = add_endpoint(rdma, link);
    char *address = endpoint ? malloc(sizeof endpoint->token + worker->address_size) : NULL;
    if (address) {
        *size = sizeof endpoint->token + worker->address_size;
        memcpy(address, &endpoint->token, sizeof endpoint->token);
        memcpy(address + sizeof endpoint->token, worker->address, worker->address_size);
    }
    return address;
}

void rdma_accept(struct rdma_worker *rdma, struct link *link, const void *address, size_t size)
{
    struct rdma_endpoint *endpoint = size > sizeof(uint64_t) ? add_endpoint(rdma, link) : NULL;
    if (!endpoint)
        return;
    memcpy(&endpoint->remote_token, address, sizeof endpoint->remote_token);
    connect_to(endpoint, (const char *)address + sizeof endpoint->remote_token);
    send_hello(endpoint, rdma->worker.address, rdma->worker.address_size);
}

bool rdma_is_connecting(const struct link *link)
{
    return !link->on_rdma && link->endpoint && !link->endpoint->failed;
}

static void take_hello(struct rdma_endpoint *endpoint, const struct frame *frame, const void *data)
{
    if (frame->size == 0) {
        endpoint->greeted = endpoint->connection.handle != NULL;
    } else if (!endpoint->remote_token && (endpoint->remote_address = malloc(frame->size))) {
        endpoint->remote_token = frame->from;
        memcpy(endpoint->remote_address, data, frame->size);
    }
    defer(endpoint);
}

static void continue_connecting(struct rdma_endpoint *endpoint)
{
    struct link *link = endpoint->link;
    if (endpoint->remote_address) {
        connect_to(endpoint, endpoint->remote_address);
        free(endpoint->remote_address);
        endpoint->remote_address = NULL;
        send_hello(endpoint, NULL, 0);
    } else if (endpoint->greeted && !endpoint->failed && !link->on_rdma) {
        link->on_rdma = true;
        endpoint->rdma->n_links++;
        if (link->channel->side == SIDE_CLIENT)
            send_hello(endpoint, NULL, 0);
        else /* the client's close may wait for that; see follow_rdma_on_socket in link.c */
            stream_acknowledge_at_once(link->tcp.socket);
    }
}

/* ---- Receiving ---- */

static void on_fetched(struct ucx_request *request, const char *error, bool immediate)
{
    struct transfer *transfer = (struct transfer *)request;
    struct rdma_endpoint *endpoint = transfer->endpoint;
    if (!error && endpoint->link)
        link_end_frame(endpoint->link, &transfer->header.frame);
    endpoint->n_others--;
    note_completion(endpoint, error, immediate);
    free(transfer);
}

static void fetch(struct rdma_endpoint *endpoint, const struct header *header,
                  const struct ucx_message *message, void *room)
{
    struct transfer *transfer = malloc(sizeof *transfer);
    if (!transfer) {
        link_fail(endpoint->link, PEAL_ERR_MEMORY);
        return;
    }
    *transfer = (struct transfer){{on_fetched}, endpoint, *header};
    endpoint->n_others++;
    ucx.fetch(&endpoint->rdma->worker, message, room, &transfer->request);
}

static void on_message(struct ucx_worker *worker, const struct ucx_message *message)
{
    struct rdma_worker *rdma = (struct rdma_worker *)worker;
    struct header header;
    if (message->header_size != sizeof header)
        return;
    memcpy(&header, message->header, sizeof header);
    struct rdma_endpoint *endpoint = handle_table_find(&rdma->endpoints, header.token);
    if (!endpoint || !endpoint->link)
        return;
    rdma->active = true;
    const struct frame *frame = &header.frame;
    char *room;
    if (message->size != frame->size || message->is_rendezvous != (frame->kind == FRAME_LARGE) ||
        frame->kind == FRAME_END) {
        link_fail(endpoint->link, PEAL_ERR_PROTOCOL);
    } else if (frame->kind == FRAME_HELLO) {
        take_hello(endpoint, frame, message->data);
    } else if (!link_begin_frame(endpoint->link, frame, &room)) {
        return;
    } else if (message->is_rendezvous) {
        fetch(endpoint, &header, message, room);
    } else {
        if (frame->size)
            memcpy(room, message->data, frame->size);
        link_end_frame(endpoint->link, frame);
    }
}

void rdma_drain(struct rdma_endpoint *endpoint)
{
    for (int polls = 0; polls < MAX_DRAIN_POLLS && rdma_progress(endpoint->rdma); polls++)
        continue;
}

/* ---- Disconnecting ---- */

void rdma_detach(struct link *link, struct channel *channel)
{
    struct rdma_endpoint *endpoint = link->endpoint;
    endpoint->rdma->n_links -= link->on_rdma;
    endpoint->link = NULL;
    endpoint->owns_channel = channel != NULL;
    if (channel)
        endpoint->channel = *channel;
    link->endpoint = NULL;
    defer(endpoint);
}

static void free_endpoint(void *item)
{
    struct rdma_endpoint *endpoint = item;
    if (endpoint->n_sends > 0)
        mailbox_count_backlog(-1);
    if (endpoint->owns_channel)
        channel_close(&endpoint->channel);
    free(endpoint->remote_address);
    free(endpoint);
}

static void continue_closing(struct rdma_endpoint *endpoint)
{
    if (endpoint->connection.handle) {
        endpoint->n_others++;
        ucx.disconnect(&endpoint->connection, &endpoint->control);
    }
    if (!rdma_is_idle(endpoint)) {
        defer(endpoint);
        return;
    }
    handle_table_remove(&endpoint->rdma->endpoints, endpoint->token);
    free_endpoint(endpoint);
}

/* ---- The worker ---- */

static void run_deferred(struct rdma_worker *rdma)
{
    struct rdma_endpoint *next = rdma->first_deferred;
    rdma->first_deferred = NULL;
    for (struct rdma_endpoint *endpoint; (endpoint = next);) {
        next = endpoint->next_deferred;
        endpoint->deferred = false;
        if (endpoint->link)
            continue_connecting(endpoint);
        else
            continue_closing(endpoint);
    }
}

bool rdma_progress(struct rdma_worker *rdma)
{
    bool moved = ucx.progress(&rdma->worker) || rdma->active;
    rdma->active = false;
    run_deferred(rdma);
    return moved;
}

uint64_t rdma_arm(struct rdma_worker *rdma)
{
    bool busy;
    ucx.arm(&rdma->worker, &busy);
    if (busy) {
        ucx.progress(&rdma->worker);
        return 0;
    }
    return rdma->first_deferred ? MILLISECOND : MAX_SLEEP;
}

int rdma_fd(const struct rdma_worker *rdma)
{
    return rdma->worker.fd;
}

size_t rdma_link_count(const struct rdma_worker *rdma)
{
    return rdma->n_links;
}

struct rdma_worker *rdma_open(int socket)
{
    char ports[PORT_LIST_MAX];
    if (!ucx.is_available() || !rdma_ports_of_socket(socket, ports))
        return NULL;
    struct rdma_worker *rdma = calloc(1, sizeof *rdma);
    if (!rdma)
        return NULL;
    rdma->worker.on_message = on_message;
    /* With only RDMA ports for devices, UCX's TCP transport never starts, whatever UCX_TLS says. */
    struct ucx_options options = {.devices = ports, .transports = "ib"};
    const char *error = ucx.open(&rdma->worker, options).error;
    if (!error)
        return rdma;
    log_line("a mailbox uses TCP, not RDMA on %s: %s", ports, error);
    free(rdma);
    return NULL;
}

void rdma_close(struct rdma_worker *rdma)
{
    for (uint64_t end = clock_now() + CLOSE_TIMEOUT; rdma->endpoints.count && clock_now() < end;)
        if (!rdma_progress(rdma) && rdma->endpoints.count && rdma_arm(rdma))
            poll(&(struct pollfd){rdma->worker.fd, POLLIN, 0}, 1, 1);
    ucx.close(&rdma->worker);
    handle_table_clear(&rdma->endpoints, free_endpoint);
    free(rdma);
}
