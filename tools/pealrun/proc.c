#include "proc.h"

#include "base/text.h"
#include "launch/pmi_wire.h"
#include "support.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct process_status thread_status(pid_t process, pid_t thread)
{
    char line[512];
    text_read_file(line, sizeof line, "/proc/%d/task/%d/stat", process, thread);
    /* The line starts "PID (NAME) STATE PARENT", and the name may hold anything. The user and
     * system times are its 14th and 15th fields. */
    char *name = strchr(line, '('), *name_end = strrchr(line, ')'), *at;
    size_t gap = strlen(") S ");
    if (!name || !name_end || strlen(name_end) <= gap)
        return (struct process_status){0};
    struct process_status status = {.state = name_end[2],
                                    .parent = (pid_t)strtol(name_end + gap, &at, 10)};
    snprintf(status.name, sizeof status.name, "%.*s", (int)(name_end - name - 1), name + 1);
    for (int field = 5; field <= 15; field++) {
        unsigned long value = strtoul(at, &at, 10);
        status.ticks += field >= 14 ? value : 0;
    }
    return status;
}

struct process_status process_status(pid_t process)
{
    return thread_status(process, process);
}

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
