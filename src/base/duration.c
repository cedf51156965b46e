#include "base/duration.h"

#include <ctype.h>
#include <strings.h>

#include "base/clock.h"
#include "base/compiler.h"
#include "base/environment.h"

#define MAX_MS 1e12

/* Whether the text, but for spaces around it, is one of the words between bars. */
static bool is_among(const char *text, const char *words)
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

/* Returns what follows the number, or NULL. strtod would follow the program's locale. */
static const char *read_decimal(const char *text, double *number)
{
    size_t digits = 0;
    *number = 0;
    for (; isdigit((unsigned char)*text); text++, digits++)
        *number = 10 * *number + (*text - '0');
    double scale = 1;
    if (*text == '.')
        for (text++; isdigit((unsigned char)*text); text++, digits++)
            *number += (*text - '0') * (scale /= 10);
    return digits ? text : NULL;
}

bool duration_parse(const char *text, uint64_t *ns)
{
    static const struct {
        const char *names;
        double ms;
    } units[] = {{"ms|msec|millisecond|milliseconds", 1},
                 {"|s|sec|secs|second|seconds", 1e3},
                 {"m|min|mins|minute|minutes", 6e4},
                 {"h|hr|hrs|hour|hours", 36e5},
                 {"d|day|days", 864e5}};
    *ns = 0;
    if (is_among(text, "off|never|none|no|false|disable|disabled"))
        return true;
    double number;
    const char *unit = read_decimal(text + strspn(text, SPACES), &number);
    for (size_t i = 0; unit && i < COUNT_OF(units); i++) {
        double ms = number * units[i].ms;
        if (is_among(unit, units[i].names) && ms <= MAX_MS) {
            *ns = (ms > 0 && ms < 1 ? 1 : (uint64_t)(ms + 0.5)) * MILLISECOND;
            return true;
        }
    }
    return false;
}
