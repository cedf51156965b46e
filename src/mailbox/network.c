/* A mailbox's UCX worker. It is its own, so a job in the same process is not disturbed. */
#include "mailbox/rdma.h"

#ifdef PEAL_HAVE_UCX
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/log.h"
#include "base/signals.h"
#include "mailbox/endpoint.h"
#include "mailbox/rdma_ports.h"
#include "mailbox/system.h"

#define LONGEST_SLEEP (250 * MILLISECOND)

/* UCX is given no device but RDMA ports, so its TCP transport never starts, whatever UCX_TLS says.
 */
static ucs_status_t start_worker(struct rdma_worker *rdma, const char *ports)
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
        status =
            ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &features, config, &rdma->context);
    ucx.ucp_config_release(config);

    ucp_worker_params_t mode = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucp_am_handler_param_t handler = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                      UCP_AM_HANDLER_PARAM_FIELD_FLAGS | UCP_AM_HANDLER_PARAM_FIELD_ARG,
        .id = MESSAGE_ID,
        .flags = UCP_AM_FLAG_WHOLE_MSG,
        .cb = endpoint_on_message,
        .arg = rdma,
    };
    if (status == UCS_OK)
        status = ucx.ucp_worker_create(rdma->context, &mode, &rdma->worker);
    if (status == UCS_OK)
        status = ucx.ucp_worker_set_am_recv_handler(rdma->worker, &handler);
    if (status == UCS_OK)
        status = ucx.ucp_worker_get_address(rdma->worker, &rdma->address, &rdma->address_size);
    return status == UCS_OK ? ucx.ucp_worker_get_efd(rdma->worker, &rdma->fd) : status;
}

struct rdma_worker *rdma_open(int socket)
{
    char ports[PORT_LIST_MAX];
    if (!rdma_ports_of_socket(socket, ports) || ucx_is_inherited())
        return NULL;
    struct rdma_worker *rdma = calloc(1, sizeof *rdma);
    if (!rdma)
        return NULL;
    sigset_t signals = signals_block();
    const char *trouble = ucx_load();
    ucs_status_t status = trouble ? UCS_ERR_UNSUPPORTED : start_worker(rdma, ports);
    signals_restore(&signals);
    if (status == UCS_OK)
        return rdma;
    log_line("a mailbox uses TCP, not RDMA on %s: %s", ports,
             trouble ? trouble : ucx.ucs_status_string(status));
    rdma_close(rdma);
    return NULL;
}

void rdma_close(struct rdma_worker *rdma)
{
    for (uint64_t end = clock_now() + 2 * SECOND; rdma->n_endpoints && clock_now() < end;)
        if (!rdma_progress(rdma) && rdma->n_endpoints && rdma_arm(rdma))
            poll(&(struct pollfd){rdma->fd, POLLIN, 0}, 1, 1);
    if (rdma->address)
        ucx.ucp_worker_release_address(rdma->worker, rdma->address);
    if (rdma->worker)
        ucx.ucp_worker_destroy(rdma->worker);
    for (size_t i = 0; i < rdma->table_size; i++)
        if (rdma->endpoints[i])
            endpoint_free(rdma->endpoints[i]);
    if (rdma->context)
        ucx.ucp_cleanup(rdma->context);
    free(rdma->endpoints);
    free(rdma);
}

struct rdma_endpoint *network_add(struct rdma_worker *rdma)
{
    if (rdma->n_endpoints == rdma->table_size) {
        size_t size = 2 * rdma->table_size + 1;
        struct rdma_endpoint **table =
            realloc(rdma->endpoints, size * sizeof(struct rdma_endpoint *));
        if (!table)
            return NULL;
        memset(table + rdma->table_size, 0,
               (size - rdma->table_size) * sizeof(struct rdma_endpoint *));
        rdma->endpoints = table;
        rdma->table_size = size;
    }
    struct rdma_endpoint *endpoint = calloc(1, sizeof *endpoint);
    if (!endpoint)
        return NULL;
    while (rdma->endpoints[rdma->lowest_free])
        rdma->lowest_free++;
    rdma->endpoints[rdma->lowest_free] = endpoint;
    rdma->n_endpoints++;
    endpoint->rdma = rdma;
    endpoint->token = ++rdma->opened << 32 | rdma->lowest_free;
    return endpoint;
}

void network_remove(struct rdma_worker *rdma, struct rdma_endpoint *endpoint)
{
    rdma->endpoints[(uint32_t)endpoint->token] = NULL;
    rdma->lowest_free = size_min(rdma->lowest_free, (uint32_t)endpoint->token);
    rdma->n_endpoints--;
}

struct rdma_endpoint *network_find(const struct rdma_worker *rdma, uint64_t token)
{
    struct rdma_endpoint *endpoint =
        (uint32_t)token < rdma->table_size ? rdma->endpoints[(uint32_t)token] : NULL;
    return endpoint && endpoint->token == token ? endpoint : NULL;
}

size_t rdma_link_count(const struct rdma_worker *rdma)
{
    return rdma->n_links;
}

int rdma_fd(const struct rdma_worker *rdma)
{
    return rdma->fd;
}

bool rdma_progress(struct rdma_worker *rdma)
{
    bool moved = ucx.ucp_worker_progress(rdma->worker) > 0 || rdma->completed;
    rdma->completed = false;
    struct rdma_endpoint *next = rdma->first_busy;
    rdma->first_busy = NULL;
    for (struct rdma_endpoint *endpoint; (endpoint = next);) {
        next = endpoint->next_busy;
        endpoint->busy = false;
        endpoint_attend(endpoint);
    }
    return moved;
}

uint64_t rdma_arm(struct rdma_worker *rdma)
{
    if (ucx.ucp_worker_arm(rdma->worker) == UCS_ERR_BUSY) {
        ucx.ucp_worker_progress(rdma->worker);
        return 0;
    }
    return rdma->first_busy ? MILLISECOND : LONGEST_SLEEP;
}
#endif
