/* The heaps of a host's PEs are equal parts of one memfd that they all map. A part is reserved
 * addresses; the heap grows into it in chunks, which all PEs agree on first. */
#include "core/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/settings.h"
#include "core/arena.h"
#include "core/collective.h"
#include "core/job.h"
#include "core/rma.h"
#include "transport/mates.h"

#define MAX_ALIGNMENT ((size_t)256 << 20)

static struct segment *const segment = &segments[SEGMENT_HEAP];

static struct {
    char *mapping;
    size_t mapping_size;
    size_t limit;     /* on the end of any block */
    size_t untouched; /* no block has reached past here, so the rest is still zero */
    struct arena arena;
} heap;

/* What the process's limits leave for all the host's heaps. */
static size_t room_for_heaps(void)
{
    struct rlimit addresses = {RLIM_INFINITY, 0}, file = {RLIM_INFINITY, 0};
    (void)getrlimit(RLIMIT_AS, &addresses);
    (void)getrlimit(RLIMIT_FSIZE, &file);
    return size_min(addresses.rlim_cur / 2, file.rlim_cur);
}

void heap_open(void)
{
    /* The heaps are all one size, so none can outgrow its share of the machine. */
    size_t mates = (size_t)hosts.n_mates;
    size_t part = size_min(memory_total(), room_for_heaps()) / mates & ~(HUGE_PAGE - 1);
    heap.limit = SIZE_MAX;
    if (setting_given(SETTING_HEAP_SIZE)) {
        heap.limit = round_up(setting_number(SETTING_HEAP_SIZE), HEAP_ALIGNMENT);
        part = size_min(part, round_up(heap.limit, HUGE_PAGE));
    }
    heap.mapping_size = size_max(part, HUGE_PAGE) * mates;
    heap.mapping = mates_map("peal-heap", &heap.mapping_size, MAX_ALIGNMENT);

    segment->reserved = heap.mapping_size / mates;
    segment->copies = must_calloc((size_t)hosts.n_pes, sizeof *segment->copies);
    for (size_t place = 0; place < mates; place++)
        segment->copies[hosts.mates[place]] = heap.mapping + place * segment->reserved;
    segment->base = segment->copies[hosts.pe];
    heap.limit = size_min(heap.limit, segment->reserved);
}

void heap_close(void)
{
    munmap(heap.mapping, heap.mapping_size);
    arena_clear(&heap.arena);
    heap.untouched = 0;
    free(segment->copies);
    *segment = (struct segment){0};
}

/* The size to grow to for a block that ends at `end`, or 0 if this PE cannot. */
static size_t propose_size(size_t end)
{
    size_t size = segment->size;
    if (end > heap.limit)
        return 0;
    if (end <= size)
        return size;

    /* The kernel would grant any size, and kill us later. */
    size_t share = memory_available() / 32 * 31 / (size_t)hosts.machine_pes;
    size_t affordable = size + share;
    size_t needed = round_up(end, HUGE_PAGE);
    size_t generous = size_min(round_up(size + size / 8, HUGE_PAGE), segment->reserved);
    if (generous > needed && generous <= affordable)
        return generous;
    return needed <= affordable ? needed : 0;
}

static void grow(size_t size)
{
    size_t old_size = segment->size;
    bool huge = setting_is(SETTING_HUGE_PAGES, "on") &&
                memory_make_huge(segment->base + old_size, size - old_size);
    if (!huge) /* committed either way, or the next growth would count this memory as free */
        memory_commit(segment->base + old_size, size - old_size);
    atomic_store_explicit(&segment->size, size, memory_order_relaxed);
    if (setting_given(SETTING_DEBUG))
        log_line("the heap grew to %zu MiB, on %s pages", size >> 20, huge ? "huge" : "small");
}

/* Agrees on a block, and grows the heap to hold it. Completes this PE's operations first. */
static peal_status make_room(const char *routine, size_t offset, size_t size)
{
    rma_quiet(routine);
    size_t proposal = size > heap.limit ? 0 : propose_size(offset + size);
    uint64_t least[] = {proposal, offset, ~offset, size, ~size};
    collective_least(routine, least, COUNT_OF(least));
    if (least[1] != ~least[2] || least[3] != ~least[4])
        return PEAL_ERR_ARGUMENT;
    if (!least[0])
        return PEAL_ERR_MEMORY;
    if (least[0] > segment->size)
        grow(least[0]);
    return PEAL_OK;
}

static size_t block_size(size_t size)
{
    return round_up(size_min(size, PTRDIFF_MAX), HEAP_ALIGNMENT);
}

static void take(size_t offset, size_t size)
{
    arena_take(&heap.arena, offset, size);
    heap.untouched = size_max(heap.untouched, offset + size);
}

peal_status heap_alloc(const char *routine, size_t size, size_t alignment, bool zeroed,
                       void **memory)
{
    size = block_size(alignment > MAX_ALIGNMENT ? SIZE_MAX : size);
    size_t offset = arena_find(&heap.arena, size, size_max(alignment, HEAP_ALIGNMENT));
    peal_status status = make_room(routine, offset, size);
    if (status != PEAL_OK)
        return status;
    if (zeroed && offset < heap.untouched)
        memset(segment->base + offset, 0, size_min(size, heap.untouched - offset));
    take(offset, size);
    *memory = segment->base + offset;
    job_barrier(routine);
    return PEAL_OK;
}

static size_t offset_of(const void *memory)
{
    return (uintptr_t)memory - (uintptr_t)segment->base;
}

peal_status heap_resize(const char *routine, size_t size, void **memory)
{
    size_t old_offset = offset_of(*memory), old_size = arena_size_of(&heap.arena, old_offset);
    if (!old_size)
        return PEAL_ERR_ADDRESS;
    size = block_size(size);
    bool fits =
        size <= old_size || size - old_size <= arena_room_at(&heap.arena, old_offset + old_size);
    size_t offset = fits ? old_offset : arena_find(&heap.arena, size, HEAP_ALIGNMENT);
    peal_status status = make_room(routine, offset, size);
    if (status != PEAL_OK)
        return status;
    arena_give(&heap.arena, old_offset);
    take(offset, size);
    if (!fits)
        *memory = memcpy(segment->base + offset, *memory, old_size);
    job_barrier(routine);
    return PEAL_OK;
}

peal_status heap_free(const char *routine, void *memory)
{
    if (!arena_size_of(&heap.arena, offset_of(memory)))
        return PEAL_ERR_ADDRESS;
    job_barrier(routine);
    arena_give(&heap.arena, offset_of(memory));
    return PEAL_OK;
}
