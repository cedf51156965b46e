/* Atomic domains. Every operation is applied by a CPU, so a domain only holds what to check. */
#include <gasnet_ratomic.h>
#include <stdlib.h>

#include "api/gasnet/events.h"
#include "api/gasnet/segment.h"
#include "api/gasnet/teams.h"
#include "base/log.h"
#include "base/stats.h"
#include "rma/rma.h"

#define BITWISE (GEX_OP_AND | GEX_OP_OR | GEX_OP_XOR)
#define POSTED (2 * GEX_OP_CAS - 1)
#define FETCHING (GEX_OP_TO_FETCHING(POSTED) | GEX_OP_GET)

struct gex_impl_domain {
    gex_TM_t team;
    gex_DT_t type;
    gex_OP_t ops;
    gex_Flags_t flags;
    const void *cdata;
};

void gex_AD_Create(gex_AD_t *domain, gex_TM_t team, gex_DT_t type, gex_OP_t ops, gex_Flags_t flags)
{
    require_team(__func__, team);
    require_unrestricted(__func__);
    if (!domain)
        log_fatal("%s: the result is NULL", __func__);
    if (!type || type & (type - 1) || type >= GEX_DT_USER)
        log_fatal("%s: %#x is not one built-in type", __func__, type);
    gex_OP_t valid = POSTED | FETCHING;
    if (type >= GEX_DT_FLT)
        valid &= ~(BITWISE | GEX_OP_TO_FETCHING(BITWISE));
    if (!ops || ops & ~valid)
        log_fatal("%s: %#x is not a set of atomic operations on type %#x", __func__, ops, type);
    *domain = must_calloc(1, sizeof **domain);
    **domain = (struct gex_impl_domain){team, type, ops, flags, NULL};
}

ALWAYS_INLINE gex_AD_t require_domain(const char *routine, gex_AD_t domain)
{
    if (UNLIKELY(!domain))
        log_fatal("%s: the domain is GEX_AD_INVALID", routine);
    return domain;
}

void gex_AD_Destroy(gex_AD_t domain)
{
    free(require_domain(__func__, domain));
}

gex_Flags_t gex_AD_QueryFlags(gex_AD_t domain)
{
    return require_domain(__func__, domain)->flags;
}

gex_TM_t gex_AD_QueryTM(gex_AD_t domain)
{
    return require_domain(__func__, domain)->team;
}

gex_DT_t gex_AD_QueryDT(gex_AD_t domain)
{
    return require_domain(__func__, domain)->type;
}

gex_OP_t gex_AD_QueryOps(gex_AD_t domain)
{
    return require_domain(__func__, domain)->ops;
}

/* gex_AD_SetCData, gex_AD_QueryCData */
DEFINE_CDATA(gex_AD, require_domain)

ALWAYS_INLINE peal_type word_type(gex_DT_t type)
{
    return type == GEX_DT_I32   ? PEAL_INT32
           : type == GEX_DT_U32 ? PEAL_UINT32
           : type == GEX_DT_I64 ? PEAL_INT64
           : type == GEX_DT_U64 ? PEAL_UINT64
           : type == GEX_DT_FLT ? PEAL_FLOAT
                                : PEAL_DOUBLE;
}

ALWAYS_INLINE peal_type bits_type(peal_type type)
{
    return word_size(type) == 4 ? PEAL_UINT32 : PEAL_UINT64;
}

ALWAYS_INLINE uint64_t one_of(peal_type type)
{
    union word one = {type != PEAL_FLOAT};
    if (type == PEAL_FLOAT)
        one.f32 = 1;
    else if (type == PEAL_DOUBLE)
        one.f64 = 1;
    return one.bits;
}

ALWAYS_INLINE uint64_t negated(peal_type type, uint64_t bits)
{
    bool floating = type == PEAL_FLOAT || type == PEAL_DOUBLE;
    return floating ? bits ^ UINT64_C(1) << (8 * word_size(type) - 1) : 0 - bits;
}

ALWAYS_INLINE struct word_update update_for(peal_type type, gex_OP_t op, uint64_t operand,
                                            uint64_t second)
{
    switch (op & POSTED ? op : GEX_OP_TO_NONFETCHING(op)) {
    case GEX_OP_AND:
        return (struct word_update){PEAL_AND, operand, 0};
    case GEX_OP_OR:
        return (struct word_update){PEAL_OR, operand, 0};
    case GEX_OP_XOR:
        return (struct word_update){PEAL_XOR, operand, 0};
    case GEX_OP_ADD:
        return (struct word_update){PEAL_ADD, operand, 0};
    case GEX_OP_SUB:
        return (struct word_update){PEAL_ADD, negated(type, operand), 0};
    case GEX_OP_INC:
        return (struct word_update){PEAL_ADD, one_of(type), 0};
    case GEX_OP_DEC:
        return (struct word_update){PEAL_ADD, negated(type, one_of(type)), 0};
    case GEX_OP_MIN:
        return (struct word_update){PEAL_MIN, operand, 0};
    case GEX_OP_MAX:
        return (struct word_update){PEAL_MAX, operand, 0};
    case GEX_OP_SET:
        return (struct word_update){op == GEX_OP_SET ? PEAL_PUT : PEAL_SWAP, operand, 0};
    case GEX_OP_CAS:
        return (struct word_update){PEAL_COMPARE_SWAP, operand, second};
    default:
        return (struct word_update){PEAL_GET, 0, 0};
    }
}

/* rma/ has no atomic multiply, so this is a compare-and-swap loop. It waits even in an NB call. */
static NOINLINE void multiply(int pe, void *word, peal_type type, uint64_t factor, void *result)
{
    union word old, seen = {0}, product, by = {factor};
    do {
        product = old = seen;
        if (type == PEAL_FLOAT)
            product.f32 *= by.f32;
        else if (type == PEAL_DOUBLE)
            product.f64 *= by.f64;
        else
            product.bits *= by.bits;
        rma_atomic(pe, word, bits_type(type), PEAL_COMPARE_SWAP, old.bits, product.bits, &seen,
                   RMA_NOW);
    } while (seen.bits != old.bits);
    if (result)
        word_store(result, word_size(type), old.bits);
}

static NOINLINE gex_Event_t apply_net(enum access_style style, int pe, void *word, peal_type type,
                                      struct word_update update, void *result)
{
    enum access_kind kind = update.op == PEAL_PUT ? PUTS : update.op == PEAL_GET ? GETS : UPDATES;
    struct accesses *accesses = accesses_for(style, kind);
    remote_atomic(remote_of(pe, word), type, &update, result, accesses_add(accesses, pe));
    stats_operation(result ? STATS_FETCH_NBI : STATS_ATOMIC, pe, word_size(type));
    return style == IMPLICIT ? GEX_EVENT_INVALID : &accesses->event;
}

static COLD _Noreturn void fail_operation(const char *routine, gex_AD_t domain, gex_DT_t type,
                                          gex_OP_t op, const void *target)
{
    if (domain->type != type)
        log_fatal("%s: the domain was created for type %#x", routine, domain->type);
    if (op & (op - 1) || !(op & domain->ops))
        log_fatal("%s: %#x is not one of the domain's operations, %#x", routine, op, domain->ops);
    if ((uintptr_t)target % word_size(word_type(type)))
        log_fatal("%s: the target %p is not aligned", routine, target);
    log_fatal("%s: the operation fetches, but the result is NULL", routine);
}

/* Every atomic of rma/ acquires and releases, which meets GEX_FLAG_AD_ACQ and _REL. */
ALWAYS_INLINE gex_Event_t apply(const char *routine, enum access_style style, gex_DT_t data_type,
                                gex_AD_t domain, void *result, gex_Rank_t rank, void *target,
                                gex_OP_t op, const void *operand, const void *second,
                                gex_Flags_t flags)
{
    peal_type type = word_type(data_type);
    size_t size = word_size(type);
    require_domain(routine, domain);
    require_unrestricted(routine);
    if (UNLIKELY(domain->type != data_type || op & (op - 1) || !(op & domain->ops) ||
                 (uintptr_t)target % size || (op & FETCHING && !result)))
        fail_operation(routine, domain, data_type, op, target);
    gex_TM_t ranks_of = flags & GEX_FLAG_RANK_IS_JOBRANK ? &primordial_team : domain->team;
    int pe = require_rank(routine, ranks_of, rank);
    size_t offset = require_in_segment(routine, pe, target, size);
    char *word = the_segment.own + offset;
    result = op & FETCHING ? result : NULL;

    if (UNLIKELY(op & (GEX_OP_MULT | GEX_OP_FMULT))) {
        multiply(pe, word, type, word_load(operand, size), result);
        return GEX_EVENT_INVALID;
    }
    struct word_update update =
        update_for(type, op, word_load(operand, size), word_load(second, size));
    if (update.op == PEAL_COMPARE_SWAP)
        type = bits_type(type);
    if (UNLIKELY(!the_segment.parts[pe].mapped))
        return apply_net(style, pe, word, type, update, result);
    rma_atomic(pe, word, type, update.op, update.operand, update.second, result, RMA_NOW);
    return GEX_EVENT_INVALID;
}

/* gex_AD_OpNB_[DATATYPE], gex_AD_OpNBI_[DATATYPE] */
#define OPERATIONS(NAME, T)                                                                   \
    gex_Event_t gex_AD_OpNB_##NAME(gex_AD_t domain, T *result, gex_Rank_t rank, void *target, \
                                   gex_OP_t op, T operand, T second, gex_Flags_t flags)       \
    {                                                                                         \
        return apply(__func__, EXPLICIT, GEX_DT_##NAME, domain, result, rank, target, op,     \
                     &operand, &second, flags);                                               \
    }                                                                                         \
    int gex_AD_OpNBI_##NAME(gex_AD_t domain, T *result, gex_Rank_t rank, void *target,        \
                            gex_OP_t op, T operand, T second, gex_Flags_t flags)              \
    {                                                                                         \
        apply(__func__, IMPLICIT, GEX_DT_##NAME, domain, result, rank, target, op, &operand,  \
              &second, flags);                                                                \
        return 0;                                                                             \
    }
GEX_IMPL_EACH_TYPE(OPERATIONS)
