/* In a job that has the shared-memory barrier, data passes through its stages: every PE fills its
 * own, all meet, and each copies out what is for it. That makes two copies, where the messages of
 * a schedule make four of memory that is not symmetric. Other jobs use a schedule. */
#include "coll/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/stats.h"
#include "coll/algorithms.h"
#include "coll/collective.h"
#include "coll/shm_barrier.h"
#include "transport/topology.h"

/* A PE that receives this much could not keep it in its caches. */
#define STREAM_FROM ((size_t)8 << 20)

_Static_assert(SHM_BARRIER_MAX_PES * sizeof(size_t) <= SHM_NOTE_SIZE, "the sizes are one note");

static void run(struct collective *collective)
{
    schedule_start(collective);
    schedule_wait(collective);
}

void transfer_sizes(const struct agreement *agreement, struct transfer *transfers)
{
    int n_pes = topology()->n_pes;
    bool shared = shm_barrier_exists();
    size_t *out =
        shared ? shm_barrier_next_post().note : must_calloc(2 * (size_t)n_pes, sizeof *out);
    for (int pe = 0; pe < n_pes; pe++)
        out[pe] = agreement->status == PEAL_OK ? transfers[pe].send_size : 0;
    if (shared) {
        shm_barrier_wait(agreement->routine, agreement_signature(agreement));
        for (int pe = 0; pe < n_pes; pe++)
            transfers[pe].receive_size = ((size_t *)shm_barrier_last_post(pe).note)[topology()->pe];
        return;
    }
    size_t *in = out + n_pes;
    struct collective collective;
    schedule_begin(&collective, agreement->routine, team_world(), agreement_signature(agreement));
    algorithm_alltoall(&collective, &team_world()->all, (char *)in, (char *)out, sizeof *out);
    run(&collective);
    for (int pe = 0; pe < n_pes; pe++)
        transfers[pe].receive_size = in[pe];
    free(out);
}

static void copy_in(char *target, const char *source, size_t size, bool streams)
{
    if (streams)
        memory_copy_streaming(target, source, size);
    else
        memcpy(target, source, size);
}

static int pe_ahead(int distance)
{
    int pe = topology()->pe + distance;
    return pe < topology()->n_pes ? pe : pe - topology()->n_pes;
}

/* How a stage is divided. The part for the PE that is d ahead starts at (d - 1) * stride. */
struct parts {
    size_t size, stride;
};

/* Stages each block's bytes from `done` on, and returns whether any are left over. */
static bool fill_stage(const struct transfer *transfers, struct parts parts, size_t done)
{
    char *stage = shm_barrier_next_post().stage;
    bool more = false;
    for (int distance = 1; distance < topology()->n_pes; distance++, stage += parts.stride) {
        const struct transfer *to = &transfers[pe_ahead(distance)];
        if (to->send_size <= done)
            continue;
        size_t size = size_min(to->send_size - done, parts.size);
        if (parts.stride || distance == 1)
            memcpy(stage, to->source + done, size);
        stats_operation(STATS_COLLECTIVE, pe_ahead(distance), size);
        more |= to->send_size - done > size;
    }
    return more;
}

static void empty_stages(const struct transfer *transfers, struct parts parts, size_t done,
                         bool streams)
{
    for (int distance = 1; distance < topology()->n_pes; distance++) {
        int pe = pe_ahead(topology()->n_pes - distance);
        const struct transfer *from = &transfers[pe];
        if (from->receive_size > done)
            copy_in(from->target + done,
                    shm_barrier_last_post(pe).stage + (size_t)(distance - 1) * parts.stride,
                    size_min(from->receive_size - done, parts.size), streams);
    }
}

static peal_status transfer_by_stages(const struct agreement *agreement,
                                      const struct transfer *transfers, bool one_block)
{
    if (agreement->status != PEAL_OK)
        return agreement_reach(agreement);
    size_t n_pes = (size_t)topology()->n_pes, total = 0;
    for (size_t pe = 0; pe < n_pes; pe++)
        total += transfers[pe].receive_size;
    bool streams = total >= STREAM_FROM;
    struct parts parts = {SHM_STAGE_SIZE, 0};
    if (!one_block && n_pes > 2)
        parts.size = parts.stride = SHM_STAGE_SIZE / (n_pes - 1) / CACHE_LINE * CACHE_LINE;

    uint8_t more = true;
    for (size_t done = 0; more; done += parts.size) {
        more = fill_stage(transfers, parts, done);
        peal_status status = agreement_allreduce(agreement, &more, 1, REDUCE_U8, REDUCE_OR);
        if (status != PEAL_OK)
            return status;
        empty_stages(transfers, parts, done, streams);
    }
    /* This comes last, when no other PE waits for this one. */
    const struct transfer *own = &transfers[topology()->pe];
    if (own->receive_size)
        copy_in(own->target, own->source, own->receive_size, streams);
    if (streams)
        memory_end_streaming();
    return PEAL_OK;
}

peal_status transfer_all(const struct agreement *agreement, const struct transfer *transfers)
{
    if (shm_barrier_exists())
        return transfer_by_stages(agreement, transfers, false);
    peal_status status = agreement_reach(agreement);
    if (status != PEAL_OK)
        return status;
    struct collective collective;
    schedule_begin(&collective, agreement->routine, team_world(), agreement_signature(agreement));
    for (int distance = 1; distance < topology()->n_pes; distance++) {
        int to = pe_ahead(distance), from = pe_ahead(topology()->n_pes - distance);
        if (transfers[to].send_size)
            schedule_add(&collective, STEP_SEND, to, NULL, transfers[to].source,
                         transfers[to].send_size);
        if (transfers[from].receive_size)
            schedule_add(&collective, STEP_RECEIVE, from, transfers[from].target, NULL,
                         transfers[from].receive_size);
        if (distance % PARTNERS_AT_ONCE == 0)
            schedule_end_round(&collective);
    }
    run(&collective);
    const struct transfer *own = &transfers[topology()->pe];
    if (own->receive_size)
        memcpy(own->target, own->source, own->receive_size);
    return PEAL_OK;
}

peal_status transfer_allgather(const struct agreement *agreement, const struct transfer *transfers)
{
    if (shm_barrier_exists())
        return transfer_by_stages(agreement, transfers, true);
    peal_status status = agreement_reach(agreement);
    if (status != PEAL_OK)
        return status;
    size_t n_pes = (size_t)topology()->n_pes, *offsets = must_calloc(n_pes + 1, sizeof *offsets);
    for (size_t pe = 0; pe < n_pes; pe++)
        offsets[pe + 1] = offsets[pe] + transfers[pe].receive_size;
    struct collective collective;
    coll_allgatherv_start(&collective, agreement->routine, team_world(), transfers[0].target,
                          transfers[0].source, offsets);
    schedule_wait(&collective);
    return PEAL_OK;
}

/* A few bytes travel with the votes, as the OR of the root's and of zeroes. */
static peal_status broadcast_in_votes(const struct agreement *agreement, void *memory, size_t size,
                                      bool is_root)
{
    char bytes[AGREEMENT_INLINE] = {0};
    if (is_root)
        memcpy(bytes, memory, size);
    peal_status status = agreement_allreduce(agreement, bytes, size, REDUCE_U8, REDUCE_OR);
    if (status == PEAL_OK && !is_root)
        memcpy(memory, bytes, size);
    return status;
}

peal_status transfer_broadcast(const struct agreement *agreement, void *memory, size_t size,
                               int root)
{
    bool is_root = root == topology()->pe;
    if (agreement->status != PEAL_OK || !size)
        return agreement_reach(agreement);
    if (size <= AGREEMENT_INLINE)
        return broadcast_in_votes(agreement, memory, size, is_root);
    if (shm_barrier_exists()) {
        struct transfer transfers[SHM_BARRIER_MAX_PES];
        for (int pe = 0; pe < SHM_BARRIER_MAX_PES; pe++)
            transfers[pe] = (struct transfer){memory, memory, is_root ? size : 0,
                                              pe == root && !is_root ? size : 0};
        return transfer_by_stages(agreement, transfers, true);
    }
    peal_status status = agreement_reach(agreement);
    if (status == PEAL_OK) {
        struct collective collective;
        coll_broadcast_start(&collective, agreement->routine, team_world(), root, memory, memory,
                             size, false);
        schedule_wait(&collective);
    }
    return status;
}
