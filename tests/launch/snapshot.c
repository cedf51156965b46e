/* Starting and finalizing leave the process as it was. With the argument "custom", it first gets
 * handlers, a mask and a signal stack of its own. */
#include <dirent.h>
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <sched.h>
#include <shmem.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/check.h"

static unsigned long long bits_of(const sigset_t *set)
{
    unsigned long long bits = 0;
    for (int number = 1; number < NSIG; number++)
        bits |= (unsigned long long)(sigismember(set, number) == 1) << (number - 1);
    return bits;
}

static void describe_signals(FILE *out)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        /* The C library adds a flag of its own to any action that it is given. */
        int flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER | SA_NOCLDSTOP;
        if (sigaction(number, NULL, &action) == 0)
            fprintf(out, "signal %d: %p %x %llx\n", number, (void *)action.sa_handler,
                    action.sa_flags & flags, bits_of(&action.sa_mask));
    }
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    fprintf(out, "mask: %llx\n", bits_of(&mask));
    stack_t stack;
    sigaltstack(NULL, &stack);
    fprintf(out, "signal stack: %p %zu %d\n", stack.ss_sp, stack.ss_size, stack.ss_flags);
}

static void describe_settings(FILE *out)
{
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &cpus))
            fprintf(out, "CPU %d\n", cpu);
    for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
        struct rlimit limit;
        if (resource != RLIMIT_NOFILE && getrlimit(resource, &limit) == 0)
            fprintf(out, "limit %d: %zu %zu\n", resource, (size_t)limit.rlim_cur,
                    (size_t)limit.rlim_max);
    }
    mode_t mask = umask(077);
    umask(mask);
    char name[16] = "", folder[4096] = "";
    int on_death = 0, reaps = 0;
    prctl(PR_GET_NAME, name);
    prctl(PR_GET_PDEATHSIG, &on_death);
    prctl(PR_GET_CHILD_SUBREAPER, &reaps);
    fprintf(out, "umask %o, name %s, folder %s\n", mask, name, getcwd(folder, sizeof folder));
    fprintf(out, "slack %d, dumpable %d, no huge pages %d, on death %d, reaps %d\n",
            prctl(PR_GET_TIMERSLACK, 0, 0, 0, 0), prctl(PR_GET_DUMPABLE, 0, 0, 0, 0),
            prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0), on_death, reaps);
    fprintf(out, "policy %d, priority %d, locale %s, rounding %d\n", sched_getscheduler(0),
            getpriority(PRIO_PROCESS, 0), setlocale(LC_ALL, NULL), fegetround());
}

/* A line for each fact. The addresses show a variable that was set and then put back. */
static char *snapshot(void)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    describe_signals(out);
    describe_settings(out);
    fprintf(out, "environment at %p\n", (void *)environ);
    for (char **entry = environ; *entry; entry++)
        fprintf(out, "%p %.*s\n", (void *)*entry, (int)strcspn(*entry, "="), *entry);
    fclose(out);
    return text;
}

static void compare(const char *when, const char *before)
{
    char *now = snapshot();
    size_t line = 0, at = 0;
    for (; before[at] && before[at] == now[at]; at++)
        line = before[at] == '\n' ? at + 1 : line;
    if (before[at] != now[at])
        FAIL("%s: %.300s", when, now + line);
    free(now);
}

/* Otherwise a signal that the program blocks, to wait for it, would go to one of them. */
static void check_other_threads(void)
{
    DIR *folder = opendir("/proc/self/task");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char path[300], line[256];
        snprintf(path, sizeof path, "/proc/self/task/%s/status", entry->d_name);
        long thread = strtol(entry->d_name, NULL, 10);
        FILE *status = thread && thread != getpid() ? fopen(path, "r") : NULL;
        unsigned long long wanted = 1 << (SIGHUP - 1) | 1 << (SIGUSR1 - 1) | 1 << (SIGTERM - 1);
        while (status && fgets(line, sizeof line, status))
            if (strncmp(line, "SigBlk:", 7) == 0 && (~strtoull(line + 7, NULL, 16) & wanted))
                FAIL("a thread takes signals: %.300s", line);
        if (status)
            fclose(status);
    }
    if (folder)
        closedir(folder);
}

static void ignore(int number)
{
    (void)number;
}

static void customize(void)
{
    static char room[1 << 16];
    static const int numbers[] = {SIGHUP, SIGILL, SIGFPE, SIGPIPE, SIGALRM, SIGCHLD};
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    struct sigaction action = {.sa_handler = ignore, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaddset(&action.sa_mask, SIGUSR2);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL);
    setenv("SNAPSHOT_OWN", "1", 1); /* moves the list to memory that the next addition may free */
}

static rlim_t open_files(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

static void communicate(void)
{
    size_t size = 1 << 18;
    char *block = shmem_calloc(2, size);
    shmem_putmem(block, block + size, size, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_free(block);
}

static void keep_errno(const char *when, void (*call)(void))
{
    errno = EDOM;
    call();
    if (errno != EDOM)
        FAIL("%s: errno has changed", when);
}

int main(int argc, char **argv)
{
    if (errno != 0)
        FAIL("before main: %s", strerror(errno));
    if (argc > 1 && strcmp(argv[1], "custom") == 0)
        customize();
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = 200; /* fewer than a job asks for */
    setrlimit(RLIMIT_NOFILE, &limit);

    char *before = snapshot();
    for (int round = 0; round < 2; round++) {
        keep_errno("after initializing", shmem_init);
        compare("after initializing", before);
        communicate();
        compare("after communicating", before);
        check_other_threads();
        keep_errno("after finalizing", shmem_finalize);
        compare("after finalizing", before);
        if (open_files() != limit.rlim_cur)
            FAIL("after finalizing: the limit on open files has changed");
    }
    free(before);
    return 0;
}
