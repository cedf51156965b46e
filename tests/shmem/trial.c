/* What trial.h declares. Member r's element i is key(r) * factor(i), so the sum over any members
 * is the sum of their keys times the same factor. */
#include "trial.h"

#include <string.h>

enum {
    FILLER = 0xa5,
    GUARD = 64,
    DEST_STRIDE = 2,
    SOURCE_STRIDE = 3
};

static long psync[SHMEM_SYNC_SIZE] = {SHMEM_SYNC_VALUE};

members team_members(shmem_team_t team)
{
    return (members){.team = team, .size = shmem_team_n_pes(team), .rank = shmem_team_my_pe(team)};
}

members active_set(int start, int log_stride, int size)
{
    members group = {SHMEM_TEAM_INVALID, start, log_stride, size, -1};
    for (int rank = 0; rank < size; rank++)
        if (start + (rank << log_stride) == me)
            group.rank = rank;
    return group;
}

/* Elements `first` onwards of those that a key gives, `stride` places apart. */
typedef struct run {
    uint64_t key;
    size_t first, count, stride;
} run;

static uint64_t key_of(const trial *call, int rank)
{
    return random_at(call->seed, (uint64_t)rank);
}

static uint64_t element(const run *part, size_t i)
{
    return part->key * (((part->first + i) * 0x9e3779b97f4a7c15U >> 32) | 1);
}

static void write_run(void *memory, size_t width, run part)
{
    for (size_t i = 0; i < part.count; i++) {
        if (width == 8)
            ((uint64_t *)memory)[i * part.stride] = element(&part, i);
        else if (width == 4)
            ((uint32_t *)memory)[i * part.stride] = (uint32_t)element(&part, i);
        else
            ((uint8_t *)memory)[i * part.stride] = (uint8_t)element(&part, i);
    }
}

/* Returns where the run ends. Places between its elements must hold the filler. */
static const char *check_run(const trial *call, const members *group, const char *memory, run part)
{
    size_t width = call->width;
    uint64_t mask = UINT64_MAX >> (64 - 8 * width), filler = UINT64_MAX / 255 * FILLER;
    for (size_t i = 0; i < part.count; i++) {
        for (size_t gap = 0; gap < part.stride; gap++, memory += width) {
            uint64_t expected = (gap ? filler : element(&part, i)) & mask;
            uint64_t found = width == 8   ? *(const uint64_t *)memory
                             : width == 4 ? *(const uint32_t *)memory
                                          : *(const uint8_t *)memory;
            if (found == expected)
                continue;
            describe("collective %d of %zu x %zu bytes%s, root %d, rank %d of %s of %d, item %zu",
                     call->kind, call->count, width, call->in_place ? " in place" : "", call->root,
                     group->rank, group->team == SHMEM_TEAM_INVALID ? "an active set" : "a team",
                     group->size, i);
            CHECK_EQUAL(found, expected);
        }
    }
    return memory;
}

static void check_filler(const char *memory, size_t size)
{
    CHECK(size == 0 || (memory[0] == (char)FILLER && memcmp(memory, memory + 1, size - 1) == 0));
}

/* In a collect, members give nothing, everything or something between. */
static size_t count_of(const trial *call, int rank)
{
    uint64_t bits = random_at(~call->seed, (uint64_t)rank);
    if (call->kind != COLLECT || bits % 4 == 0)
        return call->count;
    return bits % 4 == 1 ? 0 : (bits >> 2) % (call->count + 1);
}

static bool has_blocks(const trial *call)
{
    return call->kind >= COLLECT && call->kind <= ALLTOALLS;
}

size_t trial_room(const trial *call, int size)
{
    return GUARD + call->count * call->width * (has_blocks(call) ? size : 1) *
                       (call->kind == ALLTOALLS ? SOURCE_STRIDE : 1);
}

#define DEFINE_ON_TEAM(T, NAME)                                                               \
    static int NAME##_on_team(const trial *call, shmem_team_t team, T *dest, const T *source, \
                              size_t count)                                                   \
    {                                                                                         \
        switch (call->kind) {                                                                 \
        case BROADCAST:                                                                       \
            return shmem_##NAME##_broadcast(team, dest, source, count, call->root);           \
        case COLLECT:                                                                         \
            return shmem_##NAME##_collect(team, dest, source, count);                         \
        case FCOLLECT:                                                                        \
            return shmem_##NAME##_fcollect(team, dest, source, count);                        \
        case ALLTOALL:                                                                        \
            return shmem_##NAME##_alltoall(team, dest, source, count);                        \
        case ALLTOALLS:                                                                       \
            return shmem_##NAME##_alltoalls(team, dest, source, DEST_STRIDE, SOURCE_STRIDE,   \
                                            count);                                           \
        case SUM:                                                                             \
            return shmem_##NAME##_sum_reduce(team, dest, source, count);                      \
        case INSCAN:                                                                          \
            return shmem_##NAME##_sum_inscan(team, dest, source, count);                      \
        default:                                                                              \
            return shmem_##NAME##_sum_exscan(team, dest, source, count);                      \
        }                                                                                     \
    }
DEFINE_ON_TEAM(uint8_t, uint8)
DEFINE_ON_TEAM(uint32_t, uint32)
DEFINE_ON_TEAM(uint64_t, uint64)

#define SET group->start, group->log_stride, group->size
#define DEFINE_ON_SET(T, NAME, BITS)                                                             \
    static void NAME##_on_set(const trial *call, const members *group, T *dest, const T *source, \
                              size_t count)                                                      \
    {                                                                                            \
        static T work[SHMEM_REDUCE_MIN_WRKDATA_SIZE]; /* Peal never uses it, at any count */     \
        if (call->kind == BROADCAST)                                                             \
            shmem_broadcast##BITS(dest, source, count, call->root, SET, psync);                  \
        else if (call->kind == COLLECT)                                                          \
            shmem_collect##BITS(dest, source, count, SET, psync);                                \
        else if (call->kind == FCOLLECT)                                                         \
            shmem_fcollect##BITS(dest, source, count, SET, psync);                               \
        else if (call->kind == ALLTOALL)                                                         \
            shmem_alltoall##BITS(dest, source, count, SET, psync);                               \
        else if (call->kind == ALLTOALLS)                                                        \
            shmem_alltoalls##BITS(dest, source, DEST_STRIDE, SOURCE_STRIDE, count, SET, psync);  \
        else                                                                                     \
            shmem_##NAME##_sum_to_all(dest, source, (int)count, SET, work, psync);               \
        CHECK_EQUAL(psync[0], SHMEM_SYNC_VALUE);                                                 \
    }
DEFINE_ON_SET(int, int, 32)
DEFINE_ON_SET(long long, longlong, 64)

static void make_call(const trial *call, const members *group, void *dest, const void *source)
{
    size_t count = count_of(call, group->rank);
    if (group->team == SHMEM_TEAM_INVALID && call->width == 8)
        longlong_on_set(call, group, dest, source, count);
    else if (group->team == SHMEM_TEAM_INVALID)
        int_on_set(call, group, dest, source, count);
    else if (call->width == 8)
        CHECK_EQUAL(uint64_on_team(call, group->team, dest, source, count), 0);
    else if (call->width == 4)
        CHECK_EQUAL(uint32_on_team(call, group->team, dest, source, count), 0);
    else
        CHECK_EQUAL(uint8_on_team(call, group->team, dest, source, count), 0);
}

/* Returns where the result ends. */
static const char *check_result(const trial *call, const members *group, const char *dest)
{
    run part = {.count = call->count, .stride = call->kind == ALLTOALLS ? DEST_STRIDE : 1};
    if (has_blocks(call)) {
        part.first = call->kind >= ALLTOALL ? group->rank * call->count : 0;
        for (int rank = 0; rank < group->size; rank++) {
            part.key = key_of(call, rank);
            part.count = count_of(call, rank);
            dest = check_run(call, group, dest, part);
        }
        return dest;
    }
    if (call->kind == BROADCAST) {
        if (group->team == SHMEM_TEAM_INVALID && group->rank == call->root && !call->in_place)
            return dest; /* an active set's root gets nothing */
        part.key = key_of(call, call->root);
    } else {
        int summed = call->kind == SUM ? group->size : group->rank + (call->kind == INSCAN);
        for (int rank = 0; rank < summed; rank++)
            part.key += key_of(call, rank);
    }
    return check_run(call, group, dest, part);
}

void trial_run(const trial *call, const members *group, void *dest, void *source)
{
    size_t room = trial_room(call, group->size);
    run given = {key_of(call, group->rank), 0, count_of(call, group->rank), 1};
    if (call->kind == ALLTOALL || call->kind == ALLTOALLS)
        given.count *= group->size;
    if (call->kind == ALLTOALLS) {
        given.stride = SOURCE_STRIDE;
        memset(source, FILLER, room);
    }
    if (call->in_place && !has_blocks(call))
        source = dest;
    memset(dest, FILLER, room);
    write_run(source, call->width, given);

    make_call(call, group, dest, source);
    if (source != dest) {
        check_run(call, group, source, given);
        memset(source, 0, room); /* a member that still reads it gets a wrong result */
    }
    const char *end = check_result(call, group, dest);
    check_filler(end, room - (size_t)(end - (char *)dest));
}
