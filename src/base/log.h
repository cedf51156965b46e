/* One-line messages on standard error, and ending the job with one. */
#ifndef PEAL_BASE_LOG_H
#define PEAL_BASE_LOG_H

#include "base/compiler.h"

/* Names the PE in later messages, and says how log_fatal ends the whole job. */
void log_attach(int pe, void (*end_job)(int status));

/* Each writes "peal: PE 3: " and the text as one line, in one write. */
void log_line(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void log_fatal(const char *format, ...) PRINTF_LIKE(1) __attribute__((cold));

/* calloc and realloc for Peal's own records: the job ends if they fail. */
void *must_calloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *must_realloc(void *memory, size_t size) __attribute__((returns_nonnull));

#endif
