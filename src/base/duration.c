#include "base/duration.h"

#include "base/clock.h"
#include "base/text.h"

#define MAX_MS 1e12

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
    if (text_is_one_of(text, "off|never|none|no|false|disable|disabled"))
        return true;
    double number;
    const char *unit = text_read_decimal(text, "0123456789.", &number);
    for (size_t i = 0; unit && i < COUNT_OF(units); i++) {
        double ms = number * units[i].ms;
        if (text_is_one_of(unit, units[i].names) && ms <= MAX_MS) {
            *ns = (ms > 0 && ms < 1 ? 1 : (uint64_t)(ms + 0.5)) * MILLISECOND;
            return true;
        }
    }
    return false;
}
