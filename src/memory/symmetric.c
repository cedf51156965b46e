#include "memory/symmetric.h"

#include <inttypes.h>
#include <stdio.h>

#include "memory/symbols.h"

struct segment segments[SEGMENT_COUNT];
atomic_uint symmetric_fast_pes, symmetric_fetch_pes;
THREAD_LOCAL int symmetric_fetches_left;

static unsigned open_pes; /* what symmetric_fast_pes is while the fast paths are open */
static atomic_bool awaits_write;
static atomic_uint writes; /* relaxed: a late count only delays a warning */

void symmetric_set_fast_paths(bool open)
{
    open_pes = open ? (unsigned)topology()->n_pes : 0;
    /* Relaxed: the job's first and last barriers order these stores against any access. */
    atomic_store_explicit(&symmetric_fast_pes, open_pes, memory_order_relaxed);
    atomic_store_explicit(&symmetric_fetch_pes, open_pes, memory_order_relaxed);
}

/* This and symmetric_note_write make their two stores in opposite orders, both sequentially
 * consistent. So however they interleave, the fast paths cannot be left closed while `awaits_write`
 * is false, when no write would open them again. */
unsigned symmetric_count_writes(void)
{
    atomic_store_explicit(&symmetric_fast_pes, 0, memory_order_seq_cst);
    atomic_store_explicit(&awaits_write, true, memory_order_seq_cst);
    return atomic_load_explicit(&writes, memory_order_relaxed);
}

void symmetric_note_write(void)
{
    if (!atomic_load_explicit(&awaits_write, memory_order_seq_cst))
        return;
    atomic_store_explicit(&awaits_write, false, memory_order_seq_cst);
    atomic_store_explicit(&symmetric_fast_pes, open_pes, memory_order_seq_cst);
    atomic_fetch_add_explicit(&writes, 1, memory_order_relaxed);
}

void symmetric_divert_fetches(bool divert)
{
    atomic_store_explicit(&symmetric_fetch_pes, divert ? 0 : open_pes, memory_order_relaxed);
}

void symmetric_describe(char *text, size_t size, const void *address)
{
    struct location at = symmetric_locate(address);
    const struct symbol *symbol = at.segment == SEGMENT_GLOBALS ? symbols_find(address) : NULL;
    const char *name = symbol ? symbol->name : at.segment == SEGMENT_HEAP ? "heap" : "globals";
    uint64_t offset = at.offset - (symbol ? symbol->offset : 0);
    if (symbol && !offset)
        (void)snprintf(text, size, "%s", name);
    else
        (void)snprintf(text, size, "%s+0x%" PRIx64, name, offset);
}

void *symmetric_resolve(int pe, struct location at, size_t size)
{
    if (at.segment >= SEGMENT_COUNT || !segment_holds(&segments[at.segment], at.offset, size))
        return NULL;
    char *copy = segments[at.segment].copies[pe];
    return copy ? copy + at.offset : NULL;
}
