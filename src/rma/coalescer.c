#include "rma/coalescer.h"

#include <stdlib.h>

#include "base/log.h"
#include "transport/topology.h"

void coalescer_set_open(struct coalescer_set *set)
{
    set->coalescers = must_calloc((size_t)topology()->n_pes, sizeof(struct coalescer *));
}

void coalescer_set_close(struct coalescer_set *set)
{
    for (int pe = 0; pe < topology()->n_pes; pe++) {
        if (set->coalescers[pe] && set->coalescers[pe]->open)
            buffer_put(set->coalescers[pe]->open);
        free(set->coalescers[pe]);
    }
    free(set->coalescers);
    atomic_store_explicit(&set->deferred, NULL, memory_order_relaxed);
}

struct coalescer *coalescer_create(struct coalescer_set *set, int pe)
{
    struct coalescer *coalescer = must_calloc(1, set->record_size);
    *coalescer = (struct coalescer){.set = set, .pe = pe};
    return set->coalescers[pe] = coalescer;
}

void coalescer_send(struct coalescer *coalescer)
{
    struct buffer *batch = coalescer->open;
    coalescer->open = NULL;
    if (batch)
        coalescer->sent += coalescer->set->transmit(coalescer, batch);
}

void coalescer_defer(struct coalescer *coalescer)
{
    coalescer->is_deferred = true;
    coalescer->next_deferred =
        atomic_load_explicit(&coalescer->set->deferred, memory_order_relaxed);
    atomic_store_explicit(&coalescer->set->deferred, coalescer, memory_order_relaxed);
}

bool coalescer_acknowledge(struct coalescer *coalescer, uint32_t credits)
{
    if (credits > coalescer_unacknowledged(coalescer))
        return false;
    coalescer->acknowledged += credits;
    if (coalescer->is_deferred && !coalescer_unacknowledged(coalescer))
        coalescer_send(coalescer);
    return true;
}

void coalescer_set_send(struct coalescer_set *set)
{
    struct coalescer *coalescer = atomic_load_explicit(&set->deferred, memory_order_relaxed);
    for (; coalescer; coalescer = coalescer->next_deferred) {
        coalescer->is_deferred = false;
        coalescer_send(coalescer);
    }
    atomic_store_explicit(&set->deferred, NULL, memory_order_relaxed);
}
