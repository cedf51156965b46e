/* What every part of pealrun needs: exit statuses, fatal errors, allocation and the time. */
#ifndef PEALRUN_SUPPORT_H
#define PEALRUN_SUPPORT_H

#include "base/compiler.h"

#include <stdint.h>

enum {
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_TIMED_OUT = 124, /* as from timeout(1) */
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL = 128, /* plus the signal's number */
};

/* Writes one line and exits. The kernel kills any PE that has started. */
_Noreturn void die(int status, const char *format, ...) PRINTF_LIKE(2);

/* Returns `memory`, or dies if its allocation failed. */
void *allocated(void *memory) __attribute__((returns_nonnull));

int64_t now_ms(void);

#endif
