#include "transport/ucx_api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/signals.h"
#include "transport/hosts.h"

struct ucx ucx;
static char trouble[256];

static void *find(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        (void)snprintf(trouble, sizeof trouble, "UCX is too old: it has no %s", name);
    return function;
}

static void load(void)
{
    if (resources_libc_is_static()) {
        (void)snprintf(trouble, sizeof trouble, "a program linked with -static cannot load UCX");
        return;
    }
    /* UCX takes over these signals as it loads, and would turn a hang-up into a debugging aid. */
    static const int signals[] = {SIGHUP, SIGILL, SIGSEGV, SIGBUS, SIGFPE};
    struct sigaction actions[COUNT_OF(signals)];
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], NULL, &actions[i]);
    void *library = dlopen("libucp.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        library = dlopen(PEAL_UCX_LIBDIR "/libucp.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!library) {
        (void)snprintf(trouble, sizeof trouble, "UCX cannot be loaded: %s", dlerror());
        return;
    }
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &actions[i], NULL);

#define UCX_FIND(name) *(void **)&ucx.name = find(library, #name)
    UCX_FUNCTIONS(UCX_FIND);
}

const char *ucx_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return *trouble ? trouble : NULL;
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
 * bandwidth. Only the environment sets that in every version, and it warns of a name not used. */
static void create_worker(void)
{
    static const char sent[] = "UCX_TCP_TX_SEG_SIZE", received[] = "UCX_TCP_RX_SEG_SIZE";
    bool tune = !getenv(sent) && !getenv(received) && may_use_tcp();
    if (tune) {
        setenv(sent, "65K", 0);
        setenv(received, "130K", 0);
    }
    ucp_worker_params_t mode = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucx_check(ucx.ucp_worker_create(ucx.context, &mode, &ucx.worker), "open its network device");
    if (tune) {
        unsetenv(sent);
        unsetenv(received);
    }
}

void ucx_start(void)
{
    sigset_t signals = signals_block();
    if (ucx_load())
        log_fatal("this job spans %d hosts, and %s", hosts.count, trouble);
    ucp_config_t *config;
    ucx_check(ucx.ucp_config_read(NULL, NULL, &config), "read its settings");
    if (!environment_get("UCX_TLS")) /* host-mates never use UCX, so spare /dev/shm its queues */
        ucx.ucp_config_modify(config, "TLS", "^sm");
    if (!environment_get("UCX_NET_DEVICES")) /* UCX takes an empty list for no device */
        ucx.ucp_config_modify(config, "NET_DEVICES", "all");
    ucp_params_t features = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS,
        .features = UCP_FEATURE_AM | UCP_FEATURE_RMA | UCP_FEATURE_WAKEUP,
        .estimated_num_eps = (size_t)hosts.n_pes,
    };
    ucs_status_t status =
        ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &features, config, &ucx.context);
    ucx.ucp_config_release(config);
    ucx_check(status, "find a usable network device");

    create_worker();
    signals_restore(&signals);
}

void ucx_stop(void)
{
    ucx.ucp_worker_destroy(ucx.worker);
    ucx.ucp_cleanup(ucx.context);
}
