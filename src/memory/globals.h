/* The program's global and static variables as a symmetric segment. */
#ifndef PEAL_MEMORY_GLOBALS_H
#define PEAL_MEMORY_GLOBALS_H

#include <stdbool.h>
#include <stddef.h>

/* Collective on the host: maps the other local PEs' globals. */
void globals_open(void);
void globals_close(void);

/* Whether every local PE's globals are mapped. If not, they are accessed by messages. */
bool globals_all_mapped(void);

/* Whether a range lies in the program's constants, which are the same on every PE. */
bool globals_constant(const void *address, size_t size);

#endif
