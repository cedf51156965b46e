/* The heaps of a host's PEs are equal parts of one memfd that they all map. A part is reserved
 * addresses; the heap grows into it in chunks, which all PEs agree on first. */
#include "job/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/settings.h"
#include "coll/collective.h"
#include "coll/deferred.h"
#include "job/job.h"
#include "memory/bounds.h"
#include "rma/rma.h"
#include "transport/local.h"

#define MAX_ALIGNMENT ((size_t)256 << 20)
/* Under PEAL_CHECK a gap follows each block, and freed ones are held back from use for a while. */
#define GAP (bounds_checked ? (size_t)HEAP_ALIGNMENT : 0)
#define MAX_HELD 64
#define MAX_HELD_BYTES ((size_t)64 << 20)

static struct segment *const segment = &segments[SEGMENT_HEAP];

static struct {
    char *mapping;
    size_t mapping_size;
    size_t limit;         /* on the end of any block */
    size_t alignment;     /* of the first byte, and so the most for any block */
    size_t untouched;     /* no block has reached past here, so the rest is still zero */
    size_t in_use, quota; /* bytes of live blocks: now, and at most */
    bool was_too_large;   /* the last request, for the limit or the quota */
    struct arena arena;
} heap;

/* For PEAL_CHECK. */
static struct {
    struct lock lock;
    struct arena exact; /* live and held blocks, with the sizes that were asked for */
    size_t held[MAX_HELD], n_held, held_bytes;
} watch;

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
    size_t local_pes = (size_t)topology()->n_local;
    size_t part = size_min(memory_total(), room_for_heaps()) / local_pes & ~(HUGE_PAGE - 1);
    heap.limit = heap.quota = SIZE_MAX;
    if (setting_given(SETTING_HEAP_SIZE)) {
        heap.limit = heap.quota = round_up(setting_number(SETTING_HEAP_SIZE), HEAP_ALIGNMENT);
        if (bounds_checked)
            heap.limit = 2 * size_min(heap.quota, memory_total()) + MAX_HELD_BYTES;
        part = size_min(part, round_up(heap.limit, HUGE_PAGE));
    }
    heap.mapping_size = size_max(part, HUGE_PAGE) * local_pes;
    /* Aligning takes as many addresses again, for a moment. */
    for (heap.alignment = MAX_ALIGNMENT;
         heap.alignment > size_max(HUGE_PAGE, room_for_heaps() / 2);)
        heap.alignment /= 2;
    heap.mapping = local_map_shared("peal-heap", &heap.mapping_size, heap.alignment);

    segment->reserved = heap.mapping_size / local_pes;
    segment->copies = must_calloc((size_t)topology()->n_pes, sizeof *segment->copies);
    for (size_t place = 0; place < local_pes; place++)
        segment->copies[topology()->local_pes[place]] = heap.mapping + place * segment->reserved;
    segment->base = segment->copies[topology()->pe];
    heap.limit = size_min(heap.limit, segment->reserved);
}

void heap_close(void)
{
    munmap(heap.mapping, heap.mapping_size);
    arena_clear(&heap.arena);
    arena_clear(&watch.exact);
    heap.untouched = heap.in_use = watch.n_held = watch.held_bytes = 0;
    free(segment->copies);
    *segment = (struct segment){0};
}

/* The size to grow to for a block that ends at `end`, or 0 if this PE cannot. */
static size_t propose_size(size_t end)
{
    size_t size = segment->size;
    if (end <= size)
        return size;

    /* The kernel would grant any size, and kill us later. */
    size_t share = memory_available() / 32 * 31 / (size_t)topology()->machine_pes;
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

static size_t block_size(size_t size)
{
    return round_up(size_min(size, PTRDIFF_MAX), HEAP_ALIGNMENT) + GAP;
}

static size_t offset_of(const void *memory)
{
    return (uintptr_t)memory - (uintptr_t)segment->base;
}

static bool is_held(size_t offset)
{
    for (size_t i = 0; i < watch.n_held; i++)
        if (watch.held[i] == offset)
            return true;
    return false;
}

/* 0 unless a live block starts there. */
static size_t live_size(size_t offset)
{
    return is_held(offset) ? 0 : arena_size_of(&heap.arena, offset);
}

static void take(size_t offset, size_t asked)
{
    size_t size = block_size(asked);
    arena_take(&heap.arena, offset, size);
    heap.untouched = size_max(heap.untouched, offset + size);
    heap.in_use += size - GAP;
    if (bounds_checked) {
        lock_acquire(&watch.lock);
        arena_take(&watch.exact, offset, asked);
        lock_release(&watch.lock);
    }
}

/* With the lock, under PEAL_CHECK. */
static void let_go(size_t offset)
{
    arena_give(&heap.arena, offset);
    if (bounds_checked)
        arena_give(&watch.exact, offset);
}

static void give(size_t offset, bool hold)
{
    size_t size = arena_size_of(&heap.arena, offset);
    heap.in_use -= size - GAP;
    lock_acquire(&watch.lock);
    if (hold && size <= MAX_HELD_BYTES) {
        while (watch.n_held == MAX_HELD || watch.held_bytes + size > MAX_HELD_BYTES) {
            watch.held_bytes -= arena_size_of(&heap.arena, watch.held[0]);
            let_go(watch.held[0]);
            memmove(watch.held, watch.held + 1, --watch.n_held * sizeof *watch.held);
        }
        watch.held[watch.n_held++] = offset;
        watch.held_bytes += size;
    } else {
        let_go(offset);
    }
    lock_release(&watch.lock);
}

size_t heap_rest_of_block(const void *memory)
{
    size_t offset = offset_of(memory);
    struct extent block = arena_block_before(&heap.arena, offset);
    return offset - block.offset < block.size ? block.offset + block.size - offset : 0;
}

struct extent heap_block_before(size_t offset, bool *freed)
{
    lock_acquire(&watch.lock);
    struct extent block = arena_block_before(&watch.exact, offset);
    *freed = block.size && is_held(block.offset);
    lock_release(&watch.lock);
    return block;
}

/* A block that is to take the place of `old_size` bytes at `old_offset`, or of none. */
struct wish {
    enum collective_kind kind;
    uint64_t detail;
    size_t offset, size, old_offset, old_size;
};

/* Agrees on a block, and grows the heap to hold it. Completes this PE's operations first. */
static peal_status make_room(const char *routine, struct wish wish)
{
    collective_begin(routine, team_world());
    rma_quiet(routine);
    size_t others = heap.in_use - (wish.old_size ? wish.old_size - GAP : 0);
    heap.was_too_large = wish.size > heap.limit || wish.offset + wish.size > heap.limit ||
                         others + wish.size - GAP > heap.quota;
    uint64_t least[] = {heap.was_too_large ? 0 : propose_size(wish.offset + wish.size),
                        wish.old_offset, ~wish.old_offset};
    collective_agree(routine, team_world(), wish.kind, wish.detail, least, COUNT_OF(least));
    if (least[1] != ~least[2])
        log_fatal("%s: the PEs give different blocks: those at bytes %zu and %zu of the heap, and "
                  "PE %d the one at %zu",
                  routine, (size_t)least[1], (size_t)~least[2], topology()->pe, wish.old_offset);
    if (!least[0])
        return PEAL_ERR_MEMORY;
    if (least[0] > segment->size)
        grow(least[0]);
    return PEAL_OK;
}

peal_status heap_alloc(const char *routine, size_t size, size_t alignment, bool zeroed,
                       void **memory)
{
    uint64_t shift = alignment > HEAP_ALIGNMENT ? (uint64_t)__builtin_ctzl(alignment) : 0;
    struct wish wish = {.kind = COLLECTIVE_ALLOCATE,
                        .detail = call_detail(shift, size),
                        .size = block_size(alignment > heap.alignment ? SIZE_MAX : size)};
    wish.offset = arena_find(&heap.arena, wish.size, size_max(alignment, HEAP_ALIGNMENT));
    peal_status status = make_room(routine, wish);
    if (status != PEAL_OK)
        return status;
    if (zeroed && wish.offset < heap.untouched)
        memset(segment->base + wish.offset, 0, size_min(wish.size, heap.untouched - wish.offset));
    take(wish.offset, size);
    *memory = segment->base + wish.offset;
    job_barrier(routine);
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
    peal_status status = make_room(routine, (struct wish){COLLECTIVE_RESIZE, call_detail(0, size),
                                                          offset, new_size, old_offset, old_size});
    if (status != PEAL_OK)
        return status;
    size_t kept = fits ? size_min(new_size, old_size) : 0;
    deferred_note_freed(segment->base + old_offset + kept, old_size - kept);
    give(old_offset, bounds_checked && !fits);
    take(offset, size);
    if (!fits)
        *memory = memcpy(segment->base + offset, *memory, old_size);
    job_barrier(routine);
    return PEAL_OK;
}

peal_status heap_free(const char *routine, void *memory)
{
    size_t offset = offset_of(memory);
    if (!live_size(offset))
        return PEAL_ERR_ADDRESS;
    collective_begin(routine, team_world());
    rma_quiet(routine);
    collective_meet(routine, COLLECTIVE_FREE, call_detail(0, offset));
    deferred_note_freed(memory, live_size(offset));
    give(offset, bounds_checked);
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
    else if (offset - block.offset < block.size && !is_held(block.offset))
        text_add(text, "it is %zu bytes into the allocation at %p", offset - block.offset,
                 (void *)(segment->base + block.offset));
    else
        text_add(text, "it has already been freed");
}
