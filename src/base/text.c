#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void text_add(struct text *text, const char *format, ...)
{
    size_t room = sizeof text->chars - text->length;
    va_list arguments;
    va_start(arguments, format);
    int added = vsnprintf(text->chars + text->length, room, format, arguments);
    va_end(arguments);
    text->length += added > 0 ? size_min((size_t)added, room - 1) : 0;
}

struct amount text_amount(size_t bytes)
{
    struct amount amount;
    unsigned unit = 0;
    while (unit < 4 && bytes >> (10 * (unit + 3)))
        unit++;
    if (bytes >> 20)
        (void)snprintf(amount.chars, sizeof amount.chars, "%.4g %ciB",
                       (double)bytes / (double)((size_t)1 << (10 * (unit + 2))), "MGTPE"[unit]);
    else
        (void)snprintf(amount.chars, sizeof amount.chars, "%zu byte%s", bytes, text_plural(bytes));
    return amount;
}
