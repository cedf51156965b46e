/* The functions of gasnet_tools.h. They need no job. */
#include <ctype.h>
#include <errno.h>
#include <gasnet_tools.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/environment.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/memory.h"

gasnett_tick_t gasnett_ticks_now(void)
{
    return clock_now();
}

double gasnett_tick_granularityus(void)
{
    uint64_t shortest = UINT64_MAX;
    for (int trial = 0; trial < 10; trial++) {
        uint64_t start = clock_now(), end;
        while ((end = clock_now()) == start)
            continue;
        shortest = size_min(shortest, end - start);
    }
    return (double)shortest / 1000;
}

double gasnett_tick_overheadus(void)
{
    const int calls = 1000;
    uint64_t start = clock_now(), end = start;
    for (int call = 0; call < calls; call++)
        end = clock_now();
    return (double)(end - start) / 1000 / calls;
}

uint64_t gasnett_gettimeofday_us(void)
{
    return clock_read(CLOCK_REALTIME) / MICROSECOND;
}

int gasnett_nsleep(uint64_t nanoseconds)
{
    struct timespec left = clock_timespec(nanoseconds);
    while (nanosleep(&left, &left) != 0)
        if (errno != EINTR)
            return -1;
    return 0;
}

int gasnett_cpu_count(void)
{
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

uint64_t gasnett_getPhysMemSz(int failure_is_fatal)
{
    (void)failure_is_fatal;
    return memory_total();
}

static char host_name[HOST_NAME_MAX + 1];

static void read_host_name(void)
{
    (void)gethostname(host_name, sizeof host_name - 1);
}

const char *gasnett_gethostname(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_host_name);
    return host_name;
}

void gasnett_sched_yield(void)
{
    sched_yield();
}

void gasnett_flush_streams(void)
{
    (void)fflush(NULL);
}

void gasnett_fatalerror(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_fatal("%s", text);
}

uint64_t gasnett_checksum(const void *data, int size)
{
    return hash_bytes(0, data, size > 0 ? (size_t)size : 0);
}

/* With a `unit`, it is a size: that many bytes each, unless it has a suffix of its own. */
int64_t gasnett_parse_int(const char *text, uint64_t unit)
{
    if (!text)
        return 0;
    char *end;
    bool hexadecimal = strcasestr(text, "0x") != NULL;
    int64_t whole = strtoll(text, &end, hexadecimal ? 16 : 10);
    if (!unit)
        return whole;
    double number = !hexadecimal && *end == '.' ? strtod(text, &end) : (double)whole;
    while (isspace((unsigned char)*end))
        end++;
    static const char suffixes[] = "bkmgt";
    const char *suffix = *end ? strchr(suffixes, tolower((unsigned char)*end)) : NULL;
    number *= (double)(suffix ? UINT64_C(1) << 10 * (suffix - suffixes) : unit);
    return number >= 0x1p63 ? INT64_MAX : number <= -0x1p63 ? INT64_MIN : (int64_t)number;
}

char *gasnett_format_number(int64_t value, char *text, size_t capacity, int is_size)
{
    static const char *const units[] = {" B", " KB", " MB", " GB", " TB"};
    size_t unit = 0;
    for (; is_size && value > 0 && value % 1024 == 0 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1024;
    (void)snprintf(text, capacity, "%" PRId64 "%s", value, is_size ? units[unit] : "");
    return text;
}

char *gasnett_getenv(const char *name)
{
    return getenv(name);
}

void gasnett_setenv(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        log_fatal("%s: %s: %s", __func__, name, strerror(errno));
}

void gasnett_unsetenv(const char *name)
{
    (void)unsetenv(name);
}

char *gasnett_getenv_withdefault(const char *name, const char *fallback)
{
    char *text = getenv(name);
    return text ? text : (char *)fallback;
}

int gasnett_getenv_yesno_withdefault(const char *name, int fallback)
{
    const char *text = environment_get(name);
    if (!text)
        return fallback != 0;
    if (!strcasecmp(text, "y") || !strcasecmp(text, "yes") || !strcmp(text, "1"))
        return 1;
    if (!strcasecmp(text, "n") || !strcasecmp(text, "no") || !strcmp(text, "0"))
        return 0;
    log_fatal("%s=%s is invalid: expected yes or no", name, text);
}

int64_t gasnett_getenv_int_withdefault(const char *name, int64_t fallback, uint64_t unit)
{
    const char *text = environment_get(name);
    return text ? gasnett_parse_int(text, unit) : fallback;
}
