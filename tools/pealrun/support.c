#include "support.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>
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
