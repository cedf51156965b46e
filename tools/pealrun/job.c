/* Decides when a job has failed, and ends it. */
#include "job.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#define GRACE_MS 2000
/* An aborting PE gets longer, to run its exit handlers and flush its files. */
#define ABORT_GRACE_MS 10000

void job_add_message(struct job *job, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t used = strlen(job->messages);
    snprintf(job->messages + used, sizeof job->messages - used, "pealrun: %s\n", text);
}

void job_signal(struct job *job, int number)
{
    job->killed |= number == SIGKILL;
    for (int pe = 0; pe < job->n_pes; pe++)
        if (job->pes[pe].pid)
            kill(job->pes[pe].pid, number);
}

void job_end(struct job *job, int status, int number)
{
    if (job->ending)
        return;
    job->ending = true;
    job->ended_at = now_ms();
    if (job->status == 0)
        job->status = status;
    /* A stopped PE acts on no signal until it continues. An aborting PE is left alone: SIGCONT
     * would discard the SIGSTOP of a tracer that is attaching, as LeakSanitizer does at exit, and
     * the tracer would wait for ever. */
    for (int pe = 0; pe < job->n_pes; pe++) {
        if (job->pes[pe].pid && job->pes[pe].phase != PE_ABORTING) {
            kill(job->pes[pe].pid, number);
            kill(job->pes[pe].pid, SIGCONT);
        }
    }
}

int job_enforce_end(struct job *job)
{
    if (!job->ending)
        return -1;
    int64_t elapsed = now_ms() - job->ended_at, next = -1;
    for (int pe = 0; pe < job->n_pes; pe++) {
        if (!job->pes[pe].pid)
            continue;
        int64_t left = (job->pes[pe].phase == PE_ABORTING ? ABORT_GRACE_MS : GRACE_MS) - elapsed;
        if (left <= 0 && job->pes[pe].phase == PE_ABORTING && !job->killed_aborting_pe)
            job_add_message(job,
                            "killed PE %d, which was still exiting %d s after it ended the job", pe,
                            ABORT_GRACE_MS / 1000);
        job->killed_aborting_pe |= left <= 0 && job->pes[pe].phase == PE_ABORTING;
        job->killed |= left <= 0;
        if (left <= 0)
            kill(job->pes[pe].pid, SIGKILL);
        else if (next < 0 || left < next)
            next = left;
    }
    return (int)next;
}

/* When a PE crashes, another may lose its connection and abort before we see the crash. The crash
 * is then the cause to report. */
static bool caused_abort(const struct job *job, int pe, int how)
{
    return job->aborted && job->status == STATUS_FAILED && job->pes[pe].phase != PE_ABORTING &&
           WIFSIGNALED(how) && WTERMSIG(how) != SIGTERM && !job->killed;
}

void job_check_exit(struct job *job, int pe, int how)
{
    if (caused_abort(job, pe, how)) {
        job->aborted = false;
        job->status = STATUS_SIGNAL + WTERMSIG(how);
    } else if (job->ending) {
        return;
    }
    enum pe_phase phase = job->pes[pe].phase;
    int status = WEXITSTATUS(how);
    if (WIFSIGNALED(how)) {
        job_add_message(job, "PE %d was killed by signal %d (%s)", pe, WTERMSIG(how),
                        strsignal(WTERMSIG(how)));
        job_end(job, STATUS_SIGNAL + WTERMSIG(how), SIGTERM);
    } else if (status != 0 && phase != PE_FINALIZED) {
        job_add_message(job, "PE %d exited with status %d", pe, status);
        job_end(job, status, SIGTERM);
    } else if (status != 0 && job->status == 0) {
        job_add_message(job, "PE %d exited with status %d", pe, status);
        job->status = status;
    } else if (phase == PE_RUNNING) {
        job_add_message(job, "PE %d exited without finalizing", pe);
        job_end(job, STATUS_FAILED, SIGTERM);
    }
}

void job_check_barrier(struct job *job)
{
    if (job->ending || job->n_in_barrier == 0 || job->n_alive == job->n_pes)
        return;
    for (int pe = 0; pe < job->n_pes; pe++) {
        if (!job->pes[pe].pid && !job->pes[pe].in_barrier) {
            job_add_message(job, "PE %d has exited, but others wait for it in a barrier", pe);
            job_end(job, STATUS_FAILED, SIGTERM);
            return;
        }
    }
}
