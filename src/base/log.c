#include "base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/resources.h"

/* How long a second thread to fail waits for the first to end the process. */
#define FATAL_WAIT_SECONDS 5

/* Atomic, since a mailbox's or a queue's threads may log while the job starts. The number is
 * relaxed. The function is stored with release and loaded with acquire, so that it finds the
 * launcher open. */
static atomic_int log_pe = -1;
static void (*_Atomic log_end_job)(int status);

void log_set_job(int pe, void (*end_job)(int status))
{
    atomic_store_explicit(&log_pe, pe, memory_order_relaxed);
    atomic_store_explicit(&log_end_job, end_job, memory_order_release);
}

static void write_line(const char *format, va_list arguments)
{
    char line[1024];
    int pe = atomic_load_explicit(&log_pe, memory_order_relaxed);
    if (pe < 0) /* until the job has started, only the launcher's variables name this PE */
        pe = environment_number(environment_get("PMI_RANK") ? "PMI_RANK" : "PMIX_RANK");
    size_t length = (size_t)(pe < 0 ? snprintf(line, sizeof line, "peal: ")
                                    : snprintf(line, sizeof line, "peal: PE %d: ", pe));
    length += (size_t)vsnprintf(line + length, sizeof line - length, format, arguments);
    length = size_min(length, sizeof line - 1);
    line[length++] = '\n';
    ssize_t written = write(STDERR_FILENO, line, length);
    (void)written; /* there is nowhere left to report a failure */
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
}

void log_fatal(const char *format, ...)
{
    /* Only the first thread to fail prints. Relaxed: the flag guards no data. */
    static atomic_flag failing = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set_explicit(&failing, memory_order_relaxed)) {
        sleep(FATAL_WAIT_SECONDS);
        _exit(EXIT_FAILURE);
    }
    if (ftrylockfile(stdout) == 0)
        (void)fflush(stdout);

    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
    void (*end_job)(int status) = atomic_load_explicit(&log_end_job, memory_order_acquire);
    if (end_job)
        end_job(EXIT_FAILURE);
    _exit(EXIT_FAILURE);
}

void *must_calloc(size_t count, size_t size)
{
    void *memory = calloc(size_max(count, 1), size_max(size, 1));
    if (!memory)
        log_fatal("out of memory for %zu records of %zu bytes: %s", count, size,
                  resources_cause(ENOMEM).chars);
    return memory;
}

void *must_realloc(void *memory, size_t size)
{
    void *moved = realloc(memory, size_max(size, 1));
    if (!moved)
        log_fatal("out of memory for %zu bytes: %s", size, resources_cause(ENOMEM).chars);
    return moved;
}
