/* No launcher: PE 0 of 1, which can read back what it put. */
#include "base/log.h"
#include "launch/backend.h"

#include <string.h>

struct entry {
    struct entry *next;
    char *name;
    void *value;
    size_t size;
};

static struct entry *entries;

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = must_calloc(size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

static const char *alone_open(int *pe, int *n_pes)
{
    *pe = 0;
    *n_pes = 1;
    return "none";
}

static void alone_put(const char *name, const void *value, size_t size)
{
    struct entry *entry = must_calloc(1, sizeof *entry);
    *entry = (struct entry){entries, copy_of(name, strlen(name)), copy_of(value, size), size};
    entries = entry;
}

static void *alone_get(int pe, const char *name, size_t *size)
{
    (void)pe;
    for (const struct entry *entry = entries; entry; entry = entry->next) {
        if (strcmp(entry->name, name) == 0) {
            *size = entry->size;
            return copy_of(entry->value, entry->size);
        }
    }
    return NULL;
}

const struct launch_backend launch_alone = {
    .open = alone_open,
    .put = alone_put,
    .get = alone_get,
};
