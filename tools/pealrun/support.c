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

struct process_status process_status(pid_t process)
{
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return (struct process_status){0};
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    /* The line starts "PID (NAME) STATE PARENT", and the name may hold anything. */
    const char *name_end = strrchr(line, ')');
    size_t gap = strlen(") S ");
    if (!name_end || strlen(name_end) <= gap)
        return (struct process_status){0};
    return (struct process_status){name_end[2], (pid_t)strtol(name_end + gap, NULL, 10)};
}
