/* The program's global and static variables, from its symbol table. A stripped program has none. */
#ifndef PEAL_MEMORY_SYMBOLS_H
#define PEAL_MEMORY_SYMBOLS_H

#include <stddef.h>
#include <stdint.h>

struct symbol {
    uint64_t offset, size; /* in the segment of globals */
    char name[48];
};

/* Sorted by offset, with overlapping ones merged. The table is read on first use. */
const struct symbol *symbols_all(size_t *count);

/* The variable that contains an address, or NULL. */
const struct symbol *symbols_find(const void *address);

#endif
