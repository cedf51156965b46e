#include "transport/ucx_peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/environment.h"
#include "base/log.h"
#include "base/preflight.h"
#include "base/wait_outside.h"
#include "launch/launch.h"
#include "transport/topology.h"

#define LAUNCHER_GRACE_SECONDS 3

struct ucx_peers ucx_peers;

static const char *setting_or_all(const char *name)
{
    const char *value = environment_get(name);
    return value ? value : "all";
}

void ucx_check(const char *error, const char *step)
{
    if (error)
        log_fatal("UCX cannot %s: %s (UCX_NET_DEVICES=%s, UCX_TLS=%s)", step, error,
                  setting_or_all("UCX_NET_DEVICES"), setting_or_all("UCX_TLS"));
}

void ucx_check_peer(const char *error, int pe)
{
    if (!error || ucx_peers.closing)
        return;
    /* If the peer has ended the job or died, the launcher will end us with the real status. */
    sleep(LAUNCHER_GRACE_SECONDS);
    log_fatal("lost the connection to PE %d: %s", pe, error);
}

static void on_peer_error(struct ucx_endpoint *endpoint, const char *error)
{
    ucx_check_peer(error, ((struct ucx_peer *)endpoint)->pe);
}

struct ucx_peer *ucx_peer_of(int pe)
{
    struct ucx_peer *peer = ucx_peers.by_pe[pe];
    if (LIKELY(peer))
        return peer;
    peer = must_calloc(1, sizeof *peer);
    *peer =
        (struct ucx_peer){.endpoint.on_error = on_peer_error, .next = ucx_peers.first, .pe = pe};
    return ucx_peers.first = ucx_peers.by_pe[pe] = peer;
}

static COLD void connect_to(struct ucx_peer *peer)
{
    preflight_descriptors(1, "connect to a PE on another host");
    size_t size;
    void *address = launch_get(peer->pe, topology_key("ucx").text, &size);
    char step[64];
    (void)snprintf(step, sizeof step, "find a network device that reaches PE %d", peer->pe);
    ucx_check(ucx.connect(&ucx_peers.worker, &peer->endpoint, address), step);
    free(address);
}

struct ucx_peer *ucx_peer_connected(int pe)
{
    struct ucx_peer *peer = ucx_peer_of(pe);
    if (UNLIKELY(!peer->endpoint.handle))
        connect_to(peer);
    return peer;
}

void ucx_peers_open(void (*on_message)(struct ucx_worker *, const struct ucx_message *))
{
    /* UCX takes an empty list to mean no device. If it is unset, a UCX file may name some. */
    bool is_empty = getenv("UCX_NET_DEVICES") && !environment_get("UCX_NET_DEVICES");
    struct ucx_options options = {
        .devices = is_empty ? "all" : NULL,
        .transports = "^sm", /* local PEs never use UCX, so it needs no queues in /dev/shm */
        .n_endpoints = (size_t)topology()->n_pes,
        .one_sided = true,
    };
    ucx_peers.worker.on_message = on_message;
    struct ucx_failure failure = ucx.open(&ucx_peers.worker, options);
    if (failure.error && !failure.step)
        log_fatal("this job spans %d hosts, and %s", topology()->n_hosts, failure.error);
    ucx_check(failure.error, failure.step);
    ucx_peers.by_pe = must_calloc((size_t)topology()->n_pes, sizeof(struct ucx_peer *));
    ucx_peers.closing = false;
    launch_put(topology_key("ucx").text, ucx_peers.worker.address, ucx_peers.worker.address_size);
    launch_fence(NULL);
}

struct blocking_request {
    struct ucx_request request;
    bool is_done;
};

static void mark_done(struct ucx_request *request, const char *error, bool immediate)
{
    (void)error, (void)immediate;
    ((struct blocking_request *)request)->is_done = true;
}

/* Runs the operation on each connection in turn, and waits for it. */
static void for_each_connection(const char *(*start)(struct ucx_endpoint *, struct ucx_request *))
{
    for (struct ucx_peer *peer = ucx_peers.first; peer; peer = peer->next) {
        if (!peer->endpoint.handle)
            continue;
        struct blocking_request blocking = {.request.done = mark_done};
        start(&peer->endpoint, &blocking.request);
        for (uint64_t since = clock_now(); !blocking.is_done;) {
            wait_outside_begin("finalization", "a connection to close", since, OUTSIDE_OWED);
            ucx.progress(&ucx_peers.worker);
            wait_outside_end();
            launch_require();
        }
    }
}

static void progress_until_idle(void)
{
    while (ucx.progress(&ucx_peers.worker))
        continue;
}

/* Every PE has entered the last barrier. Our messages for it may still need our progress, until the
 * launcher says that all PEs have left it. */
void ucx_peers_flush(void)
{
    ucx_peers.closing = true;
    /* UCX aborts if it closes a connection that is still being made, as a late probe's may be. */
    for_each_connection(ucx.flush);
    launch_fence(progress_until_idle);
}

void ucx_peers_close(void)
{
    for_each_connection(ucx.disconnect);
    ucx.close(&ucx_peers.worker);
    for (struct ucx_peer *peer; (peer = ucx_peers.first); free(peer)) {
        ucx_peers.first = peer->next;
        buffer_queue_discard(&(struct buffer_queue){.first = peer->out_of_order});
    }
    free(ucx_peers.by_pe);
}
