#include "base/settings.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"

enum kind {
    FLAG,
    SIZE,
    COUNT,
    CHOICE,
    TEXT
};

#define SETTING_ROW(id, name, kind, fallback, meaning) {name, fallback, meaning, kind},
static const struct {
    const char *name, *fallback, *meaning;
    enum kind kind;
} table[] = {SETTINGS(SETTING_ROW)};

static struct {
    bool given;
    uint64_t number;
    char text[128];
} values[SETTINGS_COUNT];

bool settings_parse_size(const char *text, uint64_t *bytes)
{
    /* Digits only, since strtod also takes signs, "inf" and hexadecimal. */
    size_t numeric = strspn(text, "0123456789.eE+-");
    if (!isdigit((unsigned char)text[0]) && text[0] != '.')
        return false;
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end;
    double size = strtod_l(text, &end, plain);
    freelocale(plain);
    if (end == text || end != text + numeric)
        return false;

    if (*end) { /* OpenSHMEM ignores whatever follows the suffix, as in "20kk" or "1GB" */
        static const char suffixes[] = "kmgt";
        const char *suffix = strchr(suffixes, tolower((unsigned char)*end));
        if (!suffix)
            return false;
        size *= (double)(UINT64_C(1) << (10 * (suffix - suffixes + 1)));
    }
    if (size >= 0x1p63)
        return false;
    *bytes = (uint64_t)size;
    *bytes += (double)*bytes < size;
    return true;
}

static bool parse_count(const char *text, uint64_t *count)
{
    size_t digits = strspn(text, "0123456789");
    *count = strtoull(text, NULL, 10);
    return digits > 0 && digits <= 9 && !text[digits];
}

static bool is_among(const char *text, const char *choices)
{
    for (const char *choice = choices; choice && *choice; choice += *choice == '|') {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncmp(text, choice, length) == 0)
            return true;
        choice += length;
    }
    return false;
}

/* Returns NULL, or what the value should have been. */
static const char *parse(size_t id, const char *text)
{
    switch (table[id].kind) {
    case SIZE:
        return settings_parse_size(text, &values[id].number) ? NULL : "a size such as 512M or 1.5g";
    case COUNT:
        return parse_count(text, &values[id].number) ? NULL : "a whole number";
    case CHOICE:
        return is_among(text, table[id].fallback) ? NULL : table[id].fallback;
    default:
        return NULL;
    }
}

static bool load(size_t id)
{
    const char *name = table[id].name;
    const char *text = getenv(name);
    char old_name[64];
    if (!text && strncmp(name, "SHMEM_", 6) == 0) {
        (void)snprintf(old_name, sizeof old_name, "SMA_%s", name + 6);
        name = old_name;
        text = getenv(name);
    }
    values[id].given = text != NULL;
    if (!text)
        text = table[id].fallback ? table[id].fallback : "";
    int length = (int)(values[id].given ? strlen(text) : strcspn(text, "|"));
    (void)snprintf(values[id].text, sizeof values[id].text, "%.*s", length, text);

    const char *expected = parse(id, values[id].text);
    if (!expected || !values[id].given)
        return true;
    log_line("%s=%s is invalid: expected %s", name, text, expected);
    return false;
}

static void warn_of_unknown_names(void)
{
    for (char **entry = environ; entry && *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        bool known = strncmp(*entry, "PEAL_", 5) != 0;
        for (size_t id = 0; id < SETTINGS_COUNT && !known; id++)
            known = strncmp(*entry, table[id].name, length) == 0 && !table[id].name[length];
        if (!known)
            log_line("warning: unknown setting %.*s; peal-info lists them", (int)length, *entry);
    }
}

bool settings_load(bool warn)
{
    bool valid = true;
    for (size_t id = 0; id < SETTINGS_COUNT; id++)
        valid &= load(id);
    if (warn)
        warn_of_unknown_names();
    return valid;
}

bool setting_given(enum setting setting)
{
    return values[setting].given;
}

uint64_t setting_number(enum setting setting)
{
    return values[setting].number;
}

bool setting_is(enum setting setting, const char *choice)
{
    return strcmp(values[setting].text, choice) == 0;
}

void settings_print(FILE *out)
{
    for (size_t id = 0; id < SETTINGS_COUNT; id++) {
        const char *origin = table[id].fallback ? " (default)" : "(unset)";
        (void)fprintf(out, "  %-22s %s%s\n      %s", table[id].name, values[id].text,
                      values[id].given ? "" : origin, table[id].meaning);
        if (table[id].kind == CHOICE)
            (void)fprintf(out, " [%s]", table[id].fallback);
        (void)fputc('\n', out);
    }
}
