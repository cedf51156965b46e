#include "support.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void die(int status, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "pealrun: %s\n", text);
    _exit(status);
}

void *allocated(void *memory)
{
    if (!memory)
        die(STATUS_FAILED, "out of memory");
    return memory;
}

int64_t now_ms(void)
{
    return (int64_t)(clock_now() / MILLISECOND);
}

static struct process_status read_status(const char *path)
{
    char line[512];
    FILE *file = fopen(path, "re");
    if (!file)
        return (struct process_status){0};
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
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
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    return read_status(path);
}

struct process_status thread_status(pid_t process, pid_t thread)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", process, thread);
    return read_status(path);
}
