#include "supervisor.h"

#include "orphans.h"
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

void die_of_signal(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    _exit(STATUS_SIGNAL + number);
}

static _Noreturn void relay(int signals, int signal_pipe, pid_t supervisor)
{
    int how = 0;
    while (waitpid(supervisor, &how, WNOHANG) == 0) {
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, -1);
        for (struct signalfd_siginfo info; read(signals, &info, sizeof info) == sizeof info;)
            if (info.ssi_signo != SIGCHLD && write(signal_pipe, &info, sizeof info) < 0)
                break;
    }
    orphans_kill(0);
    if (WIFSIGNALED(how))
        die_of_signal(WTERMSIG(how));
    _exit(WEXITSTATUS(how));
}

int supervisor_fork(int signals)
{
    int signal_pipe[2];
    orphans_adopt();
    pid_t supervisor = pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) == 0 ? fork() : -1;
    if (supervisor < 0)
        die(STATUS_FAILED, "cannot start the job: %s", strerror(errno));
    close(signal_pipe[supervisor == 0]);
    if (supervisor > 0)
        relay(signals, signal_pipe[1], supervisor);
    prctl(PR_SET_NAME, "peal-supervisor"); /* so that `killall -9 pealrun` leaves one of the two */
    prctl(PR_SET_PDEATHSIG, SIGCONT);      /* wakes a suspended supervisor when the parent dies */
    orphans_adopt();
    return signal_pipe[0];
}
