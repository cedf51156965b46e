/* Handles of teams and contexts. One is a slot's number and a serial number, so no two are alike;
 * and a slot keeps its record while the job runs, so any value can be looked up without a lock. */
#ifndef PEAL_API_SHMEM_HANDLES_H
#define PEAL_API_SHMEM_HANDLES_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/compiler.h"

#define HANDLE_SLOTS 65536

/* The first member of what a handle names. */
struct record {
    _Atomic uintptr_t handle; /* inverted while the record is free, so that it names another slot */
    struct record *next_free;
};

/* Empty when zeroed. */
struct handles {
    size_t count;
    struct record *free;
    struct record *_Atomic slots[HANDLE_SLOTS];
};

/* NULL unless the handle is in use. */
ALWAYS_INLINE void *handles_find(struct handles *table, const void *handle)
{
    /* Acquire pairs with handles_add, which zeroes a new record before it shows it. */
    struct record *record =
        atomic_load_explicit(&table->slots[(uintptr_t)handle % HANDLE_SLOTS], memory_order_acquire);
    return record &&
                   atomic_load_explicit(&record->handle, memory_order_relaxed) == (uintptr_t)handle
               ? record
               : NULL;
}

static inline void *handle_of(const struct record *record)
{
    return (void *)record->handle;
}

/* Guards every change to teams, contexts and active sets. Having taken it, the job's last stop
 * will release them. */
void handles_lock(void);
void handles_unlock(void);

/* The rest need the lock. */

/* A record of `size` bytes, zeroed or as its last user left it. NULL if the table is full. */
void *handles_add(struct handles *table, size_t size);
void handles_remove(struct handles *table, struct record *record);

/* The record in use in a slot below `count`, or NULL. */
void *handles_at(struct handles *table, size_t slot);

void handles_clear(struct handles *table);

#endif
