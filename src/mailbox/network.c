/* A mailbox's UCX worker. It is its own, so a job in the same process is not disturbed. */
#include "mailbox/network.h"

#ifdef PEAL_HAVE_UCX
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/log.h"
#include "base/signals.h"
#include "mailbox/devices.h"
#include "mailbox/endpoint.h"
#include "mailbox/system.h"

#define LONGEST_SLEEP (250 * MILLISECOND)

/* UCX is given no device but RDMA ports, so its TCP transport never starts, whatever UCX_TLS says.
 */
static ucs_status_t start_worker(struct network *network, const char *ports)
{
    ucp_config_t *config;
    ucs_status_t status = ucx.ucp_config_read(NULL, NULL, &config);
    if (status != UCS_OK)
        return status;
    status = ucx.ucp_config_modify(config, "NET_DEVICES", ports);
    if (!environment_get("UCX_TLS"))
        ucx.ucp_config_modify(config, "TLS", "ib");
    ucp_params_t features = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                             .features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP};
    if (status == UCS_OK)
        status = ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &features, config,
                                      &network->context);
    ucx.ucp_config_release(config);

    ucp_worker_params_t mode = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucp_am_handler_param_t handler = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                      UCP_AM_HANDLER_PARAM_FIELD_FLAGS | UCP_AM_HANDLER_PARAM_FIELD_ARG,
        .id = MESSAGE_ID,
        .flags = UCP_AM_FLAG_WHOLE_MSG,
        .cb = endpoint_on_message,
        .arg = network,
    };
    if (status == UCS_OK)
        status = ucx.ucp_worker_create(network->context, &mode, &network->worker);
    if (status == UCS_OK)
        status = ucx.ucp_worker_set_am_recv_handler(network->worker, &handler);
    if (status == UCS_OK)
        status =
            ucx.ucp_worker_get_address(network->worker, &network->address, &network->address_size);
    return status == UCS_OK ? ucx.ucp_worker_get_efd(network->worker, &network->fd) : status;
}

struct network *network_open(int socket)
{
    char ports[PORT_LIST_MAX];
    if (!rdma_ports_of_socket(socket, ports) || ucx_is_inherited())
        return NULL;
    struct network *network = calloc(1, sizeof *network);
    if (!network)
        return NULL;
    sigset_t signals = signals_block();
    const char *trouble = ucx_load();
    ucs_status_t status = trouble ? UCS_ERR_UNSUPPORTED : start_worker(network, ports);
    signals_restore(&signals);
    if (status == UCS_OK)
        return network;
    log_line("a mailbox uses TCP, not RDMA on %s: %s", ports,
             trouble ? trouble : ucx.ucs_status_string(status));
    network_close(network);
    return NULL;
}

void network_close(struct network *network)
{
    for (uint64_t end = clock_now() + 2 * SECOND; network->n_endpoints && clock_now() < end;)
        if (!network_progress(network) && network->n_endpoints && network_arm(network))
            poll(&(struct pollfd){network->fd, POLLIN, 0}, 1, 1);
    if (network->address)
        ucx.ucp_worker_release_address(network->worker, network->address);
    if (network->worker)
        ucx.ucp_worker_destroy(network->worker);
    for (size_t i = 0; i < network->table_size; i++)
        if (network->endpoints[i])
            endpoint_free(network->endpoints[i]);
    if (network->context)
        ucx.ucp_cleanup(network->context);
    free(network->endpoints);
    free(network);
}

struct endpoint *network_add(struct network *network)
{
    if (network->n_endpoints == network->table_size) {
        size_t size = 2 * network->table_size + 1;
        struct endpoint **table = realloc(network->endpoints, size * sizeof(struct endpoint *));
        if (!table)
            return NULL;
        memset(table + network->table_size, 0,
               (size - network->table_size) * sizeof(struct endpoint *));
        network->endpoints = table;
        network->table_size = size;
    }
    struct endpoint *endpoint = calloc(1, sizeof *endpoint);
    if (!endpoint)
        return NULL;
    while (network->endpoints[network->lowest_free])
        network->lowest_free++;
    network->endpoints[network->lowest_free] = endpoint;
    network->n_endpoints++;
    endpoint->network = network;
    endpoint->token = ++network->opened << 32 | network->lowest_free;
    return endpoint;
}

void network_remove(struct network *network, struct endpoint *endpoint)
{
    network->endpoints[(uint32_t)endpoint->token] = NULL;
    network->lowest_free = size_min(network->lowest_free, (uint32_t)endpoint->token);
    network->n_endpoints--;
}

struct endpoint *network_find(const struct network *network, uint64_t token)
{
    struct endpoint *endpoint =
        (uint32_t)token < network->table_size ? network->endpoints[(uint32_t)token] : NULL;
    return endpoint && endpoint->token == token ? endpoint : NULL;
}

size_t network_links(const struct network *network)
{
    return network->n_links;
}

int network_fd(const struct network *network)
{
    return network->fd;
}

bool network_progress(struct network *network)
{
    bool moved = ucx.ucp_worker_progress(network->worker) > 0 || network->completed;
    network->completed = false;
    struct endpoint *next = network->first_busy;
    network->first_busy = NULL;
    for (struct endpoint *endpoint; (endpoint = next);) {
        next = endpoint->next_busy;
        endpoint->busy = false;
        endpoint_attend(endpoint);
    }
    return moved;
}

uint64_t network_arm(struct network *network)
{
    if (ucx.ucp_worker_arm(network->worker) == UCS_ERR_BUSY) {
        ucx.ucp_worker_progress(network->worker);
        return 0;
    }
    return network->first_busy ? MILLISECOND : LONGEST_SLEEP;
}
#endif
