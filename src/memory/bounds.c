#include "memory/bounds.h"

#include "base/arena.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/text.h"
#include "memory/symbols.h"
#include "memory/symmetric.h"

/* An access that starts further than this past a block's end is not blamed on that block. */
#define MAX_OVERRUN 128

bool bounds_checked;

static struct {
    struct lock lock;
    struct arena known, freed; /* every block on record, and those of them that are freed */
} blocks;

void bounds_open(bool enabled)
{
    bounds_checked = enabled;
}

void bounds_close(void)
{
    arena_clear(&blocks.known);
    arena_clear(&blocks.freed);
}

void bounds_note_allocated(size_t offset, size_t size)
{
    if (!bounds_checked)
        return;
    lock_acquire(&blocks.lock);
    arena_take(&blocks.known, offset, size);
    lock_release(&blocks.lock);
}

void bounds_note_freed(size_t offset)
{
    lock_acquire(&blocks.lock);
    arena_take(&blocks.freed, offset, arena_size_of(&blocks.known, offset));
    lock_release(&blocks.lock);
}

void bounds_forget(size_t offset)
{
    if (!bounds_checked)
        return;
    lock_acquire(&blocks.lock);
    arena_free(&blocks.known, offset);
    if (arena_size_of(&blocks.freed, offset))
        arena_free(&blocks.freed, offset);
    lock_release(&blocks.lock);
}

/* The block or variable that a range starts in, or else the last one before it. */
struct object {
    struct extent extent; /* in the segment; its size is 0 if there is none */
    const char *variable;
    bool freed;
};

static bool find_overrun(const void *address, size_t size, struct object *object)
{
    struct location at = symmetric_locate(address);
    if (!size || !segment_holds(segment_get(at.segment), at.offset, 1))
        return false;
    if (at.segment == SEGMENT_HEAP) {
        lock_acquire(&blocks.lock);
        struct extent block = arena_block_before(&blocks.known, at.offset);
        *object = (struct object){block, .freed = arena_size_of(&blocks.freed, block.offset) > 0};
        lock_release(&blocks.lock);
    } else {
        const struct symbol *symbol = symbols_find(address);
        if (!symbol) /* the table may be incomplete */
            return false;
        *object = (struct object){{symbol->offset, symbol->size}, symbol->name, false};
    }
    size_t end = object->extent.offset + object->extent.size;
    return object->freed || at.offset >= end || size > end - at.offset;
}

bool bounds_hold(const void *address, size_t size)
{
    return !find_overrun(address, size, &(struct object){0});
}

peal_status symmetric_check(int pe, const void *address, size_t size)
{
    peal_status status = symmetric_check_segment(pe, address, size);
    return bounds_enabled() && status == PEAL_OK && !bounds_hold(address, size) ? PEAL_ERR_RANGE
                                                                                : status;
}

void bounds_enforce(const char *routine, const char *name, const void *address, size_t size)
{
    struct object object;
    if (!find_overrun(address, size, &object))
        return;
    struct text text = {0};
    size_t into = symmetric_locate(address).offset - object.extent.offset;
    const void *start = (const char *)address - into;
    text_add(&text, "%s %p, of %zu byte%s, ", name, address, size, text_plural(size));
    if (!object.extent.size || into >= object.extent.size + MAX_OVERRUN)
        text_add(&text, "is in no live allocation: it was freed, or never allocated");
    else if (object.freed)
        text_add(&text, "is at byte %zu of the %zu-byte allocation at %p, which was freed", into,
                 object.extent.size, start);
    else if (object.variable)
        text_add(&text, "overruns the %zu-byte variable %s: it starts at byte %zu",
                 object.extent.size, object.variable, into);
    else
        text_add(&text, "overruns the %zu-byte allocation at %p: it starts at byte %zu",
                 object.extent.size, start, into);
    log_fatal("%s: %s", routine, text.chars);
}
