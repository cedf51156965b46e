#include "am/handler.h"

struct am_client am_client;
struct am_handler am_handlers[UINT8_MAX + 1];
THREAD_LOCAL struct am_thread am_thread;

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
