/* One-line messages on standard error, and ending the job with one. */
#ifndef PEAL_BASE_LOG_H
#define PEAL_BASE_LOG_H

#include "base/compiler.h"

/* Gives the PE number for later messages, and the function by which log_fatal ends every PE.
 * Without this call, log_fatal ends only this process. */
void log_set_job(int pe, void (*end_job)(int status));

/* Each writes "peal: PE 3: " and the text as one line, in one write. */
void log_line(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void log_fatal(const char *format, ...) PRINTF_LIKE(1) __attribute__((cold));

/* calloc and realloc for Peal's own records: the job ends if they fail. */
void *must_calloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *must_realloc(void *memory, size_t size) __attribute__((returns_nonnull));

#endif
