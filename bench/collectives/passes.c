/* Times back-to-back collectives, and checks every word that they deliver. */
#include "passes.h"

#include "job.h"

#include <shmem.h>

enum {
    MAX_SLOTS = 256,
    CACHED_WORDS = 1 << 15, /* small calls share this much, so that their data stays in cache */
    LINE_WORDS = 8,
    SYNC_WORDS = SHMEM_SYNC_SIZE,
    UNSET = -1
};

static size_t whole_lines(size_t words)
{
    return (words + LINE_WORDS - 1) / LINE_WORDS * LINE_WORDS;
}

static long *allocate(const struct slots *slots, size_t stride)
{
    return bench_symmetric_alloc(slots->count * stride * sizeof(long));
}

void slots_create(struct slots *slots, size_t words)
{
    size_t fitting = words < CACHED_WORDS ? CACHED_WORDS / words : 1, work = words / 2 + 1;
    if (work < SHMEM_REDUCE_MIN_WRKDATA_SIZE)
        work = SHMEM_REDUCE_MIN_WRKDATA_SIZE;
    *slots = (struct slots){.pe = shmem_my_pe(),
                            .pes = shmem_n_pes(),
                            .count = fitting < MAX_SLOTS ? fitting : MAX_SLOTS,
                            .words = words,
                            .stride = whole_lines(words),
                            .work_stride = whole_lines(work)};
    slots->source = allocate(slots, slots->stride);
    slots->dest = allocate(slots, slots->stride);
    slots->work = allocate(slots, slots->work_stride);
    slots->sync = allocate(slots, SYNC_WORDS);
    for (size_t i = 0; i < slots->count * SYNC_WORDS; i++)
        slots->sync[i] = SHMEM_SYNC_VALUE;
    shmem_barrier_all();
}

void slots_destroy(struct slots *slots)
{
    shmem_free(slots->sync);
    shmem_free(slots->work);
    shmem_free(slots->dest);
    shmem_free(slots->source);
}

struct bench_pass barrier_pass(const void *argument, size_t count, uint64_t serial)
{
    const struct slots *slots = argument;
    shmem_barrier_all();
    uint64_t start = bench_nanoseconds();
    for (size_t i = 0; i < count; i++)
        shmem_barrier_all();
    uint64_t nanoseconds = bench_nanoseconds() - start;

    int next = (slots->pe + 1) % slots->pes;
    shmem_long_p(slots->dest, bench_pattern(serial, (uint64_t)next), next);
    shmem_barrier_all();
    return (struct bench_pass){nanoseconds,
                               *slots->dest != bench_pattern(serial, (uint64_t)slots->pe)};
}

/* PE p's source is p + 1 times this, which is small enough that no sum overflows. */
static long base_word(uint64_t serial, size_t position)
{
    return (bench_pattern(serial, position) >> 38) + 1;
}

static int root_of(const struct slots *slots, size_t slot, uint64_t serial)
{
    return (int)((slot + serial) % (uint64_t)slots->pes);
}

static void prepare(const struct slots *slots, size_t count, uint64_t serial)
{
    for (size_t slot = 0; slot < count; slot++) {
        for (size_t at = slot * slots->stride; at < slot * slots->stride + slots->words; at++) {
            slots->source[at] = base_word(serial, at) * (slots->pe + 1);
            slots->dest[at] = UNSET;
        }
    }
    shmem_barrier_all();
}

/* The slot should hold `multiple` times the base words, or for 0, be as it was. */
static uint64_t count_wrong(const struct slots *slots, size_t slot, uint64_t serial, long multiple)
{
    uint64_t wrong = 0;
    for (size_t at = slot * slots->stride; at < slot * slots->stride + slots->words; at++)
        wrong += slots->dest[at] != (multiple ? base_word(serial, at) * multiple : UNSET);
    return wrong;
}

/* The barrier keeps one PE's checking from taking a core that a timed PE needs. */
static struct bench_pass stop_clock(uint64_t start)
{
    struct bench_pass pass = {.nanoseconds = bench_nanoseconds() - start};
    shmem_barrier_all();
    return pass;
}

struct bench_pass sum_pass(const void *argument, size_t count, uint64_t serial)
{
    const struct slots slots = *(const struct slots *)argument;
    prepare(&slots, count, serial);
    uint64_t start = bench_nanoseconds();
    for (size_t i = 0; i < count; i++)
        shmem_long_sum_to_all(&slots.dest[i * slots.stride], &slots.source[i * slots.stride],
                              (int)slots.words, 0, 0, slots.pes, &slots.work[i * slots.work_stride],
                              &slots.sync[i * SYNC_WORDS]);
    struct bench_pass pass = stop_clock(start);
    for (size_t i = 0; i < count; i++)
        pass.wrong += count_wrong(&slots, i, serial, (long)slots.pes * (slots.pes + 1) / 2);
    return pass;
}

struct bench_pass broadcast_pass(const void *argument, size_t count, uint64_t serial)
{
    const struct slots slots = *(const struct slots *)argument;
    prepare(&slots, count, serial);
    uint64_t start = bench_nanoseconds();
    for (size_t i = 0; i < count; i++)
        shmem_broadcast64(&slots.dest[i * slots.stride], &slots.source[i * slots.stride],
                          slots.words, root_of(&slots, i, serial), 0, 0, slots.pes,
                          &slots.sync[i * SYNC_WORDS]);
    struct bench_pass pass = stop_clock(start);
    for (size_t i = 0; i < count; i++) {
        int root = root_of(&slots, i, serial); /* whose own dest is not written */
        pass.wrong += count_wrong(&slots, i, serial, root == slots.pe ? 0 : root + 1);
    }
    return pass;
}
