#include "mailbox/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/compiler.h"
#include "base/cpu.h"
#include "base/log.h"
#include "base/settings.h"

#define SPARE_FILES 16
#define TIME_BEFORE_YIELD (5 * MICROSECOND)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void mailbox_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void mailbox_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

bool lock_within(pthread_mutex_t *lock, uint64_t nanoseconds)
{
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    nanoseconds += (uint64_t)end.tv_nsec;
    end = (struct timespec){end.tv_sec + (time_t)(nanoseconds / SECOND),
                            (long)(nanoseconds % SECOND)};
    return pthread_mutex_timedlock(lock, &end) == 0;
}

bool mailbox_lock_at_exit(void)
{
    return lock_within(&mutex, EXIT_LOCK_TIMEOUT);
}

static atomic_int backlogs; /* relaxed: it guards nothing */

void mailbox_count_backlog(int change)
{
    atomic_fetch_add_explicit(&backlogs, change, memory_order_relaxed);
}

__attribute__((destructor)) static void report_backlogs(void)
{
    if (atomic_load_explicit(&backlogs, memory_order_relaxed) > 0)
        log_line("exiting discards mailbox messages that were still waiting for room; closing "
                 "first would have sent them");
}

static void start_child(void)
{
    atomic_store_explicit(&backlogs, 0, memory_order_relaxed);
    mailbox_unlock();
}

static void guard_forks(void)
{
    pthread_atfork(mailbox_lock, mailbox_unlock, start_child);
}

bool mailbox_load_settings(void)
{
    static pthread_once_t guarded = PTHREAD_ONCE_INIT;
    pthread_once(&guarded, guard_forks);
    wait_outside_expect();
    return settings_load_once() && cpu_vector_check();
}

bool inactivity_is_within(struct inactivity_timer *linger, uint64_t progress, uint64_t limit)
{
    uint64_t now = clock_now();
    if (!linger->deadline || progress > linger->progress)
        *linger = (struct inactivity_timer){progress, limit == NEVER ? NEVER : now + limit};
    return now < linger->deadline;
}

/* As in a job's waits: a yield to a thread that computes loses a whole time slice, while a sleeper
 * is woken at once. So after such a yield, waits sleep in its place for a while. */
bool keep_spinning(uint64_t now, uint64_t idle, uint64_t spin)
{
    static THREAD_LOCAL uint64_t no_yield_until;
    if (idle >= spin || idle < TIME_BEFORE_YIELD)
        return idle < spin;
    if (now < no_yield_until)
        return spin == NEVER;
    sched_yield();
    uint64_t lost = clock_now() - now;
    if (lost > MILLISECOND)
        no_yield_until = now + 8 * size_min(lost, 4 * MILLISECOND);
    return true;
}

bool sleep_on(const struct wait_reason *reason, int fd, int other_fd, short events,
              uint64_t deadline)
{
    char awaited[128];
    (void)snprintf(awaited, sizeof awaited, "%s %s", reason->awaited, reason->address);
    uint64_t wake_at = size_min(
        deadline, wait_outside_begin(reason->routine, awaited, reason->since, reason->kind));
    struct pollfd both[] = {{fd, events, 0}, {other_fd, events, 0}};
    uint64_t now = clock_now(), left = wake_at > now ? wake_at - now : 0;
    struct timespec most = {(time_t)(left / SECOND), (long)(left % SECOND)};
    int ready = ppoll(both, COUNT_OF(both), wake_at == NEVER ? NULL : &most, NULL);
    wait_outside_end();
    return ready != 0 || wake_at < deadline;
}

static struct rlimit file_limits(void)
{
    struct rlimit limits = {0};
    getrlimit(RLIMIT_NOFILE, &limits);
    return limits;
}

bool files_raise_limit(void)
{
    struct rlimit limits = file_limits();
    if (limits.rlim_cur >= limits.rlim_max)
        return false;
    limits.rlim_cur = size_min(2 * limits.rlim_cur + SPARE_FILES, limits.rlim_max);
    return setrlimit(RLIMIT_NOFILE, &limits) == 0;
}

bool files_make_room(int newest)
{
    while ((rlim_t)newest + SPARE_FILES >= file_limits().rlim_cur)
        if (!files_raise_limit())
            return false;
    return true;
}

uint64_t files_hard_limit(void)
{
    return file_limits().rlim_max;
}

uint64_t file_size_limit(void)
{
    struct rlimit limits = {0};
    getrlimit(RLIMIT_FSIZE, &limits);
    return limits.rlim_cur;
}

int sealed_memory(const char *label, size_t size)
{
    if (size > file_size_limit()) { /* ftruncate would raise SIGXFSZ */
        errno = EFBIG;
        return -1;
    }
    int fd;
    do
        fd = memfd_create(label, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    while (fd < 0 && errno == EMFILE && files_raise_limit());
    /* Shrunk, it would kill with SIGBUS whoever touched the lost part. */
    if (fd >= 0 && (ftruncate(fd, (off_t)size) != 0 ||
                    fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)) {
        close_quietly(fd);
        return -1;
    }
    return fd;
}

void close_quietly(int fd)
{
    int before = errno;
    if (fd >= 0)
        close(fd);
    errno = before;
}
