#include "base/text.h"

#include <ctype.h>
#include <fcntl.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/environment.h"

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

bool text_is_one_of(const char *text, const char *words)
{
    text += strspn(text, SPACES);
    size_t length = strcspn(text, SPACES);
    if (text[length + strspn(text + length, SPACES)])
        return false;
    for (const char *word = words; *word; word += *word == '|') {
        size_t size = strcspn(word, "|");
        if (size == length && strncasecmp(word, text, length) == 0)
            return true;
        word += size;
    }
    return false;
}

const char *text_read_decimal(const char *text, const char *allowed, double *number)
{
    text += strspn(text, SPACES);
    bool is_unsigned = isdigit((unsigned char)*text) || *text == '.';
    locale_t plain = is_unsigned ? newlocale(LC_NUMERIC_MASK, "C", (locale_t)0) : NULL;
    if (!plain)
        return NULL;
    char *end;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end == text + strspn(text, allowed) ? end : NULL;
}

void text_read_file(char *text, size_t size, const char *path_format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, path_format);
    (void)vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
    text[length < 0 ? 0 : length] = '\0';
    if (fd >= 0)
        close(fd);
}

uint64_t text_number_after(const char *text, const char *label, int base, uint64_t fallback)
{
    const char *found = strstr(text, label);
    char *end = NULL;
    uint64_t number = found ? strtoull(found + strlen(label), &end, base) : 0;
    return found && end > found + strlen(label) ? number : fallback;
}
