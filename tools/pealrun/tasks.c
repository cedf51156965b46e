#include "tasks.h"

#include "launch/pmi_wire.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct tasks tasks_of(pid_t process)
{
    struct tasks tasks = {0};
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *folder = opendir(path);
    if (!folder)
        return tasks;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        long thread;
        if (!pmi_number(entry->d_name, 1, INT_MAX, &thread))
            continue;
        tasks.list = allocated(realloc(tasks.list, (tasks.count + 1) * sizeof *tasks.list));
        tasks.list[tasks.count++] =
            (struct task){(pid_t)thread, thread_status(process, (pid_t)thread)};
    }
    closedir(folder);
    return tasks;
}

struct task *tasks_find(const struct tasks *tasks, pid_t thread)
{
    for (size_t i = 0; i < tasks->count; i++)
        if (tasks->list[i].thread == thread)
            return &tasks->list[i];
    return NULL;
}

bool task_has_run(const struct task *task, const struct tasks *before)
{
    const struct task *earlier = tasks_find(before, task->thread);
    return !earlier || (earlier->status.state == 'R' && task->status.state == 'R') ||
           task->status.ticks > earlier->status.ticks + 1;
}
