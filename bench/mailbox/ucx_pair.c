#include "ucx_pair.h"

#ifdef BENCH_UCX_LIBDIR
#include "job.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>
#include <unistd.h>

/* Loaded late, so that the other suites run without it. */
#define FUNCTIONS(X)                   \
    X(ucp_am_send_nbx);                \
    X(ucp_cleanup);                    \
    X(ucp_config_modify);              \
    X(ucp_config_read);                \
    X(ucp_config_release);             \
    X(ucp_ep_create);                  \
    X(ucp_ep_rkey_unpack);             \
    X(ucp_init_version);               \
    X(ucp_mem_map);                    \
    X(ucp_mem_query);                  \
    X(ucp_mem_unmap);                  \
    X(ucp_put_nbx);                    \
    X(ucp_request_check_status);       \
    X(ucp_request_free);               \
    X(ucp_rkey_buffer_release);        \
    X(ucp_rkey_destroy);               \
    X(ucp_rkey_pack);                  \
    X(ucp_worker_create);              \
    X(ucp_worker_destroy);             \
    X(ucp_worker_fence);               \
    X(ucp_worker_get_address);         \
    X(ucp_worker_progress);            \
    X(ucp_worker_release_address);     \
    X(ucp_worker_set_am_recv_handler); \
    X(ucs_status_string)
#define DECLARE(name) __typeof__(name) *name
#define FIND(name) *(void **)&ucx.name = find(library, #name)

static struct {
    FUNCTIONS(DECLARE);
    ucp_context_h context;
    ucp_worker_h worker;
    ucp_ep_h endpoint;
    ucp_mem_h memory;
    ucp_rkey_h key;
    uint64_t far;
    struct partner other;
    void (*notified)(uint32_t value);
} ucx;

static _Noreturn void fail(const char *why)
{
    if (ucx.other.pid)
        bench_fail("UCX: %s", why);
    fprintf(stderr, "peal-bench: UCX: %s\n", why);
    _exit(1);
}

static void require(ucs_status_t status)
{
    if (status != UCS_OK)
        fail(ucx.ucs_status_string(status));
}

static void *find(void *library, const char *name)
{
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        fail(dlerror());
    return function;
}

static ucs_status_t on_message(void *unused, const void *header, size_t header_size, void *data,
                               size_t size, const ucp_am_recv_param_t *params)
{
    (void)unused, (void)header_size, (void)data, (void)size, (void)params;
    uint32_t value;
    memcpy(&value, header, sizeof value);
    ucx.notified(value);
    return UCS_OK;
}

static void start_worker(void)
{
    void *library = dlopen("libucp.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        library = dlopen(BENCH_UCX_LIBDIR "/libucp.so.0", RTLD_NOW | RTLD_GLOBAL);
    FUNCTIONS(FIND);
    ucp_config_t *config;
    require(ucx.ucp_config_read(NULL, NULL, &config));
    if (!getenv("UCX_TLS"))
        require(ucx.ucp_config_modify(config, "TLS", "posix,sysv"));
    else if (!getenv("UCX_NET_DEVICES"))
        require(ucx.ucp_config_modify(config, "NET_DEVICES", "lo"));
    ucp_params_t features = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                             .features = UCP_FEATURE_AM | UCP_FEATURE_RMA};
    require(ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &features, config, &ucx.context));
    ucx.ucp_config_release(config);
    require(ucx.ucp_worker_create(ucx.context, &(ucp_worker_params_t){0}, &ucx.worker));
    ucp_am_handler_param_t handler = {.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID |
                                                    UCP_AM_HANDLER_PARAM_FIELD_CB,
                                      .cb = on_message};
    require(ucx.ucp_worker_set_am_recv_handler(ucx.worker, &handler));
}

/* Returns the other side's bytes, for the caller to free. */
static void *trade(const void *ours, size_t size)
{
    partner_tell(ucx.other, &size, sizeof size);
    partner_tell(ucx.other, ours, size);
    partner_hear(ucx.other, &size, sizeof size);
    void *theirs = malloc(size);
    if (!theirs)
        fail("out of memory");
    partner_hear(ucx.other, theirs, size);
    return theirs;
}

static void connect_endpoint(void)
{
    ucp_address_t *address;
    size_t size;
    require(ucx.ucp_worker_get_address(ucx.worker, &address, &size));
    ucp_address_t *far = trade(address, size);
    ucp_ep_params_t params = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS, .address = far};
    require(ucx.ucp_ep_create(ucx.worker, &params, &ucx.endpoint));
    ucx.ucp_worker_release_address(ucx.worker, address);
    free(far);
}

/* UCX allocates it, or its shared-memory transports could not write there directly. */
static void *share_memory(size_t size)
{
    ucp_mem_map_params_t wanted = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                 UCP_MEM_MAP_PARAM_FIELD_FLAGS,
                                   .length = size,
                                   .flags = UCP_MEM_MAP_ALLOCATE};
    ucp_mem_attr_t given = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    require(ucx.ucp_mem_map(ucx.context, &wanted, &ucx.memory));
    require(ucx.ucp_mem_query(ucx.memory, &given));
    memset(given.address, 0, size);

    void *key;
    require(ucx.ucp_rkey_pack(ucx.context, ucx.memory, &key, &size));
    void *far_key = trade(key, size);
    require(ucx.ucp_ep_rkey_unpack(ucx.endpoint, far_key, &ucx.key));
    ucx.ucp_rkey_buffer_release(key);
    free(far_key);
    partner_tell(ucx.other, &given.address, sizeof ucx.far);
    partner_hear(ucx.other, &ucx.far, sizeof ucx.far);
    return given.address;
}

void *pair_open(struct partner other, size_t size, void (*notified)(uint32_t value))
{
    ucx.other = other;
    ucx.notified = notified;
    start_worker();
    connect_endpoint();
    return share_memory(size);
}

void pair_close(void)
{
    ucx.ucp_rkey_destroy(ucx.key);
    ucx.ucp_worker_destroy(ucx.worker);
    ucx.ucp_mem_unmap(ucx.context, ucx.memory);
    ucx.ucp_cleanup(ucx.context);
}

void pair_progress(void)
{
    ucx.ucp_worker_progress(ucx.worker);
}

static void finish(ucs_status_ptr_t request)
{
    ucs_status_t status = UCS_PTR_STATUS(request);
    if (UCS_PTR_IS_PTR(request)) {
        while ((status = ucx.ucp_request_check_status(request)) == UCS_INPROGRESS)
            if (!ucx.ucp_worker_progress(ucx.worker))
                partner_check(ucx.other);
        ucx.ucp_request_free(request);
    }
    require(status);
}

void pair_put(size_t offset, const void *data, size_t size)
{
    static const ucp_request_param_t plain;
    ucx.ucp_worker_fence(ucx.worker);
    finish(ucx.ucp_put_nbx(ucx.endpoint, data, size, ucx.far + offset, ucx.key, &plain));
}

void pair_notify(uint32_t value)
{
    static const ucp_request_param_t plain;
    ucx.ucp_worker_fence(ucx.worker);
    finish(ucx.ucp_am_send_nbx(ucx.endpoint, 0, &value, sizeof value, NULL, 0, &plain));
}
#endif
