#include "base/settings.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/environment.h"
#include "base/log.h"
#include "base/text.h"

#define MAX_COUNT "999999999"

enum kind {
    FLAG,
    SIZE,
    COUNT,
    DURATION,
    CHOICE,
    TEXT
};

#define SETTING_ROW(id, name, kind, fallback, meaning) {name, fallback, meaning, kind},
static const struct {
    const char *name, *fallback, *meaning;
    enum kind kind;
} table[] = {SETTINGS(SETTING_ROW)};

/* Tried in this order after the setting's own name. The SMA_ ones are the standard's old names, and
 * the other is Open MPI's. */
static const struct {
    enum setting setting;
    const char *name;
} other_names[] = {{SETTING_HEAP_SIZE, "SMA_SYMMETRIC_SIZE"},
                   {SETTING_HEAP_SIZE, "SHMEM_SYMMETRIC_HEAP_SIZE"},
                   {SETTING_VERSION, "SMA_VERSION"},
                   {SETTING_INFO, "SMA_INFO"},
                   {SETTING_DEBUG, "SMA_DEBUG"}};

struct value {
    bool given;
    const char *name; /* by which it was given */
    uint64_t number;
    char text[128];
    const struct value *earlier; /* keeps it reachable, for leak checkers */
};

/* A mailbox's or a queue's threads may be reading a value when a job loads the settings again. So
 * a value is never changed or freed, only replaced. */
static const struct value *_Atomic values[SETTINGS_COUNT];

/* Acquire pairs with the release in store, so we never see a half-written value. */
static const struct value *current(size_t id)
{
    static const struct value unloaded;
    const struct value *value = atomic_load_explicit(&values[id], memory_order_acquire);
    return value ? value : &unloaded;
}

bool settings_parse_size(const char *text, uint64_t *bytes)
{
    double size;
    const char *end = text_read_decimal(text, "0123456789.eE+-", &size);
    if (!end)
        return false;
    end += strspn(end, SPACES);
    if (*end) { /* OpenSHMEM ignores whatever follows the suffix, as in "20kk" or "1GB" */
        static const char suffixes[] = "bkmgt";
        const char *suffix = strchr(suffixes, tolower((unsigned char)*end));
        if (!suffix)
            return false;
        size *= (double)(UINT64_C(1) << (10 * (suffix - suffixes)));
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
    return digits > 0 && digits <= strlen(MAX_COUNT) && !text[digits];
}

/* Rewrites the value as the table spells it. */
static bool parse_choice(char *text, size_t size, const char *choices)
{
    for (char *at = text; *at; at++)
        *at = (char)(*at == '_' || *at == ' ' ? '-' : tolower((unsigned char)*at));
    if (text_is_one_of(text, "1|yes|y|true|enable|enabled"))
        (void)snprintf(text, size, "on");
    else if (text_is_one_of(text, "0|no|n|false|disable|disabled"))
        (void)snprintf(text, size, "off");
    return text_is_one_of(text, choices);
}

/* Returns NULL, or what the value should have been. */
static const char *parse(size_t id, struct value *value)
{
    char *text = value->text;
    switch (table[id].kind) {
    case SIZE:
        return settings_parse_size(text, &value->number)
                   ? NULL
                   : "a size in bytes, or with k, m, g or t, such as 512M or 1.5g";
    case COUNT:
        return parse_count(text, &value->number) ? NULL : "a whole number from 0 to " MAX_COUNT;
    case DURATION:
        return duration_parse(text, &value->number) ? NULL : DURATION_FORMS;
    case CHOICE:
        return parse_choice(text, sizeof value->text, table[id].fallback) ? NULL
                                                                          : table[id].fallback;
    default:
        return NULL;
    }
}

static void store(size_t id, const struct value *value)
{
    const struct value *kept = current(id);
    if (kept->given == value->given && kept->name == value->name &&
        strcmp(kept->text, value->text) == 0)
        return;
    struct value *fresh = must_calloc(1, sizeof *fresh);
    *fresh = *value;
    fresh->earlier = kept;
    atomic_store_explicit(&values[id], fresh, memory_order_release); /* pairs with `current` */
}

static bool load(size_t id)
{
    const char *name = table[id].name;
    const char *text = environment_get(name);
    for (size_t i = 0; !text && i < COUNT_OF(other_names); i++)
        if (other_names[i].setting == id && (text = environment_get(other_names[i].name)))
            name = other_names[i].name;
    struct value value = {.given = text != NULL, .name = name};
    if (!text)
        text = table[id].fallback ? table[id].fallback : "";
    const char *start = text + strspn(text, SPACES);
    size_t length = value.given ? strlen(start) : strcspn(start, "|");
    while (length && strchr(SPACES, start[length - 1]))
        length--;
    (void)snprintf(value.text, sizeof value.text, "%.*s", (int)length, start);

    const char *expected = parse(id, &value);
    if (!expected || !value.given) {
        store(id, &value);
        return true;
    }
    log_line("%s=%.200s is invalid: expected %s", name, text, expected);
    return false;
}

/* A rough edit distance: how many letters are left after removing the common prefix and suffix. */
static size_t name_distance(const char *typed, size_t length, const char *name)
{
    size_t other = strlen(name);
    for (; length && other && toupper((unsigned char)*typed) == *name; length--, other--)
        typed++, name++;
    while (length && other && toupper((unsigned char)typed[length - 1]) == name[other - 1])
        length--, other--;
    return size_max(length, other);
}

static void warn_of_unknown_names(void)
{
    for (char **entry = environ; entry && *entry; entry++) {
        size_t length = strcspn(*entry, "="), least = 3;
        bool is_empty = !(*entry)[length] || !(*entry)[length + 1];
        bool known = is_empty || strncasecmp(*entry, "PEAL_", 5) != 0;
        const char *meant = NULL;
        for (size_t id = 0; id < SETTINGS_COUNT && !known; id++) {
            known = strncmp(*entry, table[id].name, length) == 0 && !table[id].name[length];
            size_t distance = name_distance(*entry, length, table[id].name);
            if (distance < least)
                least = distance, meant = table[id].name;
        }
        if (!known && meant)
            log_line("warning: unknown setting %.*s; did you mean %s?", (int)length, *entry, meant);
        else if (!known && **entry == 'P')
            log_line("warning: unknown setting %.*s; peal-info lists them", (int)length, *entry);
    }
}

/* Recursive, since settings_load_once calls settings_load. */
static pthread_mutex_t loading = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static bool loaded; /* under that lock */

bool settings_load(bool warn)
{
    bool valid = true;
    pthread_mutex_lock(&loading);
    for (size_t id = 0; id < SETTINGS_COUNT; id++)
        valid &= load(id);
    loaded = valid;
    pthread_mutex_unlock(&loading);
    if (warn)
        warn_of_unknown_names();
    return valid;
}

bool settings_load_once(void)
{
    pthread_mutex_lock(&loading);
    bool valid = loaded || settings_load(true);
    pthread_mutex_unlock(&loading);
    return valid;
}

bool setting_given(enum setting setting)
{
    return current(setting)->given;
}

const char *setting_name(enum setting setting)
{
    return current(setting)->name;
}

uint64_t setting_number(enum setting setting)
{
    uint64_t number = current(setting)->number;
    return table[setting].kind == DURATION ? (number + SECOND - 1) / SECOND : number;
}

uint64_t setting_duration(enum setting setting)
{
    return current(setting)->number;
}

bool setting_is(enum setting setting, const char *choice)
{
    return strcmp(current(setting)->text, choice) == 0;
}

void settings_print(FILE *out)
{
    for (size_t id = 0; id < SETTINGS_COUNT; id++) {
        const char *origin = table[id].fallback ? " (default)" : "(unset)";
        (void)fprintf(out, "  %-22s %s%s\n      %s", table[id].name, current(id)->text,
                      current(id)->given ? "" : origin, table[id].meaning);
        if (current(id)->given && current(id)->name != table[id].name)
            (void)fprintf(out, " (from %s)", current(id)->name);
        if (table[id].kind == CHOICE)
            (void)fprintf(out, " [%s]", table[id].fallback);
        (void)fputc('\n', out);
    }
}
