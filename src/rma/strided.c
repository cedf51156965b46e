#include "rma/strided.h"

#include "memory/bounds.h"
#include "memory/globals.h"
#include "rma/rma.h"
#include "rma/session.h"

ALWAYS_INLINE void copy_blocks(char *target, const char *source, struct strided layout,
                               size_t block, bool put)
{
    for (size_t i = 0; i < layout.count; i++) {
        if (put)
            word_copy_in(target + i * layout.target_stride, source + i * layout.source_stride,
                         block);
        else
            word_copy_out(target + i * layout.target_stride, source + i * layout.source_stride,
                          block);
    }
}

/* The common sizes get loops of their own. */
ALWAYS_INLINE void copy(void *target, const void *source, struct strided layout, bool put)
{
    if (layout.block == sizeof(uint64_t))
        copy_blocks(target, source, layout, sizeof(uint64_t), put);
    else if (layout.block == sizeof(uint32_t))
        copy_blocks(target, source, layout, sizeof(uint32_t), put);
    else
        copy_blocks(target, source, layout, layout.block, put);
}

void strided_copy(void *target, const void *source, struct strided layout)
{
    copy(target, source, layout, false);
}

static bool is_contiguous(const struct strided *layout)
{
    return layout->count <= 1 || layout->block == 0 ||
           (layout->target_stride == layout->block && layout->source_stride == layout->block);
}

peal_status strided_put(int pe, void *target, const void *source, const struct strided *layout)
{
    if (is_contiguous(layout))
        return rma_put(pe, target, source, layout->count * layout->block, RMA_NOW);
    if (!source)
        return PEAL_ERR_ARGUMENT;
    size_t span = strided_span(layout, layout->target_stride);
    symmetric_note_write();
    void *mapped = symmetric_map_fast(pe, target, span);
    if (mapped) {
        copy(mapped, source, *layout, true);
        return PEAL_OK;
    }
    peal_status status = symmetric_check(pe, target, span);
    for (size_t i = 0; i < layout->count && status == PEAL_OK; i++)
        status =
            rma_put_slow(pe, (char *)target + i * layout->target_stride,
                         (const char *)source + i * layout->source_stride, layout->block, RMA_NOW);
    return status;
}

peal_status strided_get(const char *routine, int pe, void *target, const void *source,
                        const struct strided *layout)
{
    if (is_contiguous(layout))
        return rma_get(pe, target, source, layout->count * layout->block, RMA_NOW);
    if (!target)
        return PEAL_ERR_ARGUMENT;
    sessions_drain();
    size_t span = strided_span(layout, layout->source_stride);
    symmetric_note_write(); /* counts as work, and reopens the inline path that we use below */
    const void *mapped = symmetric_map_fast(pe, source, span);
    peal_status status = mapped ? PEAL_OK : symmetric_check(pe, source, span);
    if (status == PEAL_ERR_ADDRESS && globals_constant(source, span))
        mapped = source;
    if (mapped) {
        strided_copy(target, mapped, *layout);
        return PEAL_OK;
    }
    for (size_t i = 0; i < layout->count && status == PEAL_OK; i++)
        status = rma_get_slow(pe, (char *)target + i * layout->target_stride,
                              (const char *)source + i * layout->source_stride, layout->block,
                              RMA_AT_QUIET);
    if (status == PEAL_OK)
        rma_quiet_pe(routine, pe);
    return status;
}
