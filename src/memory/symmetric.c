#include "memory/symmetric.h"

#include <inttypes.h>
#include <stdio.h>

#include "memory/bounds.h"
#include "memory/symbols.h"

struct segment segments[SEGMENT_COUNT];
atomic_uint symmetric_quick_pes, symmetric_fetch_pes;
THREAD_LOCAL int symmetric_fetches_left;

static unsigned unwatched_pes; /* what symmetric_quick_pes is unless a write is awaited */
static atomic_bool awaits_write;
static atomic_uint writes;

void symmetric_open(bool watched)
{
    unwatched_pes = watched ? 0 : (unsigned)topology()->n_pes;
    symmetric_quick_pes = unwatched_pes;
    symmetric_fetch_pes = unwatched_pes;
}

void symmetric_close(void)
{
    unwatched_pes = 0;
    symmetric_quick_pes = 0;
    symmetric_fetch_pes = 0;
}

/* The two make their stores in opposite orders, all sequentially consistent. So however they
 * interleave, the short paths are never left closed with no write awaited to open them. */
unsigned symmetric_count_writes(void)
{
    symmetric_quick_pes = 0;
    awaits_write = true;
    return writes;
}

void symmetric_note_write(void)
{
    if (!awaits_write)
        return;
    awaits_write = false;
    symmetric_quick_pes = unwatched_pes;
    writes++;
}

void symmetric_divert_fetches(bool divert)
{
    atomic_store_explicit(&symmetric_fetch_pes, divert ? 0 : unwatched_pes, memory_order_relaxed);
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

peal_status symmetric_check(int pe, const void *address, size_t size)
{
    peal_status status = symmetric_check_segment(pe, address, size);
    return UNLIKELY(bounds_checked) && status == PEAL_OK && !bounds_hold(address, size)
               ? PEAL_ERR_RANGE
               : status;
}

void *symmetric_resolve(int pe, struct location at, size_t size)
{
    if (at.segment >= SEGMENT_COUNT || !segment_holds(&segments[at.segment], at.offset, size))
        return NULL;
    char *copy = segments[at.segment].copies[pe];
    return copy ? copy + at.offset : NULL;
}
