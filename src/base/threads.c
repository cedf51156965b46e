#include "base/threads.h"

#include <dirent.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/log.h"
#include "base/signals.h"
#include "base/text.h"

#define BIT(signal) (UINT64_C(1) << ((signal)-1))
/* The signals that a timer or another process might send. A handler for one could wake a thread. */
#define WAKING_SIGNALS                                                                      \
    (BIT(SIGINT) | BIT(SIGTERM) | BIT(SIGUSR1) | BIT(SIGUSR2) | BIT(SIGALRM) | BIT(SIGIO) | \
     BIT(SIGCHLD) | BIT(SIGVTALRM) | ~(BIT(SIGRTMIN) - 1))

void thread_at_exit(struct thread_exit *hook, void *value)
{
    lock_acquire(&hook->lock);
    bool has_key = hook->has_key || pthread_key_create(&hook->key, hook->release) == 0;
    hook->has_key = has_key;
    lock_release(&hook->lock);
    if (!has_key || pthread_setspecific(hook->key, value) != 0)
        log_fatal("the process is out of thread-specific keys");
}

struct list {
    pid_t *threads;
    size_t count;
};

static struct list earlier, helpers;

static bool has(const struct list *list, pid_t thread)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->threads[i] == thread)
            return true;
    return false;
}

static void add(struct list *list, pid_t thread)
{
    list->threads = must_realloc(list->threads, (list->count + 1) * sizeof thread);
    list->threads[list->count++] = thread;
}

/* Empty if the kernel does not say. */
static struct list list_threads(void)
{
    struct list list = {0};
    DIR *folder = opendir("/proc/self/task");
    if (!folder)
        return list;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            add(&list, (pid_t)strtol(entry->d_name, NULL, 10));
    closedir(folder);
    return list;
}

void threads_expect_helpers(void)
{
    free(earlier.threads);
    earlier = list_threads();
}

void threads_note_helpers(void)
{
    struct list now = list_threads(), kept = {0};
    for (size_t i = 0; i < now.count && earlier.count; i++)
        if (!has(&earlier, now.threads[i]) || has(&helpers, now.threads[i]))
            add(&kept, now.threads[i]);
    free(now.threads);
    free(helpers.threads);
    helpers = kept;
}

/* The program may have started a thread at the same time as a helper, so check the signal mask too.
 * signals_block blocks SIGPWR but not SIGNAL_LEFT_OPEN, which a program is unlikely to do. */
static bool is_helper(pid_t thread, const char *status)
{
    static const char name[] = "Name:\tpeal-progress\n";
    uint64_t blocked =
        text_number_after(status, "SigBlk:", 16, 0) & (BIT(SIGPWR) | BIT(SIGNAL_LEFT_OPEN));
    return (has(&helpers, thread) || strncmp(status, name, strlen(name)) == 0) &&
           blocked == BIT(SIGPWR);
}

/* Whether the thread is in a futex wait that has no timeout, and that only this process can end:
 * the futex is private, or the wait is a pthread_join. */
static bool is_parked(pid_t thread, const struct list *all)
{
    char call[256], *at;
    text_read_file(call, sizeof call, "/proc/self/task/%d/syscall", thread);
    if (strtol(call, &at, 10) != SYS_futex)
        return false;
    uint64_t arguments[4];
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = strtoull(at, &at, 16);
    int op = (int)arguments[1], command = op & FUTEX_CMD_MASK;
    return (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) && !arguments[3] &&
           ((op & FUTEX_PRIVATE_FLAG) || has(all, (pid_t)arguments[2]));
}

static bool has_waking_handler(const char *status)
{
    return text_number_after(status, "SigCgt:", 16, 0) & WAKING_SIGNALS;
}

bool threads_may_be_signalled(void)
{
    char status[8192];
    text_read_file(status, sizeof status, "/proc/self/task/%d/status", gettid());
    return has_waking_handler(status);
}

bool threads_are_parked(bool (*is_excused)(pid_t thread), uint64_t *fingerprint)
{
    struct list all = list_threads();
    bool parked = all.count > 0;
    for (size_t i = 0; i < all.count && parked; i++) {
        pid_t thread = all.threads[i];
        if (is_excused(thread))
            continue;
        char status[8192];
        text_read_file(status, sizeof status, "/proc/self/task/%d/status", thread);
        if (is_helper(thread, status))
            continue;
        /* A thread that runs and parks again raises this count. */
        uint64_t sleeps = text_number_after(status, "\nvoluntary_ctxt_switches:", 10, 0);
        /* Check the state too: a thread that a debugger has stopped still shows the futex call. */
        parked = sleeps && strstr(status, "\nState:\tS") && !has_waking_handler(status) &&
                 is_parked(thread, &all);
        *fingerprint = hash_mix(hash_mix(*fingerprint, (uint64_t)thread), sleeps);
    }
    free(all.threads);
    return parked;
}
