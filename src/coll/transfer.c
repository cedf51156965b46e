/* In a job that has the shared-memory barrier, data passes through its stages: every PE fills its
 * own, all meet, and each copies out what is for it. That makes two copies, where the messages of
 * a schedule make four of memory that is not symmetric. A long block for one PE takes one, if the
 * kernel lets that PE read it directly. Other jobs use a schedule. */
#include "coll/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/stats.h"
#include "coll/algorithms.h"
#include "coll/collective.h"
#include "coll/direct_read.h"
#include "coll/shm_barrier.h"
#include "transport/topology.h"

/* A PE that receives this much could not keep it in its caches. */
#define STREAM_FROM ((size_t)8 << 20)
#define DIRECT_FROM ((size_t)12 << 10) /* below this, the system call costs more than a copy */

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

/* Every PE sets this in the same call, after any one has been refused. */
static bool direct_reads_fail;

struct staging {
    const struct transfer *transfers;
    /* The part of a stage for the PE that is d ahead starts at (d - 1) * stride. */
    size_t part_size, stride;
    size_t direct_from; /* for a block this long, the part holds a struct direct_source */
    size_t done;        /* bytes of each block */
    bool streams;
};

/* What a PE tells all at a meeting. */
enum {
    HAS_MORE = 1,
    AWAITS_READERS = 2
};

static uint8_t fill_stage(const struct staging *staging)
{
    char *part = shm_barrier_next_post().stage;
    uint8_t news = 0;
    for (int distance = 1; distance < topology()->n_pes; distance++, part += staging->stride) {
        const struct transfer *to = &staging->transfers[pe_ahead(distance)];
        if (!staging->done && to->send_size)
            stats_operation(STATS_COLLECTIVE, pe_ahead(distance), to->send_size);
        if (to->send_size >= staging->direct_from) {
            *(struct direct_source *)part = direct_source_of(to->source);
            news |= AWAITS_READERS;
        } else if (to->send_size > staging->done && (staging->stride || distance == 1)) {
            size_t left = to->send_size - staging->done;
            memcpy(part, to->source + staging->done, size_min(left, staging->part_size));
            news |= left > staging->part_size ? HAS_MORE : 0;
        }
    }
    return news;
}

/* Direct reads are made after the last meeting, when no PE waits to go on with the stages. False if
 * one fails. */
static bool empty_stages(const struct staging *staging, bool is_last)
{
    bool succeeded = true;
    for (int distance = 1; distance < topology()->n_pes; distance++) {
        int pe = pe_ahead(topology()->n_pes - distance);
        const struct transfer *from = &staging->transfers[pe];
        const char *part =
            shm_barrier_last_post(pe).stage + (size_t)(distance - 1) * staging->stride;
        if (from->receive_size >= staging->direct_from)
            succeeded &=
                !is_last || direct_read(from->target, pe, *(const struct direct_source *)part,
                                        from->receive_size);
        else if (from->receive_size > staging->done)
            copy_in(from->target + staging->done, part,
                    size_min(from->receive_size - staging->done, staging->part_size),
                    staging->streams);
    }
    return succeeded;
}

/* With `one_block`, each PE sends the same to all others, and so stages it once. */
static struct staging plan_staging(const struct transfer *transfers, bool one_block)
{
    size_t n_pes = (size_t)topology()->n_pes, total = 0;
    for (size_t pe = 0; pe < n_pes; pe++)
        total += transfers[pe].receive_size;
    bool has_parts = !one_block && n_pes > 2;
    size_t stride = has_parts ? SHM_STAGE_SIZE / (n_pes - 1) / CACHE_LINE * CACHE_LINE : 0;
    bool reads_directly = !direct_reads_fail && (!one_block || n_pes == 2);
    return (struct staging){.transfers = transfers,
                            .part_size = has_parts ? stride : SHM_STAGE_SIZE,
                            .stride = stride,
                            .direct_from = reads_directly ? DIRECT_FROM : SIZE_MAX,
                            .streams = total >= STREAM_FROM};
}

static peal_status transfer_by_stages(const struct agreement *agreement,
                                      const struct transfer *transfers, bool one_block)
{
    if (agreement->status != PEAL_OK)
        return agreement_reach(agreement);
    struct staging staging = plan_staging(transfers, one_block);
    uint8_t news = HAS_MORE, has_all = true;
    for (; news & HAS_MORE; staging.done += staging.part_size) {
        news = fill_stage(&staging);
        peal_status status = agreement_allreduce(agreement, &news, 1, REDUCE_U8, REDUCE_OR);
        if (status != PEAL_OK)
            return status;
        has_all = empty_stages(&staging, !(news & HAS_MORE));
    }
    const struct transfer *own = &transfers[topology()->pe];
    if (own->receive_size)
        copy_in(own->target, own->source, own->receive_size, staging.streams);
    if (staging.streams)
        memory_end_streaming();
    if (!(news & AWAITS_READERS))
        return PEAL_OK;
    peal_status status = agreement_allreduce(agreement, &has_all, 1, REDUCE_U8, REDUCE_AND);
    direct_reads_fail = !has_all;
    return has_all ? status : transfer_by_stages(agreement, transfers, one_block);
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
