/* OpenSHMEM: collective routines, except reductions and scans.
 * Each function takes NULL for a bad team, and then fails. */
#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "api/shmem/teams.h"
#include "coll/collective.h"
#include "coll/deferred.h"
#include "rma/rma.h"

ROUTINE(void, shmem_barrier_all, void)
{
    require_job(CALLER);
    deferred_before_collective(CALLER, team_world());
    job_barrier(CALLER);
}

ROUTINE(void, shmem_sync_all, void)
{
    require_job(CALLER);
    coll_barrier(CALLER, deferred_before_collective(CALLER, team_world()));
}

ROUTINE(int, shmem_team_sync, shmem_team_t team)
{
    struct team *members = team_for_collective(CALLER, team);
    if (!members)
        return PEAL_ERR_ARGUMENT;
    coll_barrier(CALLER, members);
    return PEAL_OK;
}

ROUTINE(void, shmem_barrier, int PE_start, int logPE_stride, int PE_size, long *pSync)
{
    struct team *members = ACTIVE_SET;
    rma_quiet(CALLER);
    coll_barrier(CALLER, members);
}

ROUTINE(void, shmem_sync, int PE_start, int logPE_stride, int PE_size, long *pSync)
{
    coll_barrier(CALLER, ACTIVE_SET);
}

/* Returns the size of one member's share, having checked that `dest` holds them all. */
static size_t require_shares(const char *routine, const struct team *team, const void *dest,
                             size_t nelems, size_t element_size)
{
    size_t total = require_count(routine, nelems, element_size * (size_t)team->all.size);
    require_buffer(routine, "dest", dest, total);
    return nelems * element_size;
}

static NOINLINE int alltoalls(const char *routine, struct team *team, void *dest,
                              const void *source, size_t element_size, ptrdiff_t dst, ptrdiff_t sst,
                              size_t nelems)
{
    if (!team)
        return PEAL_ERR_ARGUMENT;
    require_shares(routine, team, dest, nelems, element_size);
    size_t count = nelems * (size_t)team->all.size;
    struct strided layout = {element_size, count,
                             require_stride(routine, "dst", dst, 1, count, element_size),
                             require_stride(routine, "sst", sst, 1, count, element_size)};
    require_buffer(routine, "dest", dest, strided_span(&layout, layout.target_stride));
    require_buffer(routine, "source", source, strided_span(&layout, layout.source_stride));
    coll_alltoall(routine, team, dest, source, &layout);
    return PEAL_OK;
}

static NOINLINE int broadcast(const char *routine, struct team *team, void *dest,
                              const void *source, size_t element_size, size_t nelems, int root,
                              bool root_too)
{
    if (!team)
        return PEAL_ERR_ARGUMENT;
    if (root < 0 || root >= team->all.size)
        log_fatal("%s: PE out of range: PE_root %d is not in 0 to %d", routine, root,
                  team->all.size - 1);
    size_t size = require_count(routine, nelems, element_size);
    if (root == team->all.rank)
        require_buffer(routine, "source", source, size);
    if (root != team->all.rank || root_too)
        require_buffer(routine, "dest", dest, size);
    struct collective collective;
    coll_broadcast_start(&collective, routine, team, root, dest, source, size, root_too);
    schedule_wait(&collective);
    return PEAL_OK;
}

static NOINLINE int collect(const char *routine, struct team *team, void *dest, const void *source,
                            size_t element_size, size_t nelems)
{
    if (!team)
        return PEAL_ERR_ARGUMENT;
    size_t size = require_count(routine, nelems, element_size);
    require_buffer(routine, "source", source, size);
    size_t *offsets = coll_allgatherv_offsets(routine, team, size);
    require_buffer(routine, "dest", dest, offsets[team->all.size]);
    struct collective collective;
    coll_allgatherv_start(&collective, routine, team, dest, source, offsets);
    schedule_wait(&collective);
    return PEAL_OK;
}

static NOINLINE int fcollect(const char *routine, struct team *team, void *dest, const void *source,
                             size_t element_size, size_t nelems)
{
    if (!team)
        return PEAL_ERR_ARGUMENT;
    size_t size = require_shares(routine, team, dest, nelems, element_size);
    require_buffer(routine, "source", source, size);
    struct collective collective;
    coll_allgather_start(&collective, routine, team, dest, source, size);
    schedule_wait(&collective);
    return PEAL_OK;
}

/* `parameters` follow dest and source in the routine, and `...` follows them in the call. */
#define ON_TEAM(T, name, parameters, function, ...)                                   \
    NO_CONTEXT(                                                                       \
        int, name, (shmem_team_t team, T * dest, const T *source, UNPACK parameters), \
        return function(CALLER, team_for_collective(CALLER, team), dest, source, __VA_ARGS__))
#define ON_SET(name, parameters, function, ...)                                                    \
    NO_CONTEXT(void, name,                                                                         \
               (void *dest, const void *source, UNPACK parameters, int PE_start, int logPE_stride, \
                int PE_size, long *pSync),                                                         \
               function(CALLER, ACTIVE_SET, dest, source, __VA_ARGS__))

#define FAMILY(T, bytes, PREFIX, SUFFIX)                                                          \
    ON_TEAM(T, PREFIX##alltoall##SUFFIX, (size_t nelems), alltoalls, bytes, 1, 1, nelems)         \
    ON_TEAM(T, PREFIX##alltoalls##SUFFIX, (ptrdiff_t dst, ptrdiff_t sst, size_t nelems),          \
            alltoalls, bytes, dst, sst, nelems)                                                   \
    ON_TEAM(T, PREFIX##broadcast##SUFFIX, (size_t nelems, int PE_root), broadcast, bytes, nelems, \
            PE_root, true)                                                                        \
    ON_TEAM(T, PREFIX##collect##SUFFIX, (size_t nelems), collect, bytes, nelems)                  \
    ON_TEAM(T, PREFIX##fcollect##SUFFIX, (size_t nelems), fcollect, bytes, nelems)

/* shmem_TYPENAME_alltoall, shmem_TYPENAME_alltoalls, shmem_TYPENAME_broadcast,
 * shmem_TYPENAME_collect, shmem_TYPENAME_fcollect */
#define TYPED(T, NAME) FAMILY(T, sizeof(T), NAME##_, )
PEAL_SHMEM_RMA_TYPES(TYPED)

/* shmem_alltoallmem, shmem_alltoallsmem, shmem_broadcastmem, shmem_collectmem, shmem_fcollectmem */
FAMILY(void, 1, , mem)

/* Deprecated: shmem_alltoallSIZE, shmem_alltoallsSIZE, shmem_broadcastSIZE, shmem_collectSIZE,
 * shmem_fcollectSIZE. This broadcast leaves the root's dest alone. */
#define SIZED(bytes, SIZE)                                                                        \
    ON_SET(alltoall##SIZE, (size_t nelems), alltoalls, bytes, 1, 1, nelems)                       \
    ON_SET(alltoalls##SIZE, (ptrdiff_t dst, ptrdiff_t sst, size_t nelems), alltoalls, bytes, dst, \
           sst, nelems)                                                                           \
    ON_SET(broadcast##SIZE, (size_t nelems, int PE_root), broadcast, bytes, nelems, PE_root,      \
           false)                                                                                 \
    ON_SET(collect##SIZE, (size_t nelems), collect, bytes, nelems)                                \
    ON_SET(fcollect##SIZE, (size_t nelems), fcollect, bytes, nelems)
PEAL_SHMEM_OLD_SIZES(SIZED)
