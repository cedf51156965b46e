/* Chooses the launcher's backend, checks arguments, and lets one thread at a time talk to it. */
#include "launch/launch.h"

#include "base/log.h"
#include "launch/backend.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define NAME_LENGTH_MAX 24

/* The first that is present is used; the last always is. */
static const struct launch_backend *const backends[] = {&launch_pmi1, &launch_alone};

/* Error-checking, so that a call from a fence's progress function is reported and does not hang. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* Written once, under the lock, before `connection`. */
static struct {
    const char *launcher;
    int pe, n_pes;
    pid_t process;
} job;

/* NULL before open and after close. Its store publishes `job` to the calls that take no lock. */
static const struct launch_backend *_Atomic connection;
static atomic_bool aborted;

static const struct launch_backend *find_backend(void)
{
    for (size_t i = 0; i + 1 < COUNT_OF(backends); i++)
        if (backends[i]->present())
            return backends[i];
    return backends[COUNT_OF(backends) - 1];
}

/* A forked child shares the PE's socket and runs its exit handlers, but must not speak for it. */
static const struct launch_backend *own_connection(void)
{
    const struct launch_backend *backend = atomic_load(&connection);
    return backend && job.process == getpid() ? backend : NULL;
}

static void take_lock(const char *routine)
{
    if (pthread_mutex_lock(&lock) != 0)
        log_fatal("%s: called inside another call to the launcher", routine);
}

static const struct launch_backend *lock_connection(const char *routine)
{
    const struct launch_backend *backend = own_connection();
    if (!backend)
        log_fatal("%s: this process is not connected to a launcher", routine);
    take_lock(routine);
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
    return find_backend() != &launch_alone;
}

void launch_open(int *pe, int *n_pes)
{
    take_lock(__func__);
    if (!job.launcher) {
        const struct launch_backend *backend = find_backend();
        job.launcher = backend->open(&job.pe, &job.n_pes);
        job.process = getpid();
        atomic_store(&connection, backend);
    }
    *pe = job.pe;
    *n_pes = job.n_pes;
    pthread_mutex_unlock(&lock);
}

void launch_close(void)
{
    /* After an abort the lock may be held for ever, and the launcher need not answer. */
    if (!own_connection() || atomic_load(&aborted))
        return;
    take_lock(__func__);
    const struct launch_backend *backend = atomic_exchange(&connection, NULL);
    if (backend && backend->close)
        backend->close();
    pthread_mutex_unlock(&lock);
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

void launch_fence(void (*progress)(void))
{
    lock_connection(__func__)->fence(progress);
    pthread_mutex_unlock(&lock);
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

void launch_abort(int status)
{
    const struct launch_backend *backend = own_connection();
    if (backend && !atomic_exchange(&aborted, true) && backend->abort)
        backend->abort(status);
}
