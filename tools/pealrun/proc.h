/* Processes and their threads, as /proc shows them. */
#ifndef PEALRUN_PROC_H
#define PEALRUN_PROC_H

#include <stdbool.h>
#include <sys/types.h>

struct process_status {
    char state; /* the letter that ps shows; 0 if there is no such process */
    pid_t parent;
    char name[16];
    unsigned long ticks; /* of CPU time */
};

struct process_status process_status(pid_t process);

struct task {
    pid_t thread;
    struct process_status status;
};

struct tasks {
    struct task *list; /* the caller frees it */
    size_t count;
};

struct tasks tasks_of(pid_t process);

/* NULL if it is not among them. */
struct task *tasks_find(const struct tasks *tasks, pid_t thread);

/* Whether a thread has been running since `before`, and did not merely wake for a moment. */
bool task_has_run(const struct task *task, const struct tasks *before);

#endif
