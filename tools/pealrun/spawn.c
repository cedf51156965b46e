/* Gives each PE its limits, descriptors, environment and cores, and runs the program. */
#include "spawn.h"

#include "base/descriptor.h"
#include "base/resources.h"
#include "base/wait_table.h"
#include "binding.h"
#include "output.h"
#include "shared_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* Benchmarks keep large arrays on the stack. Finite, because with no limit glibc gives threads
 * only 2 MiB and the kernel lays memory out differently. */
#define STACK_SIZE ((rlim_t)256 << 20)
/* pealrun holds three for each PE, and a PE may hold some for each local PE. */
#define DESCRIPTORS_PER_PE 4
#define DESCRIPTORS_SPARE 256
/* Above the numbers that a wrapper script, or a child of the PE, is likely to reuse. */
#define EXPORTED_FD_MIN 100

struct spawn {
    char **command;
    int n_nodes;
    int shared_file; /* its descriptor, or -1 */
    const sigset_t *mask;
    pid_t launcher;
    int exec_errors[2]; /* a pipe of errno values, which closes once every PE has exec'd */
};

struct streams {
    int socket, output, error;
};

static bool export_number(const char *name, int number)
{
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    return setenv(name, text, 1) == 0;
}

/* Overrides the user's choice of devices, so that simulated hosts never use a real network. */
static bool export_node(int pe, int n_pes, int n_nodes)
{
    return n_nodes == 0 ||
           (export_number("PEAL_NODE", (int)((int64_t)pe * n_nodes / n_pes)) &&
            setenv("UCX_TLS", "tcp", 1) == 0 && setenv("UCX_NET_DEVICES", "lo", 1) == 0);
}

static bool export_descriptor(const char *name, int descriptor)
{
    int copy = fcntl(descriptor, F_DUPFD, EXPORTED_FD_MIN);
    if (copy < 0 && fcntl(descriptor, F_SETFD, 0) == 0)
        copy = descriptor;
    return copy >= 0 && export_number(name, copy);
}

static bool connect_descriptors(int pe, const struct streams *streams, int shared_file)
{
    if (pe != 0 && (close(STDIN_FILENO) != 0 || open("/dev/null", O_RDONLY) != STDIN_FILENO))
        return false;
    if (dup2(streams->output, STDOUT_FILENO) < 0 || dup2(streams->error, STDERR_FILENO) < 0)
        return false;
    return export_descriptor("PMI_FD", streams->socket) &&
           (shared_file < 0 ? unsetenv(WAIT_TABLE_VARIABLE) == 0
                            : export_descriptor(WAIT_TABLE_VARIABLE, shared_file));
}

static _Noreturn void exec_pe(const struct spawn *spawn, int pe, int n_pes,
                              const struct streams *streams)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != spawn->launcher) /* it died before the line above */
        _exit(STATUS_FAILED);
    signal(SIGQUIT, SIG_IGN); /* a terminal sends it to the whole group, and it is for pealrun */
    binding_apply(pe);
    resources_raise_limit(RLIMIT_STACK, STACK_SIZE);
    if (connect_descriptors(pe, streams, spawn->shared_file) && export_number("PMI_RANK", pe) &&
        export_number("PMI_SIZE", n_pes) && export_node(pe, n_pes, spawn->n_nodes) &&
        sigprocmask(SIG_SETMASK, spawn->mask, NULL) == 0)
        execvp(spawn->command[0], spawn->command);
    int error = errno;
    _exit(write(spawn->exec_errors[1], &error, sizeof error) > 0 ? STATUS_CANNOT_RUN
                                                                 : STATUS_FAILED);
}

static void spawn_pe(struct job *job, const struct spawn *spawn, int pe)
{
    int sockets[2] = {-1, -1};
    struct streams streams = {-1, output_open(STDOUT_FILENO), output_open(STDERR_FILENO)};
    pid_t pid = -1;
    if (streams.output >= 0 && streams.error >= 0 &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0) {
        streams.socket = sockets[1];
        pid = fork();
    }
    if (pid == 0)
        exec_pe(spawn, pe, job->n_pes, &streams);

    job->pes[pe].socket = sockets[0];
    if (pid > 0) {
        job->pes[pe].pid = pid;
        job->n_alive++;
    } else {
        job_add_message(job, "cannot start PE %d of %d: %s", pe, job->n_pes, strerror(errno));
        job_end(job, STATUS_FAILED, SIGKILL);
    }
    descriptor_close(streams.socket);
    descriptor_close(streams.output);
    descriptor_close(streams.error);
}

static void await_execs(struct job *job, const struct spawn *spawn)
{
    int error;
    close(spawn->exec_errors[1]);
    if (read(spawn->exec_errors[0], &error, sizeof error) == sizeof error && !job->ending) {
        const char *program = spawn->command[0];
        bool is_here = error == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0;
        job_add_message(job, "cannot run %.160s: %s%s", program, strerror(error),
                        is_here ? " (it is not on PATH; put ./ before it)" : "");
        job_end(job, error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN, SIGKILL);
    }
    close(spawn->exec_errors[0]);
}

void spawn_job(struct job *job, const struct options *options, const sigset_t *mask)
{
    resources_raise_limit(RLIMIT_NOFILE,
                          (rlim_t)job->n_pes * DESCRIPTORS_PER_PE + DESCRIPTORS_SPARE);
    struct spawn spawn = {.command = options->command,
                          .n_nodes = options->n_nodes,
                          .shared_file = shared_file_create(job->n_pes),
                          .mask = mask,
                          .launcher = getpid()};
    if (pipe2(spawn.exec_errors, O_CLOEXEC) != 0)
        die(STATUS_FAILED, "cannot start the job: %s", strerror(errno));
    for (int pe = 0; pe < job->n_pes; pe++)
        job->pes[pe].socket = -1;
    for (int pe = 0; pe < job->n_pes && !job->ending; pe++)
        spawn_pe(job, &spawn, pe);
    await_execs(job, &spawn);
}
