#include "arguments.h"

#include "base/environment.h"
#include "launch/pmi_wire.h"
#include "support.h"

#include <stdio.h>

const char *skip_spaces(const char *text)
{
    return text + strspn(text, SPACES);
}

int argument_number(const char *name, const char *things, const char *text)
{
    long count;
    char digits[16];
    size_t length = strcspn(text, SPACES);
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    if (length >= sizeof digits || *skip_spaces(text + length) ||
        !pmi_number(digits, 1, PES_MAX, &count))
        die(STATUS_USAGE, "%s takes a number of %s from 1 to %d, not \"%s\"", name, things, PES_MAX,
            text);
    return (int)count;
}
