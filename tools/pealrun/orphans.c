/* PEs stay in pealrun's process group, so that terminal input and job control work. There is then
 * no separate group to kill. So pealrun becomes a subreaper, which inherits the PEs' orphans, and
 * kills those. */
#include "orphans.h"

#include "launch/pmi_wire.h"
#include "proc.h"
#include "support.h"

#include <dirent.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define GENERATIONS_MAX 64

/* Whether this process had children before it ran pealrun, as after `> >(tee log)`. Their orphans
 * could not be told from the job's, so the parent process then adopts none. */
static bool had_children;

static bool has_children(void)
{
    siginfo_t info;
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* A child's process id cannot be reused until we reap it, so we never kill an unrelated process. */
static void kill_children(struct orphans_killed *killed)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        long pid;
        if (!pmi_number(entry->d_name, 1, INT_MAX, &pid))
            continue;
        struct process_status status = process_status((pid_t)pid);
        if (status.parent != getpid() || waitpid((pid_t)pid, NULL, WNOHANG) != 0 ||
            kill((pid_t)pid, SIGKILL) != 0)
            continue;
        waitpid((pid_t)pid, NULL, 0);
        if (killed->count++ == 0)
            memcpy(killed->name, status.name, sizeof killed->name);
    }
    closedir(processes);
}

void orphans_adopt(void)
{
    had_children = has_children();
    if (!had_children)
        prctl(PR_SET_CHILD_SUBREAPER, 1);
}

struct orphans_killed orphans_kill(int grace_ms)
{
    struct orphans_killed killed = {0};
    for (int64_t start = now_ms(); !had_children && now_ms() - start < grace_ms;) {
        pid_t reaped = waitpid(-1, NULL, WNOHANG);
        if (reaped < 0)
            break;
        if (reaped == 0)
            usleep(2000);
    }
    for (int round = 0; round < GENERATIONS_MAX && !had_children && has_children(); round++)
        kill_children(&killed);
    return killed;
}
