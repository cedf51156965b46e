/* An agreement is a reduction of votes. On one host they are notes of the shared-memory barrier. */
#include "coll/agreement.h"

#include <string.h>

#include "base/log.h"
#include "base/stats.h"
#include "coll/collective.h"
#include "coll/shm_barrier.h"
#include "transport/topology.h"

/* A scan allocates twice its data, and the job would end if that failed. So it goes in pieces. */
#define SCAN_PIECE ((size_t)128 << 10)

/* A vote's status if no PE has an error, but they differ in an argument. */
#define VOTES_DIFFER 1

static const char *const argument_names[][AGREED_ARGUMENTS] = {
    [AGREED_ALLREDUCE] = {"count", "type", "operation"},
    [AGREED_SCAN] = {"count", "type", "operation"},
    [AGREED_EXCLUSIVE_SCAN] = {"count", "type", "operation"},
    [AGREED_BROADCAST] = {"size", "root"},
    [AGREED_ALLGATHER] = {"item size"},
    [AGREED_GATHER] = {"item size", "root"},
    [AGREED_EXCHANGE] = {"item size"},
    [AGREED_EXCHANGE_BY_PE] = {"item size"},
    [AGREED_SORT] = {"key type", "value size"},
};

/* In a message it is always whole, since PEs may differ in the count. */
struct vote {
    int32_t status;
    uint8_t type, op;
    uint16_t count;
    uint64_t arguments[AGREED_ARGUMENTS];
    char values[AGREEMENT_INLINE];
};

#define VOTE_HEAD offsetof(struct vote, values)

_Static_assert(sizeof(struct vote) <= SHM_NOTE_SIZE, "a vote is one note");
_Static_assert(sizeof(struct vote) <= SCHEDULE_EAGER_LOCAL, "a vote is never cut in two");

/* `out` may be either input. One input is this PE's own, so the type, operation and count of the
 * other are used only if they are valid. */
static void combine_votes(void *out, const void *left, const void *right, size_t one)
{
    (void)one;
    struct vote a, b;
    memcpy(&a, left, VOTE_HEAD);
    memcpy(&b, right, VOTE_HEAD);
    if (a.status < 0 || b.status < 0) {
        a.status = a.status < b.status ? a.status : b.status;
    } else if (a.status != PEAL_OK || memcmp(&a, &b, VOTE_HEAD) != 0) {
        a.status = VOTES_DIFFER;
    } else if (a.count) {
        reduction_of(a.type, a.op)
            .combine((char *)out + VOTE_HEAD, (const char *)left + VOTE_HEAD,
                     (const char *)right + VOTE_HEAD, a.count);
    }
    memcpy(out, &a, VOTE_HEAD);
}

/* Replaces this PE's vote, which has `size` bytes of values, with the job's. */
static void count_votes(const struct agreement *agreement, struct vote *vote, size_t size)
{
    uint64_t signature = agreement_signature(agreement);
    if (!shm_barrier_exists()) {
        static const struct reduction votes = {combine_votes, sizeof *vote, REDUCTION_VOTES};
        memset(vote->values + size, 0, sizeof vote->values - size);
        coll_allreduce_checked(agreement->routine, team_world(), signature, vote, 1, &votes);
        return;
    }
    memcpy(shm_barrier_next_post().note, vote, VOTE_HEAD + size);
    shm_barrier_wait(agreement->routine, signature);
    memcpy(vote, shm_barrier_last_post(0).note, VOTE_HEAD + size);
    for (int pe = 1; pe < topology()->n_pes; pe++)
        combine_votes(vote, vote, shm_barrier_last_post(pe).note, 1);
}

static COLD peal_status report_difference(const struct agreement *agreement)
{
    const char *routine = agreement->routine, *const *names = argument_names[agreement->call];
    for (size_t i = 0; i < AGREED_ARGUMENTS && names[i]; i++) {
        struct min_max all = coll_min_max_of(routine, agreement->arguments[i]);
        if (all.min == all.max)
            continue;
        struct text mismatch = {0};
        coll_describe_mismatch(routine, &mismatch, names[i], agreement->arguments[i], all);
        if (topology()->pe == 0)
            log_line("%s: the arguments differ between PEs: %s", routine, mismatch.chars);
        break;
    }
    return PEAL_ERR_ARGUMENT;
}

/* The first of `count` items that `pe` reduces, or for one past the last PE the count. */
static size_t slice_start(size_t count, int pe)
{
    return count * (size_t)pe / (size_t)topology()->n_pes;
}

/* A reduce-scatter and an allgather of one stage at a time, for at least two PEs. On memory that is
 * not symmetric it takes a third of a schedule's time. */
static void reduce_by_stages(const struct agreement *agreement, char *values, size_t count,
                             const struct reduction *reduction)
{
    int me = topology()->pe, n_pes = topology()->n_pes;
    size_t size = reduction->item_size;
    for (size_t piece; count; count -= piece, values += piece * size) {
        piece = size_min(count, SHM_STAGE_SIZE / size);
        size_t from = slice_start(piece, me) * size, to = slice_start(piece, me + 1) * size;
        char *stage = shm_barrier_next_post().stage;
        memcpy(stage, values, from);
        memcpy(stage + to, values + to, piece * size - to);
        shm_barrier_wait(agreement->routine, agreement_signature(agreement));
        for (int pe = 0; pe < n_pes; pe++) {
            if (pe == me)
                continue;
            stats_operation(STATS_COLLECTIVE, pe, 2 * (to - from));
            reduction->combine(values + from, values + from, shm_barrier_last_post(pe).stage + from,
                               (to - from) / size);
        }
        memcpy(shm_barrier_next_post().stage + from, values + from, to - from);
        shm_barrier_wait(agreement->routine, agreement_signature(agreement));
        for (int pe = 0; pe < n_pes; pe++) {
            size_t start = slice_start(piece, pe) * size, end = slice_start(piece, pe + 1) * size;
            if (pe != me)
                memcpy(values + start, shm_barrier_last_post(pe).stage + start, end - start);
        }
    }
}

peal_status agreement_reach(const struct agreement *agreement)
{
    return agreement_allreduce(agreement, NULL, 0, REDUCE_U8, REDUCE_OR);
}

peal_status agreement_allreduce(const struct agreement *agreement, void *values, size_t count,
                                enum reduce_type type, enum reduce_op op)
{
    struct reduction reduction = reduction_of(type, op);
    size_t size = agreement->status == PEAL_OK ? count * reduction.item_size : 0;
    size_t in_vote = size <= AGREEMENT_INLINE ? size : 0;
    struct vote vote;
    vote.status = agreement->status;
    vote.type = (uint8_t)type;
    vote.op = (uint8_t)op;
    vote.count = in_vote ? (uint16_t)count : 0;
    memcpy(vote.arguments, agreement->arguments, sizeof vote.arguments);
    if (in_vote)
        memcpy(vote.values, values, in_vote);
    count_votes(agreement, &vote, in_vote);
    if (vote.status != PEAL_OK)
        return vote.status < 0 ? vote.status : report_difference(agreement);
    if (in_vote)
        memcpy(values, vote.values, in_vote);
    else if (size && shm_barrier_exists() && topology()->n_pes > 1)
        reduce_by_stages(agreement, values, count, &reduction);
    else if (size)
        coll_allreduce_checked(agreement->routine, team_world(), agreement_signature(agreement),
                               values, count, &reduction);
    return agreement->status;
}

peal_status agreement_scan(const struct agreement *agreement, void *values, size_t count,
                           enum reduce_type type, enum reduce_op op, bool inclusive)
{
    peal_status status = agreement_reach(agreement);
    struct reduction reduction = reduction_of(type, op);
    for (size_t done = 0, piece; status == PEAL_OK && done < count; done += piece) {
        piece = size_min(count - done, SCAN_PIECE / reduction.item_size);
        char *at = (char *)values + done * reduction.item_size;
        struct collective scan;
        coll_scan_start(&scan, agreement->routine, team_world(), at, at, piece, &reduction,
                        inclusive);
        schedule_wait(&scan);
    }
    return status;
}
