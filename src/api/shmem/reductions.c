/* OpenSHMEM: reductions and scans. */
#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "api/shmem/teams.h"
#include "coll/collective.h"

enum scope {
    WHOLE_TEAM,
    INCLUSIVE_SCAN,
    EXCLUSIVE_SCAN
};

/* Fits one register. */
struct form {
    uint8_t type, op, scope;
};
#define FORM(T, op, scope) ((struct form){REDUCE_TYPE(T), op, scope})

static void combine(const char *routine, struct team *team, void *dest, const void *source,
                    size_t count, struct form form)
{
    struct reduction reduction = reduction_of(form.type, form.op);
    size_t size = require_count(routine, count, reduction.item_size);
    require_buffer(routine, "dest", dest, size);
    require_buffer(routine, "source", source, size);
    uintptr_t distance = (uintptr_t)dest - (uintptr_t)source;
    if (distance && size_min(distance, -distance) < size)
        log_fatal("%s: dest %p and source %p overlap in part", routine, dest, source);
    struct collective collective;
    if (form.scope == WHOLE_TEAM)
        coll_allreduce_start(&collective, routine, team, dest, source, count, &reduction);
    else
        coll_scan_start(&collective, routine, team, dest, source, count, &reduction,
                        form.scope == INCLUSIVE_SCAN);
    schedule_wait(&collective);
}

static NOINLINE int on_team(shmem_team_t team, void *dest, const void *source, size_t count,
                            struct form form, const char *routine)
{
    struct team *members = team_for_collective(routine, team);
    if (!members)
        return PEAL_ERR_ARGUMENT;
    combine(routine, members, dest, source, count, form);
    return PEAL_OK;
}

static NOINLINE void on_set(struct team *members, void *dest, const void *source, int nreduce,
                            struct form form, const char *routine)
{
    if (nreduce < 0)
        log_fatal("%s: nreduce %d is negative", routine, nreduce);
    combine(routine, members, dest, source, (size_t)nreduce, form);
}

#define ON_TEAM(T, name, op, scope, count)                                              \
    NO_CONTEXT(int, name, (shmem_team_t team, T * dest, const T *source, size_t count), \
               return on_team(team, dest, source, count, FORM(T, op, scope), CALLER))
#define REDUCE(T, name, op) ON_TEAM(T, name, op, WHOLE_TEAM, nreduce)

/* shmem_TYPENAME_and_reduce, shmem_TYPENAME_or_reduce, shmem_TYPENAME_xor_reduce */
#define BITWISE(T, NAME)                     \
    REDUCE(T, NAME##_and_reduce, REDUCE_AND) \
    REDUCE(T, NAME##_or_reduce, REDUCE_OR)   \
    REDUCE(T, NAME##_xor_reduce, REDUCE_XOR)
PEAL_SHMEM_BITWISE_REDUCE_TYPES(BITWISE)

/* shmem_TYPENAME_max_reduce, shmem_TYPENAME_min_reduce */
#define ORDERED(T, NAME)                     \
    REDUCE(T, NAME##_max_reduce, REDUCE_MAX) \
    REDUCE(T, NAME##_min_reduce, REDUCE_MIN)
PEAL_SHMEM_RMA_TYPES(ORDERED)

/* shmem_TYPENAME_sum_reduce, shmem_TYPENAME_prod_reduce, shmem_TYPENAME_sum_inscan,
 * shmem_TYPENAME_sum_exscan */
#define ARITHMETIC(T, NAME)                                           \
    REDUCE(T, NAME##_sum_reduce, REDUCE_SUM)                          \
    REDUCE(T, NAME##_prod_reduce, REDUCE_PROD)                        \
    ON_TEAM(T, NAME##_sum_inscan, REDUCE_SUM, INCLUSIVE_SCAN, nelems) \
    ON_TEAM(T, NAME##_sum_exscan, REDUCE_SUM, EXCLUSIVE_SCAN, nelems)
PEAL_SHMEM_ARITHMETIC_TYPES(ARITHMETIC)

#define TO_ALL(T, name, op)                                                             \
    NO_CONTEXT(void, name,                                                              \
               (T * dest, const T *source, int nreduce, int PE_start, int logPE_stride, \
                int PE_size, __attribute__((unused)) T *pWrk, long *pSync),             \
               on_set(ACTIVE_SET, dest, source, nreduce, FORM(T, op, WHOLE_TEAM), CALLER))

/* Deprecated: shmem_TYPENAME_and_to_all, shmem_TYPENAME_or_to_all, shmem_TYPENAME_xor_to_all */
#define OLD_BITWISE(T, NAME)                 \
    TO_ALL(T, NAME##_and_to_all, REDUCE_AND) \
    TO_ALL(T, NAME##_or_to_all, REDUCE_OR)   \
    TO_ALL(T, NAME##_xor_to_all, REDUCE_XOR)
PEAL_SHMEM_OLD_SYNC_TYPES(OLD_BITWISE)

/* Deprecated: shmem_TYPENAME_max_to_all, shmem_TYPENAME_min_to_all */
#define OLD_ORDERED(T, NAME)                 \
    TO_ALL(T, NAME##_max_to_all, REDUCE_MAX) \
    TO_ALL(T, NAME##_min_to_all, REDUCE_MIN)
PEAL_SHMEM_OLD_ORDERED_TYPES(OLD_ORDERED)

/* Deprecated: shmem_TYPENAME_sum_to_all, shmem_TYPENAME_prod_to_all */
#define OLD_ARITHMETIC(T, NAME)              \
    TO_ALL(T, NAME##_sum_to_all, REDUCE_SUM) \
    TO_ALL(T, NAME##_prod_to_all, REDUCE_PROD)
PEAL_SHMEM_OLD_ARITHMETIC_TYPES(OLD_ARITHMETIC)
