/* A table that gives each item a handle: a generation times HANDLE_SLOTS, plus a slot. No two
 * handles in a process are ever equal, so a stale one, or one from another table, finds nothing.
 * Handles increase, and are at least HANDLE_SLOTS.
 *
 * The caller serializes changes. handle_table_find needs no lock. */
#ifndef PEAL_BASE_HANDLE_TABLE_H
#define PEAL_BASE_HANDLE_TABLE_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/compiler.h"

#define HANDLE_SLOTS 65536

/* Empty when zeroed. Make it static or calloc it: only the pages in use then take memory. */
struct handle_table {
    struct handle_slot {
        _Atomic uint64_t handle; /* 0 at first; inverted when freed, so that it cannot match */
        void *_Atomic item;      /* NULL while the slot is free */
    } slots[HANDLE_SLOTS];
    size_t count;
    size_t end;        /* every slot from here on is free */
    size_t first_free; /* no slot before this one is free */
};

static inline size_t handle_slot(uint64_t handle)
{
    return handle % HANDLE_SLOTS;
}

/* The item in a slot, or NULL if the slot is free. Needs the lock that changes take. */
ALWAYS_INLINE void *handle_table_at(const struct handle_table *table, size_t slot)
{
    return atomic_load_explicit(&table->slots[slot].item, memory_order_relaxed);
}

/* The item, or NULL unless the handle is in use. Any value may be looked up. */
ALWAYS_INLINE void *handle_table_find(const struct handle_table *table, uint64_t handle)
{
    const struct handle_slot *slot = &table->slots[handle_slot(handle)];
    /* Acquire pairs with handle_table_add. The item is read first, so a new one comes with its new
     * handle, and is never returned for a stale handle or for 0. */
    void *item = atomic_load_explicit(&slot->item, memory_order_acquire);
    return LIKELY(atomic_load_explicit(&slot->handle, memory_order_relaxed) == handle) ? item
                                                                                       : NULL;
}

/* Puts a non-NULL item in the lowest free slot. Returns its handle, or 0 if the table is full. */
uint64_t handle_table_add(struct handle_table *table, void *item);

/* The handle must be in use. The item remains the caller's to free. */
void handle_table_remove(struct handle_table *table, uint64_t handle);

/* Removes every handle, and calls `release` on its item. */
void handle_table_clear(struct handle_table *table, void (*release)(void *item));

#endif
