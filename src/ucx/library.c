#include "ucx/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/resources.h"
#include "base/signals.h"

struct libucp libucp;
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
    sigset_t signals = signals_block();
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
    signals_restore(&signals);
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

const char *libucp_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return *load_error ? load_error : NULL;
}

bool libucp_is_usable(void)
{
    pid_t process = atomic_load_explicit(&loader, memory_order_relaxed);
    return process == 0 || process == getpid();
}
