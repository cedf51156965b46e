/* Text: building a line in pieces, and reading numbers and words. */
#ifndef PEAL_BASE_TEXT_H
#define PEAL_BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

/* Empty when zeroed. What does not fit is dropped. */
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

/* Whether the text is one of the words between bars, as in "on|off". Letter case and the spaces
 * around the text do not matter. */
bool text_is_one_of(const char *text, const char *words);

/* Reads an unsigned number, whatever the program's locale. It must be exactly the leading run of
 * `allowed` characters. Returns what follows it, or NULL. */
const char *text_read_decimal(const char *text, const char *allowed, double *number);

/* Reads the start of a file, such as one in /proc. The text is empty on failure. */
void text_read_file(char *text, size_t size, const char *path_format, ...) PRINTF_LIKE(3);

/* The number that follows the first `label`, or `fallback` if there is none. */
uint64_t text_number_after(const char *text, const char *label, int base, uint64_t fallback);

#endif
