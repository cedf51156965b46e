/* pealrun: starts a job on this host, and supervises it until every PE has exited. */
#include "base/clock.h"
#include "binding.h"
#include "explain.h"
#include "job.h"
#include "options.h"
#include "orphans.h"
#include "output.h"
#include "pmi_server.h"
#include "report.h"
#include "spawn.h"
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* timeout(1) signals both its child and its group. Signals this close together count as one. */
#define SAME_SIGNAL_MS 200
/* How long a signalled pealrun waits for a reader to take the last output. */
#define LAST_OUTPUT_MS 1000
/* After a successful job, the PEs' children get this long to finish, as a compressor on a pipe may
 * need. */
#define ORPHAN_GRACE_MS 1000

enum {
    POLL_SIGNALS,
    POLL_PARENT,
    POLL_OUTPUT,
    POLL_FIRST_PE,
};

static struct job job;
static int stop_signal;              /* the first terminating signal received */
static int64_t started_at, deadline; /* in now_ms's time; a deadline of 0 is none */
static int output_error;

/* Opens any of 0, 1 and 2 that is closed, so that no pipe or socket gets one of those numbers. */
static void fill_standard_descriptors(void)
{
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) != descriptor)
            die(STATUS_FAILED, "cannot open /dev/null: %s", strerror(errno));
}

static int open_signalfd(sigset_t *inherited_mask)
{
    static const int numbers[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction inherited;
        sigaction(numbers[i], NULL, &inherited);
        if (numbers[i] == SIGHUP && inherited.sa_handler == SIG_IGN) /* under nohup */
            continue;
        signal(numbers[i], SIG_DFL);
        sigaddset(&set, numbers[i]);
    }
    int descriptor = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    if (descriptor < 0)
        die(STATUS_FAILED, "cannot watch for signals: %s", strerror(errno));
    sigaddset(&set, SIGPIPE);
    sigprocmask(SIG_BLOCK, &set, inherited_mask);
    return descriptor;
}

static void explain_job(void)
{
    size_t count;
    struct snapshot *snapshots = snapshots_take(&job, &count);
    uint64_t age = (uint64_t)(now_ms() - started_at) * MILLISECOND;
    output_message(snapshots ? explain(snapshots, count, job.n_pes, age)
                             : allocated(strdup("pealrun: the limits on file size or address space "
                                                "leave no way to see what the PEs are doing\n")));
    free(snapshots);
}

static bool is_terminating(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

static void stop(const struct signalfd_siginfo *info)
{
    int number = (int)info->ssi_signo;
    if (stop_signal)
        return;
    stop_signal = number;
    job.aborted = false;
    /* A terminal's keys signal the whole process group, so the PEs have it already. */
    int to_send = info->ssi_code == SI_KERNEL && number != SIGHUP ? 0 : number;
    if (job.ending)
        job_signal(&job, to_send);
    job_end(&job, STATUS_SIGNAL + number, to_send);
}

static void forward_signal(const struct signalfd_siginfo *info)
{
    static int64_t stop_time;
    int number = (int)info->ssi_signo;
    if (!is_terminating(number)) {
        job_signal(&job, number);
    } else if (!stop_time) {
        stop_time = now_ms();
        stop(info);
    } else if (now_ms() - stop_time >= SAME_SIGNAL_MS) {
        job_signal(&job, SIGKILL);
    }
}

/* Signals are normally handled when the parent forwards them. A terminating signal to the whole
 * process group reaches us directly too, and we act on it at once. Otherwise the PEs that it kills
 * would be reported as failures. */
static void read_signals(const struct pollfd *pollfds)
{
    struct signalfd_siginfo info;
    while (read(pollfds[POLL_SIGNALS].fd, &info, sizeof info) == sizeof info)
        if (is_terminating((int)info.ssi_signo))
            stop(&info);
    bool asked = false;
    ssize_t size;
    while ((size = read(pollfds[POLL_PARENT].fd, &info, sizeof info)) == sizeof info) {
        if (info.ssi_signo == SIGQUIT)
            asked = true;
        else
            forward_signal(&info);
    }
    if (size == 0) { /* the parent has died */
        job_signal(&job, SIGKILL);
        orphans_kill(0);
        _exit(STATUS_SIGNAL + SIGKILL);
    }
    if (asked && job.n_alive > 0)
        explain_job();
}

/* Returns the milliseconds until it must be called again, or -1. */
static int check_timers(void)
{
    if (deadline && !job.ending) {
        int64_t left = deadline - now_ms();
        if (left > 0)
            return left < INT_MAX ? (int)left : INT_MAX;
        explain_job();
        job_add_message(&job, "timed out after %g s", (double)(deadline - started_at) / 1000);
        job_end(&job, STATUS_TIMED_OUT, SIGTERM);
    }
    return job_enforce_end(&job);
}

static void note_exit(int pe, int how)
{
    job.pes[pe].pid = 0;
    job.n_alive--;
    /* Read what the PE sent before it exited. If it failed, read the other PEs' requests too, since
     * one of them may have aborted the job first. */
    pmi_server_serve(&job, pe);
    bool suspect = how != 0 || job.pes[pe].phase == PE_RUNNING;
    for (int other = 0; other < job.n_pes && suspect && !job.ending; other++)
        pmi_server_serve(&job, other);
    job_check_exit(&job, pe, how);
}

static void reap_children(void)
{
    int how;
    for (pid_t pid; (pid = waitpid(-1, &how, WNOHANG)) > 0;)
        for (int pe = 0; pe < job.n_pes; pe++)
            if (job.pes[pe].pid == pid)
                note_exit(pe, how);
}

/* False once forwarding has finished. */
static bool read_output_error(int descriptor)
{
    return read(descriptor, &output_error, sizeof output_error) == sizeof output_error;
}

/* A reader that closes early, as in `| head`, gives the status of SIGPIPE and no message. */
static int output_status(void)
{
    return output_error == EPIPE ? STATUS_SIGNAL + SIGPIPE : STATUS_FAILED;
}

static void supervise(struct pollfd *pollfds)
{
    while (job.n_alive > 0) {
        for (int pe = 0; pe < job.n_pes; pe++)
            pollfds[POLL_FIRST_PE + pe] = (struct pollfd){job.pes[pe].socket, POLLIN, 0};
        if (poll(pollfds, POLL_FIRST_PE + (nfds_t)job.n_pes, check_timers()) < 0 && errno != EINTR)
            die(STATUS_FAILED, "cannot watch the PEs: %s", strerror(errno));

        for (int pe = 0; pe < job.n_pes; pe++)
            if (pollfds[POLL_FIRST_PE + pe].revents)
                pmi_server_serve(&job, pe);
        if (pollfds[POLL_SIGNALS].revents || pollfds[POLL_PARENT].revents) {
            read_signals(pollfds);
            reap_children();
        }
        if (pollfds[POLL_OUTPUT].revents && read_output_error(pollfds[POLL_OUTPUT].fd))
            job_end(&job, output_status(), SIGTERM);
        job_check_barrier(&job);
    }
}

static void await_output(struct pollfd *pollfds)
{
    output_finish(job.messages);
    while (poll(pollfds, POLL_FIRST_PE, stop_signal ? LAST_OUTPUT_MS : -1) != 0) {
        read_signals(pollfds);
        if (pollfds[POLL_OUTPUT].revents && !read_output_error(pollfds[POLL_OUTPUT].fd))
            return;
    }
}

int main(int argc, char **argv)
{
    fill_standard_descriptors();
    struct options options = options_parse(argc, argv);
    report_open(&options);
    sigset_t inherited_mask;
    int signals = open_signalfd(&inherited_mask), parent = supervisor_fork(signals);
    started_at = now_ms();
    deadline = options.timeout_ms ? started_at + options.timeout_ms : 0;

    job.n_pes = options.n_pes;
    job.pes = allocated(calloc((size_t)job.n_pes, sizeof *job.pes));
    struct pollfd *pollfds = allocated(calloc(POLL_FIRST_PE + (size_t)job.n_pes, sizeof *pollfds));
    if (options.bind)
        binding_plan(job.n_pes, &options.placement);
    if (options.reports_bindings)
        binding_report(job.n_pes);
    pmi_server_init(&job);
    output_init(job.n_pes);

    pollfds[POLL_SIGNALS] = (struct pollfd){signals, POLLIN, 0};
    pollfds[POLL_PARENT] = (struct pollfd){parent, POLLIN, 0};
    spawn_job(&job, &options, &inherited_mask);
    pollfds[POLL_OUTPUT] = (struct pollfd){output_start(), POLLIN, 0};

    supervise(pollfds);
    struct orphans_killed killed = orphans_kill(job.ending ? 0 : ORPHAN_GRACE_MS);
    if (killed.count && job.status == 0)
        job_add_message(&job, "killed %d process%s that the PEs left running, %s %s", killed.count,
                        killed.count > 1 ? "es" : "", killed.count > 1 ? "such as" : "named",
                        killed.name);
    report_close(&job, &options);
    await_output(pollfds);
    free(pollfds);

    if (output_error && job.status == 0)
        job.status = output_status();
    if (output_error && output_error != EPIPE)
        die(job.status, "cannot write the job's output: %s", strerror(output_error));
    if (stop_signal == SIGINT) /* a shell stops a loop only if its child dies of SIGINT */
        die_of_signal(SIGINT);
    return job.status;
}
