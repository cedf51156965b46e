/* Chooses the launcher's backend, checks arguments, and lets one thread at a time talk to it. */
#include "launch/launch.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/wait_outside.h"
#include "launch/backend.h"
#include "launch/claim.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_LENGTH_MAX 24
#define OUTPUT_DRAIN_MS 500
#define PROGRESS_INTERVAL_NS 200000
/* Bounded, because another thread's get may consume the reply that ends the fence. */
#define IDLE_INTERVAL_NS 100000000

/* Error-checking, so that a fence inside a fence's progress function is reported and does not
 * hang. `fence_lock` is held throughout a fence, and is taken first. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_mutex_t fence_lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* Written once, under the lock, before `connection`. */
static struct {
    const char *launcher;
    int pe, n_pes;
    pid_t process;
} job;

/* NULL before open and after close. The release in launch_open publishes `job` to the calls that
 * take no lock, which load this with acquire. */
static const struct launch_backend *_Atomic connection;
static atomic_bool aborted; /* relaxed: it publishes nothing */

/* PMI-1 comes first: environment variables may be left over from an outer launcher, but a socket
 * cannot be. So pealrun can start a job from within another launcher's. */
static const struct launch_backend *find_backend(void)
{
    if (launch_pmi1.present())
        return &launch_pmi1;
    const struct launch_backend *named = launch_pmix.present() ? &launch_pmix : &launch_unreachable;
    return named->present() && !claim_is_inherited() ? named : &launch_alone;
}

/* A forked child shares the PE's socket and runs its exit handlers, but must not speak for it. */
static const struct launch_backend *own_connection(void)
{
    const struct launch_backend *backend = atomic_load_explicit(&connection, memory_order_acquire);
    return backend && job.process == getpid() ? backend : NULL;
}

static void take_lock(pthread_mutex_t *mutex, const char *routine)
{
    if (pthread_mutex_lock(mutex) != 0)
        log_fatal("%s: called inside another call to the launcher", routine);
}

static const struct launch_backend *lock_connection(const char *routine)
{
    const struct launch_backend *backend = own_connection();
    if (!backend)
        log_fatal("%s: this process is not connected to a launcher", routine);
    take_lock(&lock, routine);
    return backend;
}

static void check_name(const char *routine, const char *name)
{
    size_t length = strlen(name);
    if (length == 0 || length > NAME_LENGTH_MAX || strpbrk(name, " =\t\n"))
        log_fatal("%s: \"%s\" is not 1 to %d characters without spaces or '='", routine, name,
                  NAME_LENGTH_MAX);
}

bool launch_present(void)
{
    const struct launch_backend *backend = atomic_load_explicit(&connection, memory_order_acquire);
    return (backend ? backend : find_backend()) != &launch_alone;
}

void launch_open(int *pe, int *n_pes)
{
    take_lock(&lock, __func__);
    if (!job.launcher) {
        const struct launch_backend *backend = find_backend();
        if (backend != &launch_alone)
            claim_rank();
        job.launcher = backend->open(&job.pe, &job.n_pes);
        job.process = getpid();
        atomic_store_explicit(&connection, backend, memory_order_release);
    }
    *pe = job.pe;
    *n_pes = job.n_pes;
    pthread_mutex_unlock(&lock);
}

void launch_close(void)
{
    /* After an abort the lock may be held for ever, and the launcher need not answer. */
    if (!own_connection() || atomic_load_explicit(&aborted, memory_order_relaxed))
        return;
    take_lock(&fence_lock, __func__);
    take_lock(&lock, __func__);
    const struct launch_backend *backend =
        atomic_exchange_explicit(&connection, NULL, memory_order_relaxed);
    if (backend && backend->close)
        backend->close();
    pthread_mutex_unlock(&lock);
    pthread_mutex_unlock(&fence_lock);
}

const char *launch_name(void)
{
    return job.launcher ? job.launcher : "none";
}

void launch_put(const char *name, const void *value, size_t size)
{
    check_name(__func__, name);
    lock_connection(__func__)->put(name, value, size);
    pthread_mutex_unlock(&lock);
}

void *launch_get(int pe, const char *name, size_t *size)
{
    check_name(__func__, name);
    const struct launch_backend *backend = lock_connection(__func__);
    size_t found = 0;
    void *value = pe >= 0 && pe < job.n_pes ? backend->get(pe, name, &found) : NULL;
    pthread_mutex_unlock(&lock);
    if (!value)
        log_fatal("%s: PE %d has not published \"%s\"", __func__, pe, name);
    if (size)
        *size = found;
    return value;
}

static bool fence_ended(void)
{
    bool ended = lock_connection("launch_fence")->fence_ended();
    pthread_mutex_unlock(&lock);
    return ended;
}

void launch_fence(void (*progress)(void))
{
    take_lock(&fence_lock, __func__);
    const struct launch_backend *backend = lock_connection(__func__);
    if (backend->fence_start)
        backend->fence_start();
    pthread_mutex_unlock(&lock);
    for (uint64_t since = clock_now(); backend->fence_start && !fence_ended();) {
        if (progress)
            progress();
        wait_outside_begin("the launcher's barrier",
                           "a PE that is late to initialize or finalize, or that has exited", since,
                           OUTSIDE_OWED);
        backend->fence_sleep(progress ? PROGRESS_INTERVAL_NS : IDLE_INTERVAL_NS);
        wait_outside_end();
    }
    pthread_mutex_unlock(&fence_lock);
}

void launch_set_running(bool running)
{
    const struct launch_backend *backend = own_connection();
    if (backend && backend->set_running)
        backend->set_running(running);
}

bool launch_alive(void)
{
    const struct launch_backend *backend = own_connection();
    return !backend || !backend->alive || backend->alive();
}

void launch_require(void)
{
    if (!launch_alive())
        log_fatal("the launcher has gone");
}

static bool has_unread_bytes(int descriptor)
{
    struct stat file;
    int count;
    return fstat(descriptor, &file) == 0 && S_ISFIFO(file.st_mode) &&
           ioctl(descriptor, FIONREAD, &count) == 0 && count > 0;
}

/* Hydra drops the output that it has not read when the abort arrives, which is usually the error
 * message. */
static void await_output_drained(void)
{
    for (int waited = 0; waited < OUTPUT_DRAIN_MS &&
                         (has_unread_bytes(STDOUT_FILENO) || has_unread_bytes(STDERR_FILENO));
         waited++)
        usleep(1000);
}

void launch_abort(int status)
{
    const struct launch_backend *backend = own_connection();
    if (!backend || atomic_exchange_explicit(&aborted, true, memory_order_relaxed) ||
        !backend->abort)
        return;
    await_output_drained();
    backend->abort(status);
}
