/* Lengths of time as people type them, in settings and in pealrun's options. */
#ifndef PEAL_BASE_DURATION_H
#define PEAL_BASE_DURATION_H

#include <stdbool.h>
#include <stdint.h>

/* The forms that duration_parse accepts, for an error message. */
#define DURATION_FORMS "seconds, such as 30 or 1.5, a time such as 500ms, 10m or 2h, or off"

/* Gives nanoseconds, and 0 for "off". Any other time is a whole number of milliseconds, at least
 * one unless it is zero, and at most 10^9 seconds. Case and spaces do not matter. */
bool duration_parse(const char *text, uint64_t *ns);

/* For printing with %g. */
static inline double duration_seconds(uint64_t ns)
{
    return (double)ns / 1e9;
}

#endif
