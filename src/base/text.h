/* A line of text built in pieces. Empty when zeroed; what does not fit is dropped. */
#ifndef PEAL_BASE_TEXT_H
#define PEAL_BASE_TEXT_H

#include "base/compiler.h"

struct text {
    size_t length;
    char chars[960];
};

void text_add(struct text *text, const char *format, ...) PRINTF_LIKE(2);

/* Such as "100 bytes" or "1.5 GiB"; valid until the statement ends. */
struct amount {
    char chars[24];
};
struct amount text_amount(size_t bytes);

static inline const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
