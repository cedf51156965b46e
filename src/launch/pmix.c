/* A PMIx client, for Open MPI's mpirun and srun --mpi=pmix.
 *
 * libpmix is loaded with dlopen, so jobs under other launchers do not need it. It counts its
 * initializations, so an MPI in the same process may start and stop before or after Peal. We fill
 * in its structures by hand, since the header's macros call into the library. */
#include "base/environment.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/signals.h"
#include "launch/backend.h"

#include <stdlib.h>

static bool launcher_present(void)
{
    return environment_get("PMIX_NAMESPACE") && environment_get("PMIX_RANK");
}

#ifdef PEAL_HAVE_PMIX
#include "base/clock.h"
#include "base/wait_outside.h"

#include <dlfcn.h>
#include <limits.h>
#include <pmix.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libpmix.so.2"
#define GET_TIMEOUT_SECONDS 60

#define ROUTINES(X)  \
    X(Init);         \
    X(Finalize);     \
    X(Abort);        \
    X(Put);          \
    X(Commit);       \
    X(Get);          \
    X(Fence_nb);     \
    X(Error_string); \
    X(Register_event_handler)

#define ROUTINE_POINTER(name) __typeof__(PMIx_##name) *name
static struct {
    ROUTINES(ROUTINE_POINTER);
} library;

static pmix_proc_t self;
static atomic_bool server_lost; /* relaxed: it guards no data */

/* The initialization or the fence that is under way on another thread. That thread stores `status`
 * and then `ended` with release, which pairs with the acquire in operation_ended. */
static struct {
    pmix_status_t status;
    atomic_bool ended;
    sem_t wakeup;
} operation;

static bool client_alive(void)
{
    return !atomic_load_explicit(&server_lost, memory_order_relaxed);
}

static void *need_symbol(void *handle, const char *name)
{
    void *address = dlsym(handle, name);
    if (!address)
        log_fatal("PMIx: " LIBRARY " has no %s", name);
    return address;
}

/* A process can have only one connection, so a copy that MPI has loaded comes first. */
static void load_library(void)
{
    if (resources_libc_is_static())
        log_fatal("a program linked with -static cannot start under a PMIx launcher");
    void *handle = dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        handle = dlopen(PEAL_PMIX_LIBDIR "/" LIBRARY, RTLD_LAZY);
    if (!handle)
        handle = dlopen(LIBRARY, RTLD_LAZY);
    if (!handle)
        log_fatal("a PMIx launcher started this program, but its library cannot be loaded: %s",
                  dlerror());
#define LOAD_ROUTINE(name) library.name = need_symbol(handle, "PMIx_" #name)
    ROUTINES(LOAD_ROUTINE);
}

static void check(pmix_status_t status, const char *what)
{
    if (status == PMIX_SUCCESS)
        return;
    if (!client_alive())
        log_fatal("the launcher has gone");
    log_fatal("PMIx: cannot %s: %s", what, library.Error_string(status));
}

static void note_lost_server(size_t handler, pmix_status_t event, const pmix_proc_t *source,
                             pmix_info_t *details, size_t n_details, pmix_info_t *results,
                             size_t n_results, pmix_event_notification_cbfunc_fn_t pass_on,
                             void *chain)
{
    (void)handler, (void)event, (void)source, (void)details, (void)n_details;
    (void)results, (void)n_results;
    atomic_store_explicit(&server_lost, true, memory_order_relaxed);
    if (pass_on)
        pass_on(PMIX_SUCCESS, NULL, 0, NULL, NULL, chain);
}

static void note_registration(pmix_status_t status, size_t handler, void *unused)
{
    (void)status, (void)handler, (void)unused;
}

static void register_for_lost_server(void)
{
#ifdef PMIX_ERR_LOST_CONNECTION
    static pmix_status_t events[] = {PMIX_ERR_LOST_CONNECTION};
#else
    static pmix_status_t events[] = {PMIX_ERR_LOST_CONNECTION_TO_SERVER};
#endif
    library.Register_event_handler(events, COUNT_OF(events), NULL, 0, note_lost_server,
                                   note_registration, NULL);
}

static pmix_proc_t process(pmix_rank_t rank)
{
    pmix_proc_t other = self;
    other.rank = rank;
    return other;
}

/* PMIx_Init adds PMIX_MCA_psec to the environment. That may free `environ` while other threads are
 * reading it. So it runs with a copy of the list that has the variable already. A reader may go on
 * using the copy, so the copy is never freed. */
static pmix_status_t init_on_copied_environment(void)
{
    static char **copy;
    static char entry[128];
    const char *mode = getenv("PMIX_SECURITY_MODE");
    if (!mode)
        return library.Init(&self, NULL, 0);
    char **original = environ;
    size_t count = 0;
    while (original[count])
        count++;
    copy = must_calloc(count + 2, sizeof *copy);
    snprintf(entry, sizeof entry, "PMIX_MCA_psec=%s", mode);
    copy[0] = entry;
    memcpy(copy + 1, original, count * sizeof *copy);
    /* Release, so that a thread in getenv that follows the pointer finds the list filled. */
    __atomic_store_n(&environ, copy, __ATOMIC_RELEASE);
    pmix_status_t status = library.Init(&self, NULL, 0);
    /* If anything else was set meanwhile it must stay, and the original may have been freed. */
    if (environ == copy && memcmp(copy + 1, original, (count + 1) * sizeof *copy) == 0)
        __atomic_store_n(&environ, original, __ATOMIC_RELEASE);
    return status;
}

static void finish_operation(pmix_status_t status, void *unused)
{
    (void)unused;
    operation.status = status;
    atomic_store_explicit(&operation.ended, true, memory_order_release);
    sem_post(&operation.wakeup);
}

static void *run_init(void *unused)
{
    finish_operation(init_on_copied_environment(), NULL);
    return unused;
}

static void client_sleep(uint64_t ns)
{
    struct timespec deadline = clock_timespec(clock_now() + ns);
    sem_clockwait(&operation.wakeup, CLOCK_MONOTONIC, &deadline);
}

static bool operation_ended(void)
{
    return atomic_load_explicit(&operation.ended, memory_order_acquire);
}

/* PMIx_Init blocks, so it runs on another thread, which leaves this one free to warn of a long
 * wait. The thread that PMIx starts then inherits a mask that blocks the program's signals. */
static pmix_status_t init_in_thread(void)
{
    pthread_t thread;
    int error = thread_start_masked(&thread, 0, run_init, NULL);
    if (error)
        log_fatal("PMIx: cannot start a thread: %s", strerror(error));
    for (uint64_t since = clock_now(); !operation_ended(); wait_outside_end()) {
        wait_outside_begin("PMIx_Init", "the launcher", since, OUTSIDE_OWED);
        client_sleep(100 * MILLISECOND);
    }
    pthread_join(thread, NULL);
    return operation.status;
}

static const char *client_open(int *pe, int *n_pes)
{
    load_library();
    sem_init(&operation.wakeup, 0, 0);
    check(init_in_thread(), "reach the launcher that PMIX_NAMESPACE names");
    register_for_lost_server();

    pmix_proc_t everyone = process(PMIX_RANK_WILDCARD);
    pmix_value_t *size = NULL;
    check(library.Get(&everyone, PMIX_JOB_SIZE, NULL, 0, &size), "learn the job's size");
    if (size->type != PMIX_UINT32 || size->data.uint32 > INT_MAX || self.rank >= size->data.uint32)
        log_fatal("PMIx: the job's size does not allow for rank %u", self.rank);
    *pe = (int)self.rank;
    *n_pes = (int)size->data.uint32;
    free(size);
    return "PMIx";
}

static void make_key(pmix_key_t key, const char *name)
{
    snprintf(key, sizeof(pmix_key_t), "peal.%s", name);
}

static void client_put(const char *name, const void *bytes, size_t size)
{
    pmix_key_t key;
    make_key(key, name);
    pmix_value_t value = {.type = PMIX_BYTE_OBJECT, .data.bo = {(char *)bytes, size}};
    check(library.Put(PMIX_GLOBAL, key, &value), "publish a value");
    check(library.Commit(), "publish a value");
}

static void *client_get(int pe, const char *name, size_t *size)
{
    /* Otherwise the server waits for ever for a value that was never put. */
    static const pmix_info_t timeout = {
        .key = PMIX_TIMEOUT, .value = {.type = PMIX_INT, .data.integer = GET_TIMEOUT_SECONDS}};
    pmix_key_t key;
    make_key(key, name);
    pmix_proc_t owner = process((pmix_rank_t)pe);
    pmix_value_t *value = NULL;
    pmix_status_t status = library.Get(&owner, key, &timeout, 1, &value);
    if (status == PMIX_ERR_NOT_FOUND || status == PMIX_ERR_TIMEOUT)
        return NULL;
    check(status, "read a published value");
    if (value->type != PMIX_BYTE_OBJECT)
        log_fatal("PMIx: the value of %s is malformed", key);
    *size = value->data.bo.size;
    void *bytes = value->data.bo.bytes ? value->data.bo.bytes : must_calloc(1, 1);
    free(value);
    return bytes;
}

/* Every fence collects all values. A server that fetched them on demand would cache a PE's values
 * at the first get, and miss those put later. */
static void client_fence_start(void)
{
    static const pmix_info_t collect = {.key = PMIX_COLLECT_DATA,
                                        .value = {.type = PMIX_BOOL, .data.flag = true}};
    pmix_proc_t everyone = process(PMIX_RANK_WILDCARD);
    /* Relaxed: no other thread touches it before the call below. */
    atomic_store_explicit(&operation.ended, false, memory_order_relaxed);
    pmix_status_t status = library.Fence_nb(&everyone, 1, &collect, 1, finish_operation, NULL);
    if (status == PMIX_OPERATION_SUCCEEDED)
        finish_operation(PMIX_SUCCESS, NULL);
    else
        check(status, "start a barrier");
}

static bool client_fence_ended(void)
{
    if (!client_alive())
        log_fatal("the launcher has gone");
    if (!operation_ended())
        return false;
    check(operation.status, "complete a barrier");
    return true;
}

static void client_close(void)
{
    if (client_alive())
        library.Finalize(NULL, 0);
}

static void client_abort(int status)
{
    if (client_alive())
        library.Abort(status, "a PE ended the job", NULL, 0);
}

const struct launch_backend launch_pmix = {
    .present = launcher_present,
    .open = client_open,
    .put = client_put,
    .get = client_get,
    .fence_start = client_fence_start,
    .fence_ended = client_fence_ended,
    .fence_sleep = client_sleep,
    .close = client_close,
    .alive = client_alive,
    .abort = client_abort,
};
#else
static const char *refuse(int *pe, int *n_pes)
{
    (void)pe;
    (void)n_pes;
    log_fatal("a PMIx launcher started this program, but Peal was built without PMIx; "
              "use pealrun or mpiexec.hydra, or rebuild Peal with OpenPMIx installed");
}

const struct launch_backend launch_pmix = {.present = launcher_present, .open = refuse};
#endif
