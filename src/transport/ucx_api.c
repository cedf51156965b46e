#include "transport/ucx_api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/signals.h"
#include "transport/topology.h"

struct ucx ucx;
static char trouble[256];
static _Atomic pid_t loader;

static void *find(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        (void)snprintf(trouble, sizeof trouble, "UCX is too old: it has no %s", name);
    return function;
}

/* As it loads, UCX takes over the signals of errors, a hang-up, and this thread's signal stack.
 * Its own call gives the signals back, and keeps it from doing so again at exit over the program's
 * later choices. A UCX that the program had loaded is left as the program has it. */
static void *open_library(void)
{
    void *earlier = dlopen("libucs.so.0", RTLD_LAZY | RTLD_NOLOAD);
    stack_t stack;
    sigaltstack(NULL, &stack);
    sigset_t signals = signals_block();
    void *library = dlopen("libucp.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        library = dlopen(PEAL_UCX_LIBDIR "/libucp.so.0", RTLD_NOW | RTLD_GLOBAL);
    void (*give_back_signals)(void) = NULL;
    if (!library)
        (void)snprintf(trouble, sizeof trouble, "UCX cannot be loaded: %s", dlerror());
    else if (!earlier)
        *(void **)&give_back_signals = find(library, "ucs_debug_disable_signals");
    if (give_back_signals)
        give_back_signals();
    sigaltstack(&stack, NULL);
    signals_restore(&signals);
    return library;
}

static void load(void)
{
    loader = getpid();
    if (resources_libc_is_static()) {
        (void)snprintf(trouble, sizeof trouble, "a program linked with -static cannot load UCX");
        return;
    }
    void *library = open_library();
    if (!library)
        return;
#define UCX_FIND(name) *(void **)&ucx.name = find(library, #name)
    UCX_FUNCTIONS(UCX_FIND);
}

const char *ucx_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return *trouble ? trouble : NULL;
}

bool ucx_is_inherited(void)
{
    return loader && loader != getpid();
}

static const char *setting_or(const char *name, const char *fallback)
{
    const char *value = environment_get(name);
    return value ? value : fallback;
}

void ucx_check(ucs_status_t status, const char *what)
{
    if (status != UCS_OK)
        log_fatal("UCX cannot %s: %s (UCX_NET_DEVICES=%s, UCX_TLS=%s)", what,
                  ucx.ucs_status_string(status), setting_or("UCX_NET_DEVICES", "all"),
                  setting_or("UCX_TLS", "all"));
}

static bool may_use_tcp(void)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return false;
    ucx.ucp_context_print_info(ucx.context, stream);
    bool found = fclose(stream) == 0 && strstr(text, " tcp/");
    free(text);
    return found;
}

/* Over TCP, UCX makes a system call for each 8 KiB of a put or get, which costs two thirds of the
 * bandwidth. From 1.17 on, a transport's settings are named with its prefix. */
static void enlarge_tcp_segments(ucp_config_t *config)
{
    unsigned major, minor, release;
    ucx.ucp_get_version(&major, &minor, &release);
    bool prefixed = major > 1 || minor >= 17;
    ucx.ucp_config_modify(config, prefixed ? "TCP_TX_SEG_SIZE" : "TX_SEG_SIZE", "65K");
    ucx.ucp_config_modify(config, prefixed ? "TCP_RX_SEG_SIZE" : "RX_SEG_SIZE", "130K");
}

static void create_context(bool tunes_tcp)
{
    ucp_config_t *config;
    ucx_check(ucx.ucp_config_read(NULL, NULL, &config), "read its settings");
    if (!environment_get("UCX_TLS")) /* local PEs never use UCX, so spare /dev/shm its queues */
        ucx.ucp_config_modify(config, "TLS", "^sm");
    /* UCX takes an empty list for no device. Unset, its configuration file may name some. */
    if (getenv("UCX_NET_DEVICES") && !environment_get("UCX_NET_DEVICES"))
        ucx.ucp_config_modify(config, "NET_DEVICES", "all");
    if (tunes_tcp)
        enlarge_tcp_segments(config);
    ucp_params_t features = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS,
        .features = UCP_FEATURE_AM | UCP_FEATURE_RMA | UCP_FEATURE_WAKEUP,
        .estimated_num_eps = (size_t)topology()->n_pes,
    };
    ucs_status_t status =
        ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &features, config, &ucx.context);
    ucx.ucp_config_release(config);
    ucx_check(status, "find a usable network device");
}

/* UCX warns of a setting that nothing uses, and only a context can tell whether TCP is used. So
 * a wrong guess makes the context twice. Only the names of RDMA ports have a colon. */
static void create_tuned_context(void)
{
    bool may_tune = !getenv("UCX_TCP_TX_SEG_SIZE") && !getenv("UCX_TCP_RX_SEG_SIZE");
    bool guess = may_tune && !strchr(setting_or("UCX_NET_DEVICES", ""), ':');
    create_context(guess);
    if (may_tune && may_use_tcp() != guess) {
        ucx.ucp_cleanup(ucx.context);
        create_context(!guess);
    }
}

void ucx_start(void)
{
    sigset_t signals = signals_block();
    if (ucx_load())
        log_fatal("this job spans %d hosts, and %s", topology()->n_hosts, trouble);
    create_tuned_context();
    ucp_worker_params_t mode = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucx_check(ucx.ucp_worker_create(ucx.context, &mode, &ucx.worker), "open its network device");
    signals_restore(&signals);
}

void ucx_stop(void)
{
    ucx.ucp_worker_destroy(ucx.worker);
    ucx.ucp_cleanup(ucx.context);
}
