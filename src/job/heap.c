/* The heaps of a host's PEs are equal parts of one memfd, which they all map. A part takes no
 * memory at first. The heap grows within it, in steps that all PEs agree on. */
#include "job/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/arena.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/resources.h"
#include "base/settings.h"
#include "coll/collective.h"
#include "coll/deferred.h"
#include "memory/bounds.h"
#include "rma/rma.h"
#include "transport/local.h"

#define MAX_ALIGNMENT ((size_t)256 << 20)
/* Under PEAL_CHECK a gap follows each block, to catch overruns, and freed blocks are quarantined,
 * to catch late uses. */
#define GAP (bounds_enabled() ? (size_t)HEAP_ALIGNMENT : 0)
#define QUARANTINE_BLOCKS 64
#define QUARANTINE_BYTES ((size_t)64 << 20)

static struct {
    struct segment *segment;
    char *mapping;
    size_t mapping_size;
    size_t limit;         /* no block may end past this */
    size_t alignment;     /* of the base, and so the largest that a block can have */
    size_t untouched;     /* no block has reached past here, so the rest is still zero */
    size_t in_use, quota; /* bytes of live blocks: now, and at most */
    bool was_too_large;   /* the last request exceeded the limit or the quota */
    struct arena arena;
} heap;

static struct {
    size_t offsets[QUARANTINE_BLOCKS]; /* oldest first */
    size_t count, bytes;
} quarantine;

/* What the process's limits leave for all the host's heaps. */
static size_t room_for_heaps(void)
{
    return size_min(resources_limit(RLIMIT_AS).rlim_cur / 2,
                    resources_limit(RLIMIT_FSIZE).rlim_cur);
}

void heap_open(void)
{
    /* All heaps grow together, so none can use more than an equal share of the machine's memory. */
    size_t local_pes = (size_t)topology()->n_local;
    size_t part = size_min(memory_total(), room_for_heaps()) / local_pes & ~(HUGE_PAGE - 1);
    heap.limit = heap.quota = SIZE_MAX;
    if (setting_given(SETTING_HEAP_SIZE)) {
        heap.limit = heap.quota = round_up(setting_number(SETTING_HEAP_SIZE), HEAP_ALIGNMENT);
        if (bounds_enabled())
            heap.limit = 2 * size_min(heap.quota, memory_total()) + QUARANTINE_BYTES;
        part = size_min(part, round_up(heap.limit, HUGE_PAGE));
    }
    heap.mapping_size = size_max(part, HUGE_PAGE) * local_pes;
    /* Aligning the mapping briefly takes `alignment` more bytes of address space. */
    for (heap.alignment = MAX_ALIGNMENT;
         heap.alignment > size_max(HUGE_PAGE, room_for_heaps() / 2);)
        heap.alignment /= 2;
    heap.mapping = local_map_shared("peal-heap", &heap.mapping_size, heap.alignment);

    struct segment *segment = heap.segment = segment_edit(SEGMENT_HEAP);
    segment->reserved = heap.mapping_size / local_pes;
    segment->copies = must_calloc((size_t)topology()->n_pes, sizeof *segment->copies);
    for (size_t local_rank = 0; local_rank < local_pes; local_rank++)
        segment->copies[topology()->local_pes[local_rank]] =
            heap.mapping + local_rank * segment->reserved;
    segment->base = segment->copies[topology()->pe];
    heap.limit = size_min(heap.limit, segment->reserved);
}

void heap_close(void)
{
    munmap(heap.mapping, heap.mapping_size);
    arena_clear(&heap.arena);
    heap.untouched = heap.in_use = quarantine.count = quarantine.bytes = 0;
    free(heap.segment->copies);
    *heap.segment = (struct segment){0};
}

/* The size to grow to for a block that ends at `end`, or 0 if this PE cannot. */
static size_t propose_size(size_t end)
{
    size_t size = segment_size(heap.segment);
    if (end <= size)
        return size;

    /* The kernel would grant any size, and then kill us when memory ran out. So check what is free,
     * and leave 1/32 of it. */
    size_t share = memory_available() / 32 * 31 / (size_t)topology()->machine_pes;
    size_t affordable = size + share;
    size_t needed = round_up(end, HUGE_PAGE);
    size_t with_spare = size_min(round_up(size + size / 8, HUGE_PAGE), heap.segment->reserved);
    if (with_spare > needed && with_spare <= affordable)
        return with_spare;
    return needed <= affordable ? needed : 0;
}

static void grow(size_t size)
{
    size_t old_size = segment_size(heap.segment);
    bool huge = setting_is(SETTING_HUGE_PAGES, "on") &&
                memory_make_huge(heap.segment->base + old_size, size - old_size);
    if (!huge) /* commit now, or the next growth would count this memory as available */
        memory_commit(heap.segment->base + old_size, size - old_size);
    /* Relaxed: await_all_pes comes before any access to the new part. */
    atomic_store_explicit(&heap.segment->size, size, memory_order_relaxed);
    if (setting_given(SETTING_DEBUG))
        log_line("the heap grew to %zu MiB, on %s pages", size >> 20, huge ? "huge" : "small");
}

static size_t block_size(size_t size)
{
    return round_up(size_min(size, PTRDIFF_MAX), HEAP_ALIGNMENT) + GAP;
}

static size_t offset_of(const void *memory)
{
    return (uintptr_t)memory - (uintptr_t)heap.segment->base;
}

static bool is_quarantined(size_t offset)
{
    for (size_t i = 0; i < quarantine.count; i++)
        if (quarantine.offsets[i] == offset)
            return true;
    return false;
}

/* 0 unless a live block starts there. */
static size_t live_size(size_t offset)
{
    return is_quarantined(offset) ? 0 : arena_size_of(&heap.arena, offset);
}

static void take_block(size_t offset, size_t asked)
{
    size_t size = block_size(asked);
    arena_take(&heap.arena, offset, size);
    heap.untouched = size_max(heap.untouched, offset + size);
    heap.in_use += size - GAP;
    bounds_note_allocated(offset, asked);
}

static void release(size_t offset)
{
    arena_free(&heap.arena, offset);
    bounds_forget(offset);
}

static void free_block(size_t offset, bool may_quarantine)
{
    size_t size = arena_size_of(&heap.arena, offset);
    heap.in_use -= size - GAP;
    if (!may_quarantine || size > QUARANTINE_BYTES) {
        release(offset);
        return;
    }
    while (quarantine.count == QUARANTINE_BLOCKS || quarantine.bytes + size > QUARANTINE_BYTES) {
        quarantine.bytes -= arena_size_of(&heap.arena, quarantine.offsets[0]);
        release(quarantine.offsets[0]);
        memmove(quarantine.offsets, quarantine.offsets + 1, --quarantine.count * sizeof offset);
    }
    quarantine.offsets[quarantine.count++] = offset;
    quarantine.bytes += size;
    bounds_note_freed(offset);
}

size_t heap_rest_of_block(const void *memory)
{
    size_t offset = offset_of(memory);
    struct extent block = arena_block_before(&heap.arena, offset);
    return offset - block.offset < block.size ? block.offset + block.size - offset : 0;
}

/* An allocation of `size` bytes at `offset`. For a resize, the old_ fields give the block that it
 * replaces. */
struct request {
    uint64_t signature;
    size_t offset, size, old_offset, old_size;
};

/* Completes this PE's operations, checks that all PEs make the same request, and grows the heap to
 * hold it. */
static peal_status make_room(const char *routine, struct request request)
{
    deferred_before_collective(routine, team_world());
    rma_quiet(routine);
    size_t others = heap.in_use - (request.old_size ? request.old_size - GAP : 0);
    heap.was_too_large = request.size > heap.limit || request.offset + request.size > heap.limit ||
                         others + request.size - GAP > heap.quota;
    enum {
        HEAP_SIZE,
        OLD_OFFSET
    };
    struct min_max all[] = {
        [HEAP_SIZE] =
            min_max_of(heap.was_too_large ? 0 : propose_size(request.offset + request.size)),
        [OLD_OFFSET] = min_max_of(request.old_offset)};
    coll_min_max(routine, team_world(), request.signature, all, COUNT_OF(all));
    if (all[OLD_OFFSET].min != all[OLD_OFFSET].max)
        log_fatal("%s: the PEs give different blocks: those at bytes %zu and %zu of the heap, and "
                  "PE %d the one at %zu",
                  routine, (size_t)all[OLD_OFFSET].min, (size_t)all[OLD_OFFSET].max, topology()->pe,
                  request.old_offset);
    if (!all[HEAP_SIZE].min)
        return PEAL_ERR_MEMORY;
    if (all[HEAP_SIZE].min > segment_size(heap.segment))
        grow(all[HEAP_SIZE].min);
    return PEAL_OK;
}

/* No PE may use a new block before every PE has initialized its own. */
static void await_all_pes(const char *routine)
{
    rma_quiet(routine);
    coll_barrier(routine, team_world());
}

peal_status heap_alloc(const char *routine, size_t size, size_t alignment, bool zeroed,
                       void **memory)
{
    uint64_t shift = alignment > HEAP_ALIGNMENT ? (uint64_t)__builtin_ctzl(alignment) : 0;
    struct request request = {.signature = signature_of(COLLECTIVE_ALLOCATE, shift, size),
                              .size = block_size(alignment > heap.alignment ? SIZE_MAX : size)};
    request.offset = arena_find(&heap.arena, request.size, size_max(alignment, HEAP_ALIGNMENT));
    peal_status status = make_room(routine, request);
    if (status != PEAL_OK)
        return status;
    if (zeroed && request.offset < heap.untouched)
        memset(heap.segment->base + request.offset, 0,
               size_min(request.size, heap.untouched - request.offset));
    take_block(request.offset, size);
    *memory = heap.segment->base + request.offset;
    await_all_pes(routine);
    return PEAL_OK;
}

peal_status heap_resize(const char *routine, size_t size, void **memory)
{
    size_t old_offset = offset_of(*memory), old_size = live_size(old_offset);
    if (!old_size)
        return PEAL_ERR_ADDRESS;
    size_t new_size = block_size(size);
    bool fits = new_size <= old_size ||
                new_size - old_size <= arena_room_at(&heap.arena, old_offset + old_size);
    size_t offset = fits ? old_offset : arena_find(&heap.arena, new_size, HEAP_ALIGNMENT);
    struct request request = {.signature = signature_of(COLLECTIVE_RESIZE, 0, size),
                              .offset = offset,
                              .size = new_size,
                              .old_offset = old_offset,
                              .old_size = old_size};
    peal_status status = make_room(routine, request);
    if (status != PEAL_OK)
        return status;
    size_t kept = fits ? size_min(new_size, old_size) : 0;
    deferred_note_freed(heap.segment->base + old_offset + kept, old_size - kept);
    free_block(old_offset, bounds_enabled() && !fits);
    take_block(offset, size);
    if (!fits)
        *memory = memcpy(heap.segment->base + offset, *memory, old_size);
    await_all_pes(routine);
    return PEAL_OK;
}

peal_status heap_free(const char *routine, void *memory)
{
    size_t offset = offset_of(memory);
    if (!live_size(offset))
        return PEAL_ERR_ADDRESS;
    deferred_before_collective(routine, team_world());
    rma_quiet(routine);
    coll_barrier_checked(routine, signature_of(COLLECTIVE_FREE, 0, offset));
    deferred_note_freed(memory, live_size(offset));
    free_block(offset, bounds_enabled());
    return PEAL_OK;
}

void heap_explain_shortage(struct text *text, size_t alignment)
{
    if (alignment > heap.alignment) {
        text_add(text, "alignment %zu is over the limit of %s", alignment,
                 text_amount(heap.alignment).chars);
        return;
    }
    text_add(text, "with %s of the heap in use, ", text_amount(heap.in_use).chars);
    if (!heap.was_too_large)
        text_add(text, "a host lacks the memory; here %s is free, for %d PE%s",
                 text_amount(memory_available()).chars, topology()->machine_pes,
                 text_plural((size_t)topology()->machine_pes));
    else if (heap.quota <= heap.limit)
        text_add(text, "%s allows %s", setting_name(SETTING_HEAP_SIZE),
                 text_amount(heap.quota).chars);
    else
        text_add(text, "it may grow to %s, which is a PE's share of %s",
                 text_amount(heap.limit).chars,
                 room_for_heaps() < memory_total() ? "what ulimit -v and ulimit -f allow"
                                                   : "the host's memory");
}

void heap_explain_address(struct text *text, const void *memory)
{
    size_t offset = offset_of(memory);
    struct extent block = arena_block_before(&heap.arena, offset);
    if (offset >= heap.untouched)
        text_add(text, "it was never allocated there");
    else if (offset - block.offset < block.size && !is_quarantined(block.offset))
        text_add(text, "it is %zu bytes into the allocation at %p", offset - block.offset,
                 (void *)(heap.segment->base + block.offset));
    else
        text_add(text, "it has already been freed");
}
