/* Chooses the launcher's backend, checks arguments, and lets one thread at a time talk to it. */
#include "launch/launch.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "base/wait_outside.h"
#include "launch/backend.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_LENGTH_MAX 24
#define MAX_ANCESTORS 256 /* bounds a search, should processes come and go during it */
#define CLAIM_FD_MIN 100  /* above the numbers that a shell script is likely to reuse */
#define OUTPUT_DRAIN_MS 500
#define PROGRESS_INTERVAL (200 * MICROSECOND)
/* A sleep in a fence is limited to this, because another thread's get may read the reply that ends
 * the fence. */
#define IDLE_INTERVAL (100 * MILLISECOND)

/* Error-checking, so that a fence inside a fence's progress function is reported and does not
 * hang. `fence_lock` is held throughout a fence, and is taken first. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_mutex_t fence_lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* Written once, under `lock`, before `connection` is set. */
static struct {
    bool is_open;
    const char *launcher;
    int pe, n_pes;
    pid_t process;
} job = {.launcher = "none", .n_pes = 1};

/* NULL without a launcher, before open and after close. Stored with release and loaded with
 * acquire, so that a call that takes no lock sees `job` filled in. */
static const struct launch_backend *_Atomic connection;
static atomic_bool aborted; /* relaxed: it guards no data */

/* A program that a PE starts inherits the launcher's variables, but is not that PE. So a PE claims
 * its rank by holding an empty memfd of this name, and its descendants look for it. Setting a
 * variable would be simpler, but other threads may be reading the environment.
 *
 * A launcher that the PE itself starts changes these variables, so its processes are PEs again. */
static struct text claim_name(void)
{
    static const char *const variables[] = {"PMI_RANK",      "PMI_SIZE",      "PMIX_RANK",
                                            "SLURM_PROCID",  "SLURM_STEP_ID", "SLURM_JOB_ID",
                                            "PMIX_NAMESPACE"};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = environment_get(variables[i]);
        hash = hash_mix(hash_text(hash, value ? value : ""), 0);
    }
    struct text name = {0};
    text_add(&name, "peal-rank-%016llx", (unsigned long long)hash);
    return name;
}

/* The descriptor stays open across exec, so that a child still finds the claim after the PE has
 * exited. */
static void claim_rank(void)
{
    int file = memfd_create(claim_name().chars, 0);
    if (file >= 0 && fcntl(file, F_DUPFD, CLAIM_FD_MIN) >= 0)
        close(file);
}

static bool holds(const char *process, const char *name)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%s/fd", process);
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));) {
        char target[64] = "";
        found = readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) > 0 &&
                strstr(target, name);
    }
    closedir(folder);
    return found;
}

/* Replaces a process id with its parent's. False if there is no parent. */
static bool step_to_parent(char process[static 16])
{
    char line[256];
    text_read_file(line, sizeof line, "/proc/%s/stat", process);
    /* The line starts "PID (NAME) STATE PARENT", and the name may hold anything. */
    const char *name_end = strrchr(line, ')');
    return name_end && sscanf(name_end, ") %*c %15[0-9]", process) == 1 && *process != '0';
}

/* Ancestors count too, since Python and others close every descriptor in a child. */
static bool claim_is_inherited(void)
{
    struct text name = claim_name();
    char process[16] = "self";
    for (int i = 0; !holds(process, name.chars); i++)
        if (i == MAX_ANCESTORS || !step_to_parent(process))
            return false;
    return true;
}

/* Why the processes that a launcher started cannot reach each other, or NULL. Running each as a job
 * of one PE would look like success, so this is an error. */
static const char *find_launcher_fault(void)
{
    if (environment_number("PMI_SIZE") > 1)
        return "PMI_SIZE tells of several PEs, but PMI_FD is not the launcher's socket; "
               "a wrapper must leave that descriptor open";
    if (environment_get("PMI_PORT"))
        return "the launcher offers PMI on a port, and Peal needs a descriptor; leave out "
               "-pmi-port";
    if (environment_number("SLURM_STEP_NUM_TASKS") > 1)
        return "srun started several tasks without PMI, so they cannot form a job; "
               "use srun --mpi=pmix, or pealrun -n 1 for a job in each task";
    return NULL;
}

/* NULL in a forked child too. It shares the PE's socket and runs its exit handlers, but must not
 * use the connection. */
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
    return atomic_load_explicit(&connection, memory_order_acquire) || launch_pmi1.present() ||
           ((launch_pmix.present() || find_launcher_fault()) && !claim_is_inherited());
}

/* PMI-1 comes first. PMIx's variables may be left over from an outer launcher, but PMI-1's socket
 * cannot be, so pealrun can start a job from inside another launcher's job. */
static void connect_to_launcher(void)
{
    const struct launch_backend *backend = launch_pmi1.present() ? &launch_pmi1 : &launch_pmix;
    if (!backend->present())
        log_fatal("%s", find_launcher_fault());
    claim_rank();
    job.launcher = backend->open(&job.pe, &job.n_pes);
    job.process = getpid();
    atomic_store_explicit(&connection, backend, memory_order_release);
}

void launch_open(int *pe, int *n_pes)
{
    take_lock(&lock, __func__);
    if (!job.is_open && launch_present())
        connect_to_launcher();
    job.is_open = true;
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
    /* Relaxed: clearing it publishes nothing. */
    const struct launch_backend *backend =
        atomic_exchange_explicit(&connection, NULL, memory_order_relaxed);
    if (backend)
        backend->close();
    pthread_mutex_unlock(&lock);
    pthread_mutex_unlock(&fence_lock);
}

const char *launch_name(void)
{
    return job.launcher;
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
    backend->fence_start();
    pthread_mutex_unlock(&lock);
    for (uint64_t since = clock_now(); !fence_ended();) {
        if (progress)
            progress();
        wait_outside_begin("the launcher's barrier",
                           "a PE that is late to initialize or finalize, or that has exited", since,
                           OUTSIDE_OWED);
        backend->fence_sleep(progress ? PROGRESS_INTERVAL : IDLE_INTERVAL);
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
    return !backend || backend->alive();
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
    if (!backend || atomic_exchange_explicit(&aborted, true, memory_order_relaxed))
        return;
    await_output_drained();
    backend->abort(status);
}
