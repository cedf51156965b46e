#include "coll/signature.h"

#include <inttypes.h>
#include <link.h>
#include <string.h>

#include "base/log.h"
#include "transport/topology.h"

#define MAX_NAME_LENGTH 64

const char signature_name_base[] = "";

/* A dl_iterate_phdr callback. *room is an offset from the name base, and becomes the number of
 * bytes from there to the end of the base's segment: 0 if the offset lies outside it. */
static int find_room(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    intptr_t *room = argument;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        uintptr_t base = (uintptr_t)signature_name_base - object->dlpi_addr - part->p_vaddr;
        if (part->p_type == PT_LOAD && base < part->p_filesz) {
            uintptr_t at = base + (uintptr_t)*room;
            *room = at < part->p_filesz ? (intptr_t)(part->p_filesz - at) : 0;
            return 1;
        }
    }
    return 0;
}

/* The offset may come from another build of the library, so check that it leads to a name. */
static const char *name_of(uint32_t routine)
{
    uint32_t sign = 1U << (SIGNATURE_ROUTINE_BITS - 1);
    intptr_t distance = (intptr_t)((routine % (2 * sign)) ^ sign) - (intptr_t)sign, room = distance;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the name is another object than the base
    const char *name = (const char *)((intptr_t)signature_name_base + distance);
    if (!dl_iterate_phdr(find_room, &room))
        room = 0;
    for (intptr_t length = 0; length < room && length < MAX_NAME_LENGTH; length++) {
        if (length && !name[length])
            return name;
        if (name[length] < ' ' || name[length] > '~')
            break;
    }
    return "an unknown routine";
}

static void add_count(struct text *text, uint64_t count, const char *unit)
{
    text_add(text, "%s%" PRIu64 " %s%s", count == SIGNATURE_LARGE_MAX ? "over " : "", count, unit,
             text_plural(count));
}

static void add_arguments(struct text *text, enum collective_kind kind, uint64_t small,
                          uint64_t large)
{
    uint64_t sign = SIGNATURE_SMALL_MASK / 2 + 1;
    switch (kind) {
    case COLLECTIVE_REDUCE:
    case COLLECTIVE_USER_REDUCE:
    case COLLECTIVE_SCAN:
        add_count(text, large, "item");
        break;
    case COLLECTIVE_FREE:
        text_add(text, "the block at byte %" PRIu64 " of the heap", large);
        break;
    case COLLECTIVE_SPLIT:
        text_add(text, "start %" PRIu64 ", stride %" PRId64 ", size %" PRIu64,
                 large >> SIGNATURE_SMALL_BITS,
                 (int64_t)(((large & SIGNATURE_SMALL_MASK) ^ sign) - sign), small);
        break;
    case COLLECTIVE_SPLIT_2D:
        text_add(text, "xrange %d", (int)large);
        break;
    default:
        add_count(text, large, "byte");
    }
    if (kind == COLLECTIVE_BROADCAST)
        text_add(text, " from root %" PRIu64, small);
    if (kind == COLLECTIVE_ALLGATHER || kind == COLLECTIVE_ALLTOALL)
        text_add(text, " for each PE");
    if (kind == COLLECTIVE_ALLOCATE && small)
        text_add(text, " aligned to %" PRIu64, UINT64_C(1) << small % 64);
}

void signature_describe(struct text *text, struct named_signature call)
{
    enum collective_kind kind = call.signature % (1U << SIGNATURE_KIND_BITS);
    uint64_t arguments = call.signature >> SIGNATURE_KIND_BITS;
    text_add(text, "%s", name_of(call.routine));
    if (kind <= COLLECTIVE_LAST_BARRIER || kind == COLLECTIVE_ALLGATHERV_SIZES ||
        kind >= COLLECTIVE_SET_UP)
        return;
    text_add(text, " (");
    add_arguments(text, kind, arguments & SIGNATURE_SMALL_MASK, arguments >> SIGNATURE_SMALL_BITS);
    text_add(text, ")");
}

void signature_mismatch(struct named_signature mine, int pe, struct named_signature theirs)
{
    struct text here = {0}, there = {0};
    signature_describe(&here, mine);
    signature_describe(&there, theirs);
    log_fatal("%s: PE %d makes a different collective call: PE %d calls %s where PE %d calls %s%s",
              name_of(mine.routine), pe, pe, there.chars, topology()->pe, here.chars,
              strcmp(here.chars, there.chars) == 0 ? ", with other arguments or at another step"
                                                   : "");
}
