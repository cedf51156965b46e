#include "core/symmetric.h"

struct segment segments[SEGMENT_COUNT];

peal_status symmetric_check(int pe, const void *address, size_t size)
{
    if (!hosts_has_pe(pe))
        return hosts.n_pes ? PEAL_ERR_PE : PEAL_ERR_STATE;
    if (size > PTRDIFF_MAX)
        return PEAL_ERR_OVERFLOW;
    struct location at = symmetric_locate(address);
    return !size || segment_holds(&segments[at.segment], at.offset, size) ? PEAL_OK
                                                                          : PEAL_ERR_ADDRESS;
}

void *symmetric_resolve(int pe, struct location at, size_t size)
{
    if (at.segment >= SEGMENT_COUNT || !segment_holds(&segments[at.segment], at.offset, size))
        return NULL;
    char *copy = segments[at.segment].copies[pe];
    return copy ? copy + at.offset : NULL;
}
