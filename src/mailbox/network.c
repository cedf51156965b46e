/* A mailbox's UCX worker. It is its own, so a job in the same process is not disturbed. */
#include "mailbox/link.h"

#ifdef PEAL_HAVE_UCX
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/signals.h"
#include "mailbox/devices.h"
#include "mailbox/system.h"
#include "mailbox/wire.h"

#define CATCH_UP_ROUNDS 4096
#define UNSURE_TIME (20 * MILLISECOND)
#define LONGEST_SLEEP (250 * MILLISECOND)

static bool ucx_is_at_least(unsigned wanted_minor)
{
    unsigned major, minor, release;
    ucx.ucp_get_version(&major, &minor, &release);
    return major > 1 || minor >= wanted_minor;
}

/* Going by what the user chose, either of which may be NULL. Only RDMA ports have a colon. */
static bool surely_uses_tcp(const char *devices, const char *transports)
{
    return (!devices || !strchr(devices, ':')) &&
           (!transports || (*transports == '^') != (strstr(transports, "tcp") != NULL));
}

/* UCX warns of a setting that nothing uses, so each is given only where it applies. */
static void configure(ucp_config_t *config, const struct devices *devices)
{
    /* On loopback the environment has no say, or a setting meant for jobs would open ports. */
    const char *their_devices = devices->loopback ? NULL : getenv("UCX_NET_DEVICES");
    const char *their_transports = devices->loopback ? NULL : getenv("UCX_TLS");
    if (!their_devices)
        ucx.ucp_config_modify(config, "NET_DEVICES", devices->names);
    if (!their_transports)
        ucx.ucp_config_modify(config, "TLS", devices->loopback ? "tcp" : "^sm,self");
    /* Or one client behind a firewall would stop the server for minutes. From 1.17 on,
     * uct_config_modify matches names with their transport's prefix. */
    if (surely_uses_tcp(their_devices, their_transports))
        ucx.ucp_config_modify(config, ucx_is_at_least(17) ? "TCP_CONN_NB" : "CONN_NB", "y");
    /* One rail keeps writes in order. A strong fence would wait for every client, dead or not. */
    if (ucx_is_at_least(14)) {
        ucx.ucp_config_modify(config, "MAX_RMA_RAILS", "1");
        ucx.ucp_config_modify(config, "FENCE_MODE", "weak");
    }
}

static ucs_status_t start_worker(struct network *network, const struct devices *devices)
{
    ucp_config_t *config;
    ucs_status_t status = ucx.ucp_config_read(NULL, NULL, &config);
    if (status != UCS_OK)
        return status;
    configure(config, devices);
    ucp_params_t features = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                             .features = UCP_FEATURE_AM | UCP_FEATURE_RMA | UCP_FEATURE_WAKEUP};
    status =
        ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &features, config, &network->context);
    ucx.ucp_config_release(config);

    ucp_worker_params_t mode = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucp_am_handler_param_t handler = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                      UCP_AM_HANDLER_PARAM_FIELD_FLAGS | UCP_AM_HANDLER_PARAM_FIELD_ARG,
        .id = WIRE_ID,
        .flags = UCP_AM_FLAG_WHOLE_MSG,
        .cb = link_on_message,
        .arg = network,
    };
    if (status == UCS_OK)
        status = ucx.ucp_worker_create(network->context, &mode, &network->worker);
    if (status == UCS_OK)
        status = ucx.ucp_worker_set_am_recv_handler(network->worker, &handler);
    return status == UCS_OK ? ucx.ucp_worker_get_efd(network->worker, &network->fd) : status;
}

peal_status network_open(int socket, struct porch *porch, size_t porch_size,
                         struct network **result)
{
    struct devices devices;
    if (!devices_of_socket(socket, &devices)) {
        log_line("no network interface has this mailbox's address");
        return PEAL_ERR_UNSUPPORTED;
    }
    struct network *network = calloc(1, sizeof *network);
    if (!network)
        return PEAL_ERR_MEMORY;
    sigset_t signals = signals_block();
    const char *trouble = ucx_load();
    ucs_status_t status = trouble ? UCS_ERR_UNSUPPORTED : start_worker(network, &devices);
    signals_restore(&signals);
    if (status != UCS_OK) {
        if (trouble)
            log_line("a mailbox needs UCX for a host and port, and %s", trouble);
        else
            log_line("UCX cannot serve a mailbox on %s: %s (see UCX_NET_DEVICES and UCX_TLS)",
                     devices.names, ucx.ucs_status_string(status));
        network_close(network);
        return PEAL_ERR_UNSUPPORTED;
    }
    network->porch = porch;
    if (porch)
        network_expose(network, porch, porch_size, &network->exposed_porch);
    *result = network;
    return PEAL_OK;
}

void network_close(struct network *network)
{
    for (uint64_t end = clock_now() + 2 * SECOND; network->n_links && clock_now() < end;)
        if (!network_progress(network) && network->n_links && network_arm(network))
            sleep_on(network->fd, -1, POLLIN, clock_now() + 200 * MICROSECOND);
    if (network->worker)
        ucx.ucp_worker_destroy(network->worker);
    for (size_t i = 0; i < network->table_size; i++)
        if (network->links[i])
            link_free(network->links[i]);
    network_conceal(network, &network->exposed_porch);
    if (network->context)
        ucx.ucp_cleanup(network->context);
    free(network->links);
    free(network);
}

void network_expose(struct network *network, void *start, size_t size, struct exposed *exposed)
{
    ucp_mem_map_params_t range = {
        .field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH,
        .address = start,
        .length = size,
    };
    struct exposed made = {0};
    if (ucx.ucp_mem_map(network->context, &range, &made.memory) != UCS_OK)
        return;
    if (ucx.ucp_rkey_pack(network->context, made.memory, &made.key, &made.key_size) == UCS_OK)
        *exposed = made;
    else
        ucx.ucp_mem_unmap(network->context, made.memory);
}

void network_conceal(struct network *network, struct exposed *exposed)
{
    if (!exposed->key)
        return;
    ucx.ucp_rkey_buffer_release(exposed->key);
    ucx.ucp_mem_unmap(network->context, exposed->memory);
}

bool network_add(struct network *network, struct link *link)
{
    if (network->n_links == network->table_size) {
        size_t size = 2 * network->table_size + 1;
        struct link **links = realloc(network->links, size * sizeof(struct link *));
        if (!links)
            return false;
        memset(links + network->table_size, 0,
               (size - network->table_size) * sizeof(struct link *));
        network->links = links;
        network->table_size = size;
    }
    while (network->links[network->lowest_free])
        network->lowest_free++;
    network->links[network->lowest_free] = link;
    network->n_links++;
    link->token = ++network->opened << 32 | network->lowest_free;
    return true;
}

void network_remove(struct network *network, struct link *link)
{
    network->links[(uint32_t)link->token] = NULL;
    network->lowest_free = size_min(network->lowest_free, (uint32_t)link->token);
    network->n_links--;
}

struct link *network_find(const struct network *network, uint64_t token)
{
    struct link *link =
        (uint32_t)token < network->table_size ? network->links[(uint32_t)token] : NULL;
    return link && link->token == token ? link : NULL;
}

bool network_has_links(const struct network *network)
{
    return network->n_links > 0;
}

int network_fd(const struct network *network)
{
    return network->fd;
}

/* Over TCP, progress is a system call, which a server with only local clients is spared. */
bool network_progress(struct network *network)
{
    if (network->n_links == 0)
        return false;
    bool moved = ucx.ucp_worker_progress(network->worker) > 0 || network->completed;
    network->completed = false;
    struct link *next = network->first_busy;
    network->first_busy = NULL;
    for (struct link *link; (link = next);) {
        next = link->next_busy;
        link->busy = false;
        link_attend(link);
    }
    return moved;
}

void network_catch_up(struct network *network)
{
    for (int round = 0; round < CATCH_UP_ROUNDS && network_progress(network); round++)
        continue;
}

uint64_t network_arm(struct network *network)
{
    uint64_t now = clock_now();
    for (struct link *link; (link = network->first_watching);) {
        network->first_watching = link->next_watching;
        link->watching = false;
        link_update(link);
        network->unsure_until = now + UNSURE_TIME;
    }
    if (ucx.ucp_worker_arm(network->worker) == UCS_ERR_BUSY) {
        ucx.ucp_worker_progress(network->worker);
        return 0;
    }
    return network->first_busy || now < network->unsure_until ? MILLISECOND : LONGEST_SLEEP;
}
#endif
