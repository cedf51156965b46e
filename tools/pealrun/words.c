#include "words.h"

#include "base/environment.h"
#include "launch/pmi_wire.h"
#include "support.h"

#include <stdio.h>

const char *skip_spaces(const char *text)
{
    return text + strspn(text, SPACES);
}

bool word_is(const char *word, const char *spelling)
{
    word = skip_spaces(word);
    size_t length = strlen(spelling);
    return strncasecmp(word, spelling, length) == 0 && !*skip_spaces(word + length);
}

bool word_take(char ***cursor, const char *name, const char **value)
{
    const char *rest = skip_spaces(**cursor);
    size_t length = strlen(name);
    if (strncasecmp(rest, name, length) != 0 || !strchr("=" SPACES, rest[length]))
        return false;
    rest += length;
    for (bool first = true, assigned = false;; first = false) {
        rest = skip_spaces(rest);
        bool assigns = *rest == '=' && !assigned && (first || name[1] == '-');
        assigned |= assigns;
        *value = skip_spaces(rest + assigns);
        if (**value || !(first || assigns))
            return true;
        if (!(rest = *++*cursor))
            die(STATUS_USAGE, "%s needs a value; see pealrun --help", name);
    }
}

int word_count(const char *name, const char *things, const char *text)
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
