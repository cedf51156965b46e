#include "base/handle_table.h"

static _Atomic uint64_t generations; /* relaxed: the values need only differ */

uint64_t handle_table_add(struct handle_table *table, void *item)
{
    if (table->count == HANDLE_SLOTS)
        return 0;
    size_t slot = table->first_free;
    while (handle_table_at(table, slot))
        slot++;
    table->count++;
    table->first_free = slot + 1;
    table->end = size_max(table->end, slot + 1);
    uint64_t generation = atomic_fetch_add_explicit(&generations, 1, memory_order_relaxed) + 1;
    uint64_t handle = generation * HANDLE_SLOTS + slot;
    atomic_store_explicit(&table->slots[slot].handle, handle, memory_order_relaxed);
    /* Release pairs with handle_table_find, and publishes the handle and the item's contents. */
    atomic_store_explicit(&table->slots[slot].item, item, memory_order_release);
    return handle;
}

void handle_table_remove(struct handle_table *table, uint64_t handle)
{
    size_t slot = handle_slot(handle);
    /* Relaxed: a look-up that races with the removal may find the item or not. */
    atomic_store_explicit(&table->slots[slot].handle, ~handle, memory_order_relaxed);
    atomic_store_explicit(&table->slots[slot].item, NULL, memory_order_relaxed);
    table->count--;
    table->first_free = size_min(table->first_free, slot);
    while (table->end && !handle_table_at(table, table->end - 1))
        table->end--;
}

void handle_table_clear(struct handle_table *table, void (*release)(void *item))
{
    while (table->end) {
        void *item = handle_table_at(table, table->end - 1);
        handle_table_remove(table, table->end - 1); /* it uses only the handle's slot */
        release(item);
    }
}
