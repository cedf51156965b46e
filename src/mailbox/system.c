#include "mailbox/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/compiler.h"
#include "base/cpu.h"
#include "base/settings.h"

#define SPARE_FILES 16
#define TIME_BEFORE_YIELD (5 * MICROSECOND)

bool mailbox_load_settings(void)
{
    /* Once, since loading writes what other threads may be reading. */
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
    static bool loaded;
    pthread_mutex_lock(&loading);
    if (!loaded)
        loaded = (peal_n_pes() > 0 || settings_load(true)) && cpu_vector_check();
    bool valid = loaded;
    pthread_mutex_unlock(&loading);
    return valid;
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

bool sleep_on(int fd, int other_fd, short events, uint64_t deadline)
{
    struct pollfd both[] = {{fd, events, 0}, {other_fd, events, 0}};
    uint64_t now = clock_now(), left = deadline > now ? deadline - now : 0;
    struct timespec most = {(time_t)(left / SECOND), (long)(left % SECOND)};
    return ppoll(both, COUNT_OF(both), deadline == NEVER ? NULL : &most, NULL) != 0;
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

int sealed_memory(const char *label, size_t size)
{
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
