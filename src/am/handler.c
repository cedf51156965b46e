#include "am/handler.h"

struct am_client am_client;
struct am_handler am_handlers[UINT8_MAX + 1];
THREAD_LOCAL struct am_thread am_thread;

/* Relaxed: they are set before the collective that lets other PEs send a Long. They are atomic only
 * because a progress thread reads them, and the ordering passes through another process. */
static _Atomic uintptr_t exposed_base;
static atomic_size_t exposed_size;

void am_set_handler(uint8_t index, void (*function)(void))
{
    am_handlers[index].function = function;
}

void am_accept(uint8_t index, enum am_direction direction, enum am_kind kind, unsigned n_args)
{
    /* Release pairs with am_run, which may be polling on another thread and reads the function. */
    atomic_store_explicit(&am_handlers[index].accepts[direction][kind], (uint8_t)(n_args + 1),
                          memory_order_release);
}

void am_expose(void *base, size_t size)
{
    atomic_store_explicit(&exposed_base, (uintptr_t)base, memory_order_relaxed);
    atomic_store_explicit(&exposed_size, size, memory_order_relaxed);
}

bool am_is_exposed(const void *address, size_t size)
{
    size_t offset = (uintptr_t)address - atomic_load_explicit(&exposed_base, memory_order_relaxed);
    size_t limit = atomic_load_explicit(&exposed_size, memory_order_relaxed);
    return offset <= limit && size <= limit - offset;
}
