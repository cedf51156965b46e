/* The native interface: collectives on ordinary memory. A PE whose arguments are bad still takes
 * part in the call, so that every PE learns of it. */
#include <math.h>
#include <peal.h>
#include <string.h>

#include "batch/word.h"
#include "coll/collective.h"
#include "coll/deferred.h"
#include "container/exchange.h"
#include "container/sort.h"
#include "job/job.h"

static const struct number_type {
    size_t size;
    enum reduce_type reduce_type;
    union word least, greatest;
} number_types[] = {
    [PEAL_INT32] = {4, REDUCE_I32, {.i32 = INT32_MIN}, {.i32 = INT32_MAX}},
    [PEAL_UINT32] = {4, REDUCE_U32, {.u32 = 0}, {.u32 = UINT32_MAX}},
    [PEAL_INT64] = {8, REDUCE_I64, {.i64 = INT64_MIN}, {.i64 = INT64_MAX}},
    [PEAL_UINT64] = {8, REDUCE_U64, {.bits = 0}, {.bits = UINT64_MAX}},
    [PEAL_DOUBLE] = {8, REDUCE_DOUBLE, {.f64 = -INFINITY}, {.f64 = INFINITY}},
    [PEAL_FLOAT] = {4, REDUCE_FLOAT, {.f32 = -INFINITY}, {.f32 = INFINITY}},
};

/* Its size is 0 unless the type is one of numbers. */
static const struct number_type *number_type(peal_type type)
{
    return &number_types[(unsigned)type < COUNT_OF(number_types) ? type : PEAL_BYTES];
}

/* REDUCE_OPS if it is not a reduction. */
static enum reduce_op reduce_op_of(peal_op op)
{
    switch (op) {
    case PEAL_ADD:
        return REDUCE_SUM;
    case PEAL_AND:
        return REDUCE_AND;
    case PEAL_OR:
        return REDUCE_OR;
    case PEAL_XOR:
        return REDUCE_XOR;
    case PEAL_MIN:
        return REDUCE_MIN;
    case PEAL_MAX:
        return REDUCE_MAX;
    default:
        return REDUCE_OPS;
    }
}

/* Completes aggregated operations. That comes before any input is read, since they may write it. */
static bool begin(const char *routine)
{
    return job_allows_collective() && deferred_before_collective(routine, team_world());
}

/* The same for a call with a result. */
static bool begin_result(struct agreement *agreement, peal_result *result)
{
    if (result)
        *result = (peal_result){0};
    else
        agreement_fail(agreement, PEAL_ERR_ARGUMENT);
    return begin(agreement->routine);
}

static void check_items(struct agreement *agreement, const void *items, size_t count,
                        size_t item_size)
{
    size_t size;
    if (!item_size || (count && !items))
        agreement_fail(agreement, PEAL_ERR_ARGUMENT);
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX)
        agreement_fail(agreement, PEAL_ERR_OVERFLOW);
}

static void fill_with_identity(char *values, size_t count, const struct number_type *type,
                               peal_op op)
{
    union word identity = op == PEAL_MIN   ? type->greatest
                          : op == PEAL_MAX ? type->least
                                           : (union word){.i64 = op == PEAL_AND ? -1 : 0};
    for (size_t i = 0; i < count; i++)
        memcpy(values + i * type->size, &identity, type->size);
}

static peal_status reduce(const char *routine, enum agreed_call call, void *values, size_t count,
                          peal_type type, peal_op op)
{
    if (!begin(routine))
        return PEAL_ERR_STATE;
    struct agreement agreement = {routine, call, PEAL_OK, {count, type, op}};
    const struct number_type *number = number_type(type);
    enum reduce_op reduce_op = reduce_op_of(op);
    if (reduce_op == REDUCE_OPS || !reduction_of(number->reduce_type, reduce_op).combine)
        agreement_fail(&agreement, PEAL_ERR_ARGUMENT);
    check_items(&agreement, values, count, number->size);
    if (agreement.status != PEAL_OK)
        return agreement_reach(&agreement);
    if (call == AGREED_ALLREDUCE)
        return agreement_allreduce(&agreement, values, count, number->reduce_type, reduce_op);
    peal_status status = agreement_scan(&agreement, values, count, number->reduce_type, reduce_op,
                                        call == AGREED_SCAN);
    if (status == PEAL_OK && call == AGREED_EXCLUSIVE_SCAN && topology()->pe == 0)
        fill_with_identity(values, count, number, op);
    return status;
}

peal_status peal_allreduce(void *values, size_t count, peal_type type, peal_op op)
{
    return reduce(__func__, AGREED_ALLREDUCE, values, count, type, op);
}

peal_status peal_scan(void *values, size_t count, peal_type type, peal_op op)
{
    return reduce(__func__, AGREED_SCAN, values, count, type, op);
}

peal_status peal_exclusive_scan(void *values, size_t count, peal_type type, peal_op op)
{
    return reduce(__func__, AGREED_EXCLUSIVE_SCAN, values, count, type, op);
}

peal_status peal_broadcast(void *memory, size_t size, int root)
{
    if (!begin(__func__))
        return PEAL_ERR_STATE;
    struct agreement agreement = {__func__, AGREED_BROADCAST, PEAL_OK, {size, (uint64_t)root}};
    if (!topology_has_pe(root))
        agreement_fail(&agreement, PEAL_ERR_PE);
    check_items(&agreement, memory, size, 1);
    return transfer_broadcast(&agreement, memory, size, root);
}

void peal_result_free(peal_result *result)
{
    if (result)
        exchange_result_free(result);
}

peal_status peal_allgather(const void *items, size_t count, size_t item_size, peal_result *result)
{
    struct agreement agreement = {__func__, AGREED_ALLGATHER, PEAL_OK, {item_size}};
    if (!begin_result(&agreement, result))
        return PEAL_ERR_STATE;
    check_items(&agreement, items, count, item_size);
    return exchange_gather(&agreement, COLL_TO_ALL, items, count, item_size, result);
}

peal_status peal_gather_to(int root, const void *items, size_t count, size_t item_size,
                           peal_result *result)
{
    struct agreement agreement = {__func__, AGREED_GATHER, PEAL_OK, {item_size, (uint64_t)root}};
    if (!begin_result(&agreement, result))
        return PEAL_ERR_STATE;
    if (!topology_has_pe(root))
        agreement_fail(&agreement, PEAL_ERR_PE);
    check_items(&agreement, items, count, item_size);
    return exchange_gather(&agreement, root, items, count, item_size, result);
}

peal_status peal_exchange(const void *items, const size_t *counts, size_t item_size,
                          peal_result *result)
{
    struct agreement agreement = {__func__, AGREED_EXCHANGE, PEAL_OK, {item_size}};
    if (!begin_result(&agreement, result))
        return PEAL_ERR_STATE;
    if (!counts)
        agreement_fail(&agreement, PEAL_ERR_ARGUMENT);
    size_t count = 0;
    for (int pe = 0; counts && pe < topology()->n_pes; pe++)
        if (__builtin_add_overflow(count, counts[pe], &count))
            agreement_fail(&agreement, PEAL_ERR_OVERFLOW);
    check_items(&agreement, items, count, item_size);
    return exchange_blocks(&agreement, items, counts, item_size, result);
}

peal_status peal_exchange_by_pe(const void *items, const int *pes, size_t count, size_t item_size,
                                peal_result *result)
{
    struct agreement agreement = {__func__, AGREED_EXCHANGE_BY_PE, PEAL_OK, {item_size}};
    if (!begin_result(&agreement, result))
        return PEAL_ERR_STATE;
    check_items(&agreement, items, count, item_size);
    check_items(&agreement, pes, count, sizeof *pes);
    return exchange_by_pe(&agreement, items, pes, count, item_size, result);
}

peal_status peal_sort(const void *keys, const void *values, size_t count, peal_type key_type,
                      size_t value_size, peal_result *result)
{
    struct agreement agreement = {__func__, AGREED_SORT, PEAL_OK, {key_type, value_size}};
    if (!begin_result(&agreement, result))
        return PEAL_ERR_STATE;
    check_items(&agreement, keys, count, number_type(key_type)->size);
    if (value_size)
        check_items(&agreement, values, count, value_size);
    else if (values)
        agreement_fail(&agreement, PEAL_ERR_ARGUMENT);
    struct sort_input input = {keys, values, count, key_type, value_size};
    return sort_all(&agreement, &input, result);
}
