#include "mailbox/process.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/cpu.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/resources.h"
#include "base/settings.h"
#include "base/wait_outside.h"

#define SPARE_FILES 16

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
    struct timespec end = clock_timespec(clock_read(CLOCK_REALTIME) + nanoseconds);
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

bool files_raise_limit(void)
{
    rlim_t limit = resources_limit(RLIMIT_NOFILE).rlim_cur;
    return resources_raise_limit(RLIMIT_NOFILE, 2 * limit + SPARE_FILES);
}

bool files_make_room(int newest)
{
    while ((rlim_t)newest + SPARE_FILES >= resources_limit(RLIMIT_NOFILE).rlim_cur)
        if (!files_raise_limit())
            return false;
    return true;
}

int mailbox_create_memory(const char *label, size_t size)
{
    int fd;
    do
        fd = memory_create(label, size);
    while (fd < 0 && errno == EMFILE && files_raise_limit());
    return fd;
}
