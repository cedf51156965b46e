/* The program's global and static variables, by its symbol table. A stripped program has none. */
#ifndef PEAL_MEMORY_SYMBOLS_H
#define PEAL_MEMORY_SYMBOLS_H

#include <stddef.h>
#include <stdint.h>

struct symbol {
    uint64_t offset, size; /* in the segment of globals */
    char name[48];
};

/* Sorted by offset, and none within another. Read on first use. */
const struct symbol *symbols_all(size_t *count);

/* The one that holds an address, or NULL. */
const struct symbol *symbols_find(const void *address);

#endif
