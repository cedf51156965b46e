#include "aggregate/scratch.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "aggregate/ownership.h"
#include "base/memory.h"
#include "base/settings.h"

/* Larger blocks are mapped, which costs a fault for each page but surely returns them to the
 * system. */
#define MAX_MALLOCED ((size_t)256 << 10)

static size_t room_in_quarter(const struct context *context, unsigned array)
{
    size_t quarter = context_own_words(context, array).count * word_size(arrays[array].type) / 4;
    return quarter - context->uses[array].scratch_bytes;
}

static size_t room_in_setting(const struct context *context)
{
    if (!setting_given(SETTING_BUFFER_SIZE))
        return SIZE_MAX;
    return setting_number(SETTING_BUFFER_SIZE) / (unsigned)engine.n_contexts -
           context->scratch_bytes;
}

/* Limits `size` by the free memory, which all the machine's contexts and the program must share.
 * Small sizes skip this, because asking the kernel is slow. */
static size_t affordable(const struct context *context, size_t size)
{
    if (size <= SCRATCH_SHARED)
        return size;
    size_t takers = (size_t)topology()->machine_pes * (unsigned)engine.n_contexts;
    size_t share = memory_available() / 4 / takers;
    /* Memory that the context has taken but not yet touched still shows as available. */
    return size_min(size, share - size_min(share, context->scratch_bytes));
}

/* Rounds up to a huge page if the last one would be nearly full. */
static size_t mapped_size(size_t size)
{
    return size_max(size, (size + HUGE_PAGE / 8) / HUGE_PAGE * HUGE_PAGE);
}

static void release(struct context *context, struct scratch scratch)
{
    if (scratch.size > MAX_MALLOCED)
        munmap(scratch.memory, mapped_size(scratch.size));
    else
        free(scratch.memory);
    context->scratch_bytes -= scratch.size;
    context->shared_scratch_bytes -= scratch.shared;
    context->uses[scratch.array].scratch_bytes -= scratch.size - scratch.shared;
}

void scratch_drop_spare(struct context *context)
{
    if (context->spare_scratch.size)
        release(context, context->spare_scratch);
    context->spare_scratch = (struct scratch){0};
}

size_t scratch_room(struct context *context, unsigned array)
{
    if (setting_given(SETTING_BUFFER_SIZE))
        scratch_drop_spare(context);
    return affordable(context, size_min(room_in_quarter(context, array), room_in_setting(context)));
}

static bool take_new(struct context *context, unsigned array, size_t size,
                     enum scratch_source source, struct scratch *scratch)
{
    size_t shared =
        source != FROM_QUARTER ? size_min(size, SCRATCH_SHARED - context->shared_scratch_bytes) : 0;
    if (size > room_in_setting(context) ||
        size - shared > (source == FROM_SHARED ? 0 : room_in_quarter(context, array)) ||
        (source == FROM_ANYWHERE && affordable(context, size) < size))
        return false;
    char *memory = size > MAX_MALLOCED ? memory_map_private(mapped_size(size))
                                       : aligned_alloc(CACHE_LINE, round_up(size, CACHE_LINE));
    if (!memory)
        return false;
    *scratch = (struct scratch){memory, size, shared, array};
    context->scratch_bytes += size;
    context->shared_scratch_bytes += shared;
    context->uses[array].scratch_bytes += size - shared;
    return true;
}

bool scratch_take(struct context *context, unsigned array, size_t size, enum scratch_source source,
                  struct scratch *scratch)
{
    struct scratch *spare = &context->spare_scratch;
    if (source != FROM_QUARTER && size > MAX_MALLOCED && size <= spare->size) {
        *scratch = *spare;
        *spare = (struct scratch){0};
        return true;
    }
    if (take_new(context, array, size, source, scratch))
        return true;
    if (!spare->size)
        return false;
    scratch_drop_spare(context);
    return take_new(context, array, size, source, scratch);
}

void scratch_give_back(struct context *context, struct scratch *scratch)
{
    if (scratch->size > MAX_MALLOCED && scratch->shared == scratch->size) {
        scratch_drop_spare(context);
        context->spare_scratch = *scratch;
    } else {
        release(context, *scratch);
    }
    *scratch = (struct scratch){0};
}
