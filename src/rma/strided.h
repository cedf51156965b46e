/* Transfers of equal blocks at regular distances. */
#ifndef PEAL_RMA_STRIDED_H
#define PEAL_RMA_STRIDED_H

#include <peal.h>

/* In bytes. The caller has checked that strides are at least `block`, and spans do not overflow. */
struct strided {
    size_t block, count;
    size_t target_stride, source_stride;
};

/* From the first block's start to the last one's end. */
static inline size_t strided_span(const struct strided *layout, size_t stride)
{
    return layout->count && layout->block ? (layout->count - 1) * stride + layout->block : 0;
}

/* Within this process. */
void strided_copy(void *target, const void *source, struct strided layout);

/* As rma_put and rma_get with RMA_NOW. `routine` names the caller in messages. */
peal_status strided_put(int pe, void *target, const void *source, const struct strided *layout);
peal_status strided_get(const char *routine, int pe, void *target, const void *source,
                        const struct strided *layout);

#endif
