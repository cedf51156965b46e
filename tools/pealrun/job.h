/* The state of each PE, and the rules by which a job fails and ends. */
#ifndef PEALRUN_JOB_H
#define PEALRUN_JOB_H

#include "launch/pmi_wire.h"
#include "support.h"

#include <sys/types.h>

enum pe_phase {
    PE_STARTED,   /* has not initialized Peal, and may never do so */
    PE_RUNNING,   /* others may be waiting for it */
    PE_FINALIZED, /* no PE can be waiting for it */
    PE_ABORTING,  /* has asked to end the job, and is exiting */
};

struct pe {
    pid_t pid; /* 0 once it has exited */
    enum pe_phase phase;
    int socket; /* -1 once closed */
    bool in_barrier;
    struct pmi_reader requests;
};

struct job {
    int n_pes, n_alive, n_in_barrier;
    struct pe *pes;
    int status;              /* the first that is not 0 */
    bool ending;             /* pealrun is ending the PEs, so their exits are not failures */
    bool aborted;            /* a PE ended it, and no other has yet been found at fault */
    bool killed;             /* pealrun has sent SIGKILL */
    bool killed_aborting_pe; /* and has sent it to a PE that was aborting */
    int64_t ended_at;        /* in now_ms's time */
    char messages[1024];     /* lines to print after the PEs' output */
};

/* Adds a line to job->messages. */
void job_add_message(struct job *job, const char *format, ...) PRINTF_LIKE(2);

/* Sends a signal to every PE. */
void job_signal(struct job *job, int number);

/* Ends the job with `status`, by sending `number` to the PEs now and SIGKILL later. */
void job_end(struct job *job, int status, int number);

/* Kills the PEs whose grace period is over. Returns the milliseconds until the next one ends, or
 * -1. */
int job_enforce_end(struct job *job);

/* Applies the failure rules to a PE's exit. `how` is from waitpid. */
void job_check_exit(struct job *job, int pe, int how);

/* Fails the job if a barrier waits for a PE that has exited. */
void job_check_barrier(struct job *job);

#endif
