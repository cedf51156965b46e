/* The collectives' algorithms: every team size, on both sides of each size at which they change. */
#include "trial.h"

#include <stdlib.h>

/* SHMEM_TEST_SEED, if set, picks other variants of each call. */
static uint64_t draw(uint64_t *position)
{
    const char *seed = getenv("SHMEM_TEST_SEED");
    return random_at(seed ? strtoull(seed, NULL, 10) : 1, (*position)++);
}

/* Symmetric memory is read in place by local PEs, and private memory is not. */
typedef struct buffers {
    char *symmetric, *private;
    size_t room;
} buffers;

static buffers new_buffers(size_t room)
{
    room += 64 - room % 64;
    char *heap = shmem_malloc(2 * room);
    CHECK(heap);
    return (buffers){heap, zeroed(2, room), room};
}

static void free_buffers(buffers memory)
{
    shmem_free(memory.symmetric);
    free(memory.private);
}

static size_t room_for(collective kind, size_t bytes)
{
    return trial_room(&(trial){.kind = kind, .count = bytes + 16, .width = 1}, n_pes);
}

/* Members pick their kinds of memory together, or one time in four each for itself. */
static void run_in(const trial *call, const members *group, const buffers *memory)
{
    uint64_t bits = random_at(call->seed, MAX_PES);
    bits = bits % 4 ? bits >> 2 : random_at(bits, (uint64_t)me);
    char *dest = bits % 3 ? memory->symmetric : memory->private;
    char *source = bits / 3 % 3 ? memory->symmetric : memory->private;
    CHECK(trial_room(call, group->size) <= memory->room);
    trial_run(call, group, dest, source + memory->room);
}

static trial random_trial(const members *group, collective kind, size_t bytes, uint64_t seed)
{
    uint64_t bits = random_at(seed, MAX_PES + 1);
    size_t width = bits % 2 && bytes < 64 * KIB ? 4 : 8;
    if (group->team != SHMEM_TEAM_INVALID && bytes < 4 * KIB && bits % 3 == 0)
        width = 1;
    return (trial){kind, bytes / width, width, (int)((bits >> 8) % group->size), bits >> 63, seed};
}

static collective kinds_for(const members *group)
{
    return group->team == SHMEM_TEAM_INVALID ? INSCAN : COLLECTIVES;
}

/* Collective: a team of that size, placed at random, half the time in reverse. */
static members random_team(int size, uint64_t bits)
{
    int stride = size > 1 ? 1 + (int)(bits % ((n_pes - 1) / (size - 1))) : 1;
    int span = (size - 1) * stride, start = (int)((bits >> 8) % (n_pes - span));
    return team_members(bits >> 63 ? split(SHMEM_TEAM_WORLD, start + span, -stride, size)
                                   : split(SHMEM_TEAM_WORLD, start, stride, size));
}

static members random_active_set(int size, uint64_t bits)
{
    int log_stride = (int)(bits % 3);
    while ((size - 1) << log_stride >= n_pes)
        log_stride--;
    return active_set((int)((bits >> 8) % (n_pes - ((size - 1) << log_stride))), log_stride, size);
}

/* The sizes at which an algorithm changes. 0 is one too. */
static const size_t edges[] = {0, 256, 2 * KIB, 32640, 128 * KIB};

static void around_each_edge(const members *group, const buffers *memory, uint64_t position)
{
    for (size_t i = 0; group->rank >= 0 && i < COUNT_OF(edges); i++) {
        for (collective kind = 0; kind < kinds_for(group); kind++) {
            bool has_blocks = kind >= COLLECT && kind <= ALLTOALLS;
            if (has_blocks && edges[i] > (kind == ALLTOALLS ? 2 * KIB : 64 * KIB))
                continue;
            for (int offset = i ? -1 : 0; offset <= 1; offset++) {
                trial call = random_trial(group, kind, edges[i], draw(&position));
                call.count += offset;
                run_in(&call, group, memory);
            }
        }
    }
}

static void teams_of_every_size(void)
{
    buffers memory = new_buffers(room_for(ALLTOALL, 128 * KIB));
    uint64_t position = 0;
    for (int size = 1; size <= n_pes; size++) {
        members group = random_team(size, draw(&position));
        around_each_edge(&group, &memory, (uint64_t)size << 16);
        shmem_team_destroy(group.team);
    }
    free_buffers(memory);
}

static void active_sets(void)
{
    buffers memory = new_buffers(room_for(ALLTOALL, 128 * KIB));
    uint64_t position = 100;
    for (int size = n_pes; size > 0; size /= 2) {
        members group = random_active_set(size, draw(&position));
        around_each_edge(&group, &memory, (uint64_t)size << 24);
    }
    free_buffers(memory);
}

/* The hosts' teams work at the same time, and so do their subteams. */
static void shared_teams(void)
{
    buffers memory = new_buffers(room_for(ALLTOALL, 128 * KIB));
    members host = team_members(SHMEM_TEAM_SHARED);
    members part = team_members(split(host.team, host.size - 1, -2, (host.size + 1) / 2));
    around_each_edge(&host, &memory, 1 << 30);
    around_each_edge(&part, &memory, 1 << 29);
    shmem_team_destroy(part.team);
    free_buffers(memory);
}

static void broadcasts_from_every_root(void)
{
    static const size_t sizes[] = {8, 5000, 130 * KIB + 8};
    buffers memory = new_buffers(room_for(BROADCAST, 131 * KIB));
    uint64_t position = 200;
    for (int size = 1; size <= n_pes + 1; size++) {
        members group =
            size <= n_pes ? random_team(size, draw(&position)) : active_set(0, 0, n_pes);
        uint64_t own_position = draw(&position);
        for (int root = 0; group.rank >= 0 && root < group.size; root++) {
            for (size_t i = 0; i < COUNT_OF(sizes); i++) {
                trial call = random_trial(&group, BROADCAST, sizes[i], draw(&own_position));
                call.root = root;
                run_in(&call, &group, &memory);
            }
        }
        shmem_team_destroy(group.team);
    }
    free_buffers(memory);
}

static void megabytes(void)
{
    const size_t total = 3 * MIB + 40;
    buffers memory = new_buffers(room_for(SUM, total + KIB));
    members world = team_members(SHMEM_TEAM_WORLD);
    uint64_t position = 300;
    for (collective kind = 0; kind < COLLECTIVES; kind++) {
        size_t parts = kind == ALLTOALLS ? 3 * n_pes : kind >= COLLECT && kind < SUM ? n_pes : 1;
        trial call = random_trial(&world, kind, total / parts, draw(&position));
        trial_run(&call, &world, memory.symmetric, memory.symmetric + memory.room);
        call.in_place = !call.in_place;
        trial_run(&call, &world, memory.private, memory.private + memory.room);
    }
    free_buffers(memory);
}

enum {
    BURST = 200,
    BURST_BYTES = 40000
};

static void random_call(const members *group, const buffers *memory, uint64_t seed)
{
    size_t bytes = (seed >> 8) % (seed >> 61 ? 600 : BURST_BYTES);
    trial call = random_trial(group, seed % kinds_for(group), bytes, seed);
    if (group->rank >= 0)
        run_in(&call, group, memory);
}

/* The groups overlap, so members run ahead of each other by many calls. */
static void mixed_calls_without_barriers(void)
{
    buffers memory = new_buffers(room_for(ALLTOALLS, BURST_BYTES));
    uint64_t position = 400;
    members groups[] = {team_members(SHMEM_TEAM_WORLD), active_set(0, 0, n_pes),
                        random_team((n_pes + 1) / 2, random_at(1, 1)),
                        random_team(n_pes, UINT64_MAX), active_set(0, 1, (n_pes + 1) / 2)};
    for (int i = 0; i < BURST; i++) {
        const members *group = &groups[draw(&position) % COUNT_OF(groups)];
        random_call(group, &memory, draw(&position));
    }
    shmem_team_destroy(groups[2].team);
    shmem_team_destroy(groups[3].team);
    free_buffers(memory);
}

/* A root, or a scan's first member, need not wait for the others, who start late. */
static void one_kind_without_barriers(void)
{
    static uint64_t dest[8 * MAX_PES], source[8 * MAX_PES];
    members world = team_members(SHMEM_TEAM_WORLD);
    for (collective kind = 0; kind < COLLECTIVES; kind++) {
        if (me == n_pes - 1)
            sleep_microseconds(5000);
        for (uint64_t seed = 0; seed < BURST; seed++)
            trial_run(&(trial){kind, 2, 8, 0, false, seed}, &world, dest, source);
    }
}

/* Before each meeting, every member counts itself on all the others; a different one is late. */
static void barriers_hold_everyone(void)
{
    static long psync[SHMEM_BARRIER_SYNC_SIZE], arrivals[MAX_PES];
    for (int size = 1; size <= n_pes; size++) {
        int start = n_pes - size;
        shmem_team_t team = split(SHMEM_TEAM_WORLD, start, 1, size);
        for (int round = 0; me >= start && round < (start ? 4 : 6); round++) {
            describe("meeting %d of %d PEs", round, size);
            if (me == start + round * 5 % size)
                sleep_microseconds(500);
            for (int pe = start; pe < n_pes; pe++)
                shmem_long_atomic_inc(&arrivals[start], pe);
            if (round != 0 && round != 4) /* only barriers complete operations */
                shmem_quiet();
            if (round == 0)
                shmem_barrier(start, 0, size, psync);
            else if (round == 1)
                shmem_sync(start, 0, size, psync);
            else if (round == 2)
                CHECK_EQUAL(shmem_team_sync(team), 0);
            else if (round == 3)
                CHECK_EQUAL(shmem_sync(team), 0);
            else if (round == 4)
                shmem_barrier_all();
            else
                shmem_sync_all();
            CHECK(shmem_long_atomic_fetch(&arrivals[start], me) >= (round + 1) * size);
        }
        shmem_team_destroy(team);
    }
}

typedef struct thread_work {
    members group;
    buffers memory;
} thread_work;

static void call_from_thread(int thread, void *argument)
{
    const thread_work *work = (thread_work *)argument + thread;
    uint64_t position = (uint64_t)thread << 20;
    for (int i = 0; i < BURST; i++)
        random_call(&work->group, &work->memory, draw(&position));
}

/* Two of the teams have the same members in the same order. */
static void teams_on_threads(void)
{
    thread_work work[MAX_THREADS] = {{.group = team_members(SHMEM_TEAM_WORLD)}};
    work[1].group = team_members(split(SHMEM_TEAM_WORLD, 0, 1, n_pes));
    work[2].group = team_members(split(SHMEM_TEAM_WORLD, n_pes - 1, -1, n_pes));
    work[3].group = team_members(SHMEM_TEAM_SHARED);
    for (int i = 0; i < MAX_THREADS; i++)
        work[i].memory = new_buffers(room_for(ALLTOALLS, BURST_BYTES));
    run_threads(MAX_THREADS, call_from_thread, work);
    for (int i = 0; i < MAX_THREADS; i++)
        free_buffers(work[i].memory);
    shmem_team_destroy(work[1].group.team);
    shmem_team_destroy(work[2].group.team);
}

static void split_from_thread(int thread, void *argument)
{
    shmem_team_t parent = ((shmem_team_t *)argument)[thread];
    uint64_t dest[16], source[16];
    for (uint64_t round = 0; round < 20; round++) {
        members group = team_members(split(parent, 0, 1, n_pes));
        trial_run(&(trial){SUM, 3, 8, 0, false, round * MAX_THREADS + thread}, &group, dest,
                  source);
        shmem_team_destroy(group.team);
    }
}

static void splits_on_threads(void)
{
    shmem_team_t parents[MAX_THREADS];
    for (int i = 0; i < MAX_THREADS; i++)
        parents[i] = split(SHMEM_TEAM_WORLD, 0, 1, n_pes);
    run_threads(MAX_THREADS, split_from_thread, parents);
    for (int i = 0; i < MAX_THREADS; i++)
        shmem_team_destroy(parents[i]);
}

const test_case collective_cases[] = {
    {"barriers_hold_everyone", barriers_hold_everyone},
    {"teams_of_every_size", teams_of_every_size},
    {"active_sets", active_sets},
    {"shared_teams", shared_teams},
    {"broadcasts_from_every_root", broadcasts_from_every_root},
    {"megabytes", megabytes},
    {"mixed_calls_without_barriers", mixed_calls_without_barriers},
    {"one_kind_without_barriers", one_kind_without_barriers},
    {0},
};

const test_case collective_thread_cases[] = {
    {"teams_on_threads", teams_on_threads},
    {"splits_on_threads", splits_on_threads},
    {0},
};
