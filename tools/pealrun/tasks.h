/* A process's threads, as the kernel shows them. */
#ifndef PEALRUN_TASKS_H
#define PEALRUN_TASKS_H

#include "support.h"

#include <stdbool.h>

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
