#include "ucx/ucx.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/signals.h"

#define MESSAGE_ID 0

struct ucx_registration {
    struct ucx_registration *next;
    ucp_mem_h memory;
    void *key;
};

struct ucx_rkey {
    struct ucx_rkey *next;
    ucp_ep_h endpoint;
    ucp_rkey_h handle;
};

/* ---- Loading libucp, which a program on one host never needs ---- */

#define UCX_FUNCTIONS(X)               \
    X(ucp_am_recv_data_nbx);           \
    X(ucp_am_send_nbx);                \
    X(ucp_cleanup);                    \
    X(ucp_config_modify);              \
    X(ucp_config_read);                \
    X(ucp_config_release);             \
    X(ucp_context_print_info);         \
    X(ucp_ep_close_nbx);               \
    X(ucp_ep_create);                  \
    X(ucp_ep_flush_nbx);               \
    X(ucp_ep_rkey_unpack);             \
    X(ucp_get_nbx);                    \
    X(ucp_get_version);                \
    X(ucp_init_version);               \
    X(ucp_mem_map);                    \
    X(ucp_mem_unmap);                  \
    X(ucp_put_nbx);                    \
    X(ucp_request_free);               \
    X(ucp_rkey_buffer_release);        \
    X(ucp_rkey_destroy);               \
    X(ucp_rkey_pack);                  \
    X(ucp_worker_arm);                 \
    X(ucp_worker_create);              \
    X(ucp_worker_destroy);             \
    X(ucp_worker_get_address);         \
    X(ucp_worker_get_efd);             \
    X(ucp_worker_progress);            \
    X(ucp_worker_release_address);     \
    X(ucp_worker_set_am_recv_handler); \
    X(ucp_worker_signal);              \
    X(ucs_status_string)

#define UCX_POINTER(name) __typeof__(name) *name
static struct {
    UCX_FUNCTIONS(UCX_POINTER);
} libucp;

static char load_error[256];
static _Atomic pid_t loader; /* the process that loaded UCX; relaxed, since it guards no data */

static void *find(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        (void)snprintf(load_error, sizeof load_error, "UCX is too old: it has no %s", name);
    return function;
}

/* As it loads, UCX installs handlers for SIGHUP and the fault signals, and replaces this thread's
 * signal stack. We undo both. ucs_debug_disable_signals restores the handlers, and keeps UCX from
 * restoring them again at exit over the program's later ones. If the program had loaded UCX itself,
 * its handlers stay. */
static void *open_library(void)
{
    void *earlier = dlopen("libucs.so.0", RTLD_LAZY | RTLD_NOLOAD);
    stack_t stack;
    sigaltstack(NULL, &stack);
    void *library = dlopen("libucp.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        library = dlopen(PEAL_UCX_LIBDIR "/libucp.so.0", RTLD_NOW | RTLD_GLOBAL);
    void (*disable_signals)(void) = NULL;
    if (!library)
        (void)snprintf(load_error, sizeof load_error, "UCX cannot be loaded: %s", dlerror());
    else if (!earlier)
        *(void **)&disable_signals = find(library, "ucs_debug_disable_signals");
    if (disable_signals)
        disable_signals();
    sigaltstack(&stack, NULL);
    return library;
}

static void load(void)
{
    atomic_store_explicit(&loader, getpid(), memory_order_relaxed);
    if (resources_libc_is_static()) {
        (void)snprintf(load_error, sizeof load_error,
                       "a program linked with -static cannot load UCX");
        return;
    }
    void *library = open_library();
    if (!library)
        return;
#define UCX_FIND(name) *(void **)&libucp.name = find(library, #name)
    UCX_FUNCTIONS(UCX_FIND);
}

/* A forked child lacks the threads of a UCX that its parent had loaded. */
static bool libucp_is_usable(void)
{
    pid_t process = atomic_load_explicit(&loader, memory_order_relaxed);
    return process == 0 || process == getpid();
}

static const char *error_of(ucs_status_t status)
{
    return status == UCS_OK ? NULL : libucp.ucs_status_string(status);
}

/* ---- Contexts and workers ---- */

/* UCX 1.13 has no query for the transports of a context or an endpoint, so we read its report. */
static bool has_tcp_transport(ucp_context_h context)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return false;
    libucp.ucp_context_print_info(context, stream);
    bool found = fclose(stream) == 0 && strstr(text, " tcp/");
    free(text);
    return found;
}

/* Over TCP, UCX makes a system call for each 8 KiB of a put or get, which costs two thirds of the
 * bandwidth. From 1.17 on, a transport's settings are named with its prefix. */
static void enlarge_tcp_segments(ucp_config_t *config)
{
    unsigned major, minor, release;
    libucp.ucp_get_version(&major, &minor, &release);
    bool prefixed = major > 1 || minor >= 17;
    libucp.ucp_config_modify(config, prefixed ? "TCP_TX_SEG_SIZE" : "TX_SEG_SIZE", "65K");
    libucp.ucp_config_modify(config, prefixed ? "TCP_RX_SEG_SIZE" : "RX_SEG_SIZE", "130K");
}

static struct ucx_failure create_context(struct ucx_options options, bool tunes_tcp,
                                         ucp_context_h *context)
{
    ucp_config_t *config;
    ucs_status_t status = libucp.ucp_config_read(NULL, NULL, &config);
    if (status != UCS_OK)
        return (struct ucx_failure){error_of(status), "read its settings"};
    if (!environment_get("UCX_TLS"))
        libucp.ucp_config_modify(config, "TLS", options.transports);
    if (options.devices)
        status = libucp.ucp_config_modify(config, "NET_DEVICES", options.devices);
    if (tunes_tcp)
        enlarge_tcp_segments(config);
    ucp_params_t params = {
        .field_mask = UCP_PARAM_FIELD_FEATURES |
                      (options.n_endpoints ? UCP_PARAM_FIELD_ESTIMATED_NUM_EPS : 0),
        .features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP | (options.one_sided ? UCP_FEATURE_RMA : 0),
        .estimated_num_eps = options.n_endpoints,
    };
    *context = NULL;
    if (status == UCS_OK)
        status = libucp.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &params, config, context);
    libucp.ucp_config_release(config);
    return (struct ucx_failure){error_of(status), "find a usable network device"};
}

/* UCX warns of a setting that no transport uses, and only a context can tell whether TCP is used.
 * So we guess, and make the context again if the guess was wrong. A colon in UCX_NET_DEVICES means
 * an RDMA port. */
static struct ucx_failure create_tuned_context(struct ucx_options options, ucp_context_h *context)
{
    const char *devices = environment_get("UCX_NET_DEVICES");
    bool may_tune =
        options.one_sided && !getenv("UCX_TCP_TX_SEG_SIZE") && !getenv("UCX_TCP_RX_SEG_SIZE");
    bool guess = may_tune && !(devices && strchr(devices, ':'));
    struct ucx_failure failure = create_context(options, guess, context);
    if (failure.error || !may_tune || has_tcp_transport(*context) == guess)
        return failure;
    libucp.ucp_cleanup(*context);
    *context = NULL;
    return create_context(options, !guess, context);
}

static ucs_status_t on_message(void *argument, const void *header, size_t header_size, void *data,
                               size_t size, const ucp_am_recv_param_t *params)
{
    struct ucx_worker *worker = argument;
    struct ucx_message message = {
        .header = header,
        .header_size = header_size,
        .data = data,
        .size = size,
        .is_rendezvous = params->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV,
    };
    worker->on_message(worker, &message);
    return UCS_OK;
}

static struct ucx_failure create_worker(struct ucx_worker *worker)
{
    ucp_worker_params_t mode = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucp_am_handler_param_t handler = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                      UCP_AM_HANDLER_PARAM_FIELD_FLAGS | UCP_AM_HANDLER_PARAM_FIELD_ARG,
        .id = MESSAGE_ID,
        .flags = UCP_AM_FLAG_WHOLE_MSG,
        .cb = on_message,
        .arg = worker,
    };
    const char *error;
    if ((error = error_of(libucp.ucp_worker_create(worker->context, &mode, &worker->handle))))
        return (struct ucx_failure){error, "open its network device"};
    if ((error = error_of(libucp.ucp_worker_set_am_recv_handler(worker->handle, &handler))))
        return (struct ucx_failure){error, "take active messages"};
    if ((error = error_of(libucp.ucp_worker_get_efd(worker->handle, &worker->fd))))
        return (struct ucx_failure){error, "wait for events"};
    ucp_address_t *address = NULL;
    error =
        error_of(libucp.ucp_worker_get_address(worker->handle, &address, &worker->address_size));
    worker->address = address;
    return (struct ucx_failure){error, "give its address"};
}

static void close_worker(struct ucx_worker *worker)
{
    for (struct ucx_registration *each; (each = worker->registrations); free(each)) {
        worker->registrations = each->next;
        libucp.ucp_rkey_buffer_release(each->key);
        libucp.ucp_mem_unmap(worker->context, each->memory);
    }
    if (worker->address)
        libucp.ucp_worker_release_address(worker->handle, worker->address);
    if (worker->handle)
        libucp.ucp_worker_destroy(worker->handle);
    if (worker->context)
        libucp.ucp_cleanup(worker->context);
}

static struct ucx_failure open_worker(struct ucx_worker *worker, struct ucx_options options)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    *worker = (struct ucx_worker){.on_message = worker->on_message};
    sigset_t signals = signals_block(); /* UCX starts threads, which inherit the mask */
    pthread_once(&once, load);
    struct ucx_failure failure = {.error = *load_error ? load_error : NULL};
    if (!failure.error)
        failure = create_tuned_context(options, &worker->context);
    if (!failure.error)
        failure = create_worker(worker);
    signals_restore(&signals);
    if (failure.error)
        close_worker(worker);
    return failure;
}

static bool progress_worker(struct ucx_worker *worker)
{
    return libucp.ucp_worker_progress(worker->handle) > 0;
}

static const char *arm_worker(struct ucx_worker *worker, bool *busy)
{
    ucs_status_t status = libucp.ucp_worker_arm(worker->handle);
    *busy = status == UCS_ERR_BUSY;
    return *busy ? NULL : error_of(status);
}

static void wake_worker(struct ucx_worker *worker)
{
    libucp.ucp_worker_signal(worker->handle);
}

/* ---- Endpoints and memory ---- */

static void on_endpoint_error(void *argument, ucp_ep_h handle, ucs_status_t status)
{
    (void)handle;
    struct ucx_endpoint *endpoint = argument;
    endpoint->on_error(endpoint, error_of(status));
}

static const char *connect_endpoint(struct ucx_worker *worker, struct ucx_endpoint *endpoint,
                                    const void *address)
{
    ucp_ep_params_t params = {
        .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER,
        .address = address,
        .err_mode = UCP_ERR_HANDLING_MODE_PEER,
        .err_handler = {on_endpoint_error, endpoint},
    };
    ucp_ep_h handle;
    const char *error = error_of(libucp.ucp_ep_create(worker->handle, &params, &handle));
    endpoint->handle = error ? NULL : handle;
    return error;
}

static const char *expose(struct ucx_worker *worker, void *base, size_t size, void **key,
                          size_t *key_size)
{
    ucp_mem_map_params_t range = {
        .field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH,
        .address = base,
        .length = size,
    };
    ucp_mem_h memory;
    if (libucp.ucp_mem_map(worker->context, &range, &memory) != UCS_OK)
        return NULL;
    const char *error = error_of(libucp.ucp_rkey_pack(worker->context, memory, key, key_size));
    if (error)
        return error;
    struct ucx_registration *added = must_calloc(1, sizeof *added);
    *added = (struct ucx_registration){worker->registrations, memory, *key};
    worker->registrations = added;
    return NULL;
}

static const char *attach(struct ucx_endpoint *endpoint, const void *packed, struct ucx_rkey **rkey)
{
    ucp_rkey_h key;
    const char *error = error_of(libucp.ucp_ep_rkey_unpack(endpoint->handle, packed, &key));
    if (error)
        return error;
    *rkey = must_calloc(1, sizeof **rkey);
    **rkey = (struct ucx_rkey){endpoint->rkeys, endpoint->handle, key};
    endpoint->rkeys = *rkey;
    return NULL;
}

/* ---- Operations ---- */

static void on_done(void *handle, ucs_status_t status, void *argument)
{
    struct ucx_request *request = argument;
    request->done(request, error_of(status), false);
    libucp.ucp_request_free(handle);
}

static void on_fetched(void *handle, ucs_status_t status, size_t size, void *argument)
{
    (void)size;
    on_done(handle, status, argument);
}

static ucp_request_param_t params_for(struct ucx_request *request, uint32_t flags)
{
    return (ucp_request_param_t){
        .op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA |
                        (flags ? UCP_OP_ATTR_FIELD_FLAGS : 0),
        .flags = flags,
        .cb.send = on_done,
        .user_data = request,
    };
}

/* UCX returns a handle if it will run the callback. Otherwise the operation is over. */
static const char *finish_if_immediate(ucs_status_ptr_t result, struct ucx_request *request)
{
    if (UCS_PTR_IS_PTR(result))
        return NULL;
    const char *error = error_of(UCS_PTR_STATUS(result));
    request->done(request, error, true);
    return error;
}

static const char *start_send(struct ucx_endpoint *endpoint, const struct ucx_message *message,
                              struct ucx_request *request)
{
    ucp_request_param_t params = params_for(
        request, message->is_rendezvous ? UCP_AM_SEND_FLAG_RNDV : UCP_AM_SEND_FLAG_EAGER);
    ucs_status_ptr_t result =
        libucp.ucp_am_send_nbx(endpoint->handle, MESSAGE_ID, message->header, message->header_size,
                               message->data, message->size, &params);
    return finish_if_immediate(result, request);
}

static const char *start_fetch(struct ucx_worker *worker, const struct ucx_message *rendezvous,
                               void *target, struct ucx_request *request)
{
    ucp_request_param_t params = params_for(request, 0);
    params.cb.recv_am = on_fetched;
    ucs_status_ptr_t result = libucp.ucp_am_recv_data_nbx(worker->handle, rendezvous->data, target,
                                                          rendezvous->size, &params);
    return finish_if_immediate(result, request);
}

static const char *start_copy(const struct ucx_copy *copy, struct ucx_request *request)
{
    ucp_request_param_t params = params_for(request, 0);
    const struct ucx_rkey *rkey = copy->rkey;
    ucs_status_ptr_t result = copy->is_put
                                  ? libucp.ucp_put_nbx(rkey->endpoint, copy->local, copy->size,
                                                       copy->address, rkey->handle, &params)
                                  : libucp.ucp_get_nbx(rkey->endpoint, copy->local, copy->size,
                                                       copy->address, rkey->handle, &params);
    return finish_if_immediate(result, request);
}

static const char *start_flush(struct ucx_endpoint *endpoint, struct ucx_request *request)
{
    ucp_request_param_t params = params_for(request, 0);
    return finish_if_immediate(libucp.ucp_ep_flush_nbx(endpoint->handle, &params), request);
}

static const char *start_disconnect(struct ucx_endpoint *endpoint, struct ucx_request *request)
{
    for (struct ucx_rkey *each; (each = endpoint->rkeys); free(each)) {
        endpoint->rkeys = each->next;
        libucp.ucp_rkey_destroy(each->handle);
    }
    ucp_request_param_t params = params_for(request, UCP_EP_CLOSE_FLAG_FORCE);
    ucs_status_ptr_t result = libucp.ucp_ep_close_nbx(endpoint->handle, &params);
    endpoint->handle = NULL;
    return finish_if_immediate(result, request);
}

const struct ucx_interface ucx = {
    .is_available = libucp_is_usable,
    .open = open_worker,
    .close = close_worker,
    .progress = progress_worker,
    .arm = arm_worker,
    .wake = wake_worker,
    .connect = connect_endpoint,
    .expose = expose,
    .attach = attach,
    .send = start_send,
    .fetch = start_fetch,
    .copy = start_copy,
    .flush = start_flush,
    .disconnect = start_disconnect,
};
