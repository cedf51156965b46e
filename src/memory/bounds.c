#include "memory/bounds.h"

#include "base/log.h"
#include "base/text.h"
#include "job/heap.h"
#include "memory/symbols.h"
#include "memory/symmetric.h"

bool bounds_checked;

/* What a range starts in, or follows. */
struct object {
    struct extent extent; /* in the segment; of no size if there is none */
    const char *variable;
    bool freed;
};

static bool find_overrun(const void *address, size_t size, struct object *object)
{
    struct location at = symmetric_locate(address);
    if (!size || !segment_holds(&segments[at.segment], at.offset, 1))
        return false;
    if (at.segment == SEGMENT_HEAP) {
        *object = (struct object){0};
        object->extent = heap_block_before(at.offset, &object->freed);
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

void bounds_enforce(const char *routine, const char *name, const void *address, size_t size)
{
    struct object object;
    if (!find_overrun(address, size, &object))
        return;
    struct text text = {0};
    size_t into = symmetric_locate(address).offset - object.extent.offset;
    const void *start = (const char *)address - into;
    text_add(&text, "%s %p, of %zu byte%s, ", name, address, size, text_plural(size));
    if (!object.extent.size || into >= object.extent.size + 2 * (size_t)HEAP_ALIGNMENT)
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
