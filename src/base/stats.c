#include "base/stats.h"

#include <stdlib.h>
#include <string.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/threads.h"

bool stats_on;

static struct {
    struct lock lock;
    struct thread_stats *threads;
    struct shared_stats *shared;
    uint8_t *localities; /* for each PE */
    int columns, column_shift;
} stats;

static THREAD_LOCAL struct thread_stats *own_stats;

static void release_thread_stats(void *thread)
{
    own_stats = NULL;
    lock_acquire(&stats.lock);
    ((struct thread_stats *)thread)->taken = false;
    lock_release(&stats.lock);
}

static struct thread_stats *new_thread_stats(void)
{
    struct shared_stats *shared = stats.shared;
    if (shared &&
        atomic_load_explicit(&shared->n_threads, memory_order_relaxed) < SHARED_STATS_THREADS)
        return &shared->threads[atomic_fetch_add_explicit(&shared->n_threads, 1,
                                                          memory_order_relaxed)];
    return must_calloc(1, sizeof(struct thread_stats));
}

static COLD struct thread_stats *take_thread_stats(void)
{
    static struct thread_exit hook = {.release = release_thread_stats};
    lock_acquire(&stats.lock);
    struct thread_stats *thread = stats.threads;
    while (thread && thread->taken)
        thread = thread->next;
    if (!thread) {
        thread = new_thread_stats();
        thread->next = stats.threads;
        stats.threads = thread;
    }
    thread->taken = true;
    lock_release(&stats.lock);
    thread_at_exit(&hook, thread);
    return own_stats = thread;
}

static struct thread_stats *this_thread(void)
{
    return LIKELY(own_stats) ? own_stats : take_thread_stats();
}

/* Only the owning thread writes, so no atomic addition is needed. The store is a relaxed atomic
 * because load_counter may read the counter meanwhile. */
#define INCREASE(counter, amount) \
    __atomic_store_n(&(counter), (counter) + (amount), __ATOMIC_RELAXED)

static void count_traffic(struct traffic *traffic, uint64_t count, uint64_t bytes)
{
    INCREASE(traffic->count, count);
    INCREASE(traffic->bytes, bytes);
}

void stats_use_shared(struct shared_stats *shared)
{
    stats.shared = shared;
}

void stats_start(int pe, int n_pes, const int *host_of)
{
    if (stats.shared) {
        atomic_store_explicit(&stats.shared->host, host_of[pe], memory_order_relaxed);
        atomic_store_explicit(&stats.shared->reported, false, memory_order_relaxed);
        atomic_store_explicit(&stats.shared->counting, true, memory_order_relaxed);
    }
    if (stats_on)
        return;
    stats.localities = must_calloc((size_t)n_pes, sizeof *stats.localities);
    stats.columns = stats_columns(n_pes);
    stats.column_shift = __builtin_ctz((unsigned)stats_pes_per_column(n_pes));
    for (int other = 0; other < n_pes; other++)
        stats.localities[other] =
            host_of[other] == host_of[pe] ? STATS_SAME_HOST : STATS_OTHER_HOST;
    stats.localities[pe] = STATS_SELF;
    stats_on = true;
}

static size_t size_class(size_t size)
{
    return size <= 1 ? size : size_min((size_t)(65 - __builtin_clzll(size - 1)), STATS_SIZES - 1);
}

void stats_add(enum stats_kind kind, int pe, size_t size, int64_t count)
{
    struct thread_stats *thread = this_thread();
    uint64_t bytes = (uint64_t)count * size;
    count_traffic(&thread->totals.operations[kind][stats.localities[pe]][size_class(size)],
                  (uint64_t)count, bytes);
    count_traffic(&thread->row[pe >> stats.column_shift], (uint64_t)count, bytes);
}

void stats_add_batch(enum stats_batch_kind kind, size_t size, size_t capacity)
{
    struct thread_stats *thread = this_thread();
    capacity = size_max(size, capacity); /* one large record gets a batch of its own size */
    size_t fill = size_min(size * STATS_FILLS / capacity, STATS_FILLS - 1);
    count_traffic(&thread->totals.batches[kind][fill], 1, size);
    INCREASE(thread->totals.batch_capacity[kind], capacity);
}

void stats_waiting(const char *routine, uint64_t ns)
{
    struct thread_stats *thread = this_thread();
    INCREASE(thread->waited_ns, ns);
    size_t i = 0;
    while (i < STATS_ROUTINES && thread->keys[i] && thread->keys[i] != routine)
        i++;
    if (i == STATS_ROUTINES)
        return;
    if (!thread->keys[i]) {
        memccpy(thread->routines[i].name, routine, '\0', sizeof thread->routines[i].name - 1);
        /* Pairs with the acquire in add_thread, which reads the name only if there is a key. */
        __atomic_store_n(&thread->keys[i], routine, __ATOMIC_RELEASE);
    }
    INCREASE(thread->routines[i].ns, ns);
}

/* Relaxed: the thread may still be counting, and any recent value will do. */
static uint64_t load_counter(const uint64_t *counter)
{
    return __atomic_load_n(counter, __ATOMIC_RELAXED);
}

static void add_words(void *sums, const void *counters, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        ((uint64_t *)sums)[i] += load_counter((const uint64_t *)counters + i);
}

static void add_routine(struct stats_waits *waits, const struct stats_routine *routine)
{
    for (size_t i = 0; i < STATS_ROUTINES; i++) {
        struct stats_routine *sum = &waits->routines[i];
        if (!*sum->name)
            memcpy(sum->name, routine->name, sizeof sum->name - 1);
        if (strncmp(sum->name, routine->name, sizeof sum->name - 1) == 0) {
            sum->ns += load_counter(&routine->ns);
            return;
        }
    }
}

static void add_thread(const struct thread_stats *thread, int columns, struct stats_sums *sums)
{
    add_words(&sums->totals, &thread->totals, sizeof sums->totals);
    add_words(sums->row, thread->row, (size_t)columns * sizeof *sums->row);
    sums->waits.total_ns += load_counter(&thread->waited_ns);
    sums->waits.threads += load_counter(&thread->waited_ns) > 0;
    /* Pairs with the release in stats_waiting, after which the name does not change. */
    for (size_t i = 0; i < STATS_ROUTINES && __atomic_load_n(&thread->keys[i], __ATOMIC_ACQUIRE);
         i++)
        add_routine(&sums->waits, &thread->routines[i]);
}

static int longest_first(const void *left, const void *right)
{
    const struct stats_routine *a = left, *b = right;
    return a->ns != b->ns ? (a->ns < b->ns) - (a->ns > b->ns) : !*a->name - !*b->name;
}

/* Some aggregated operations are subtracted when staged and added when sent. If the job ends in
 * between, a counter is negative; clamp it to 0. */
static void clamp_negative(void *sums, size_t size)
{
    for (uint64_t *sum = sums; sum < (uint64_t *)sums + size / sizeof *sum; sum++)
        *sum = *sum > INT64_MAX ? 0 : *sum;
}

static void finish_sums(int columns, struct stats_sums *sums)
{
    clamp_negative(&sums->totals, sizeof sums->totals);
    clamp_negative(sums->row, (size_t)columns * sizeof *sums->row);
    qsort(sums->waits.routines, STATS_ROUTINES, sizeof *sums->waits.routines, longest_first);
}

void stats_collect(struct stats_sums *sums, bool may_block)
{
    if (!lock_take(&stats.lock, may_block))
        return;
    for (const struct thread_stats *thread = stats.threads; thread; thread = thread->next)
        add_thread(thread, stats.columns, sums);
    lock_release(&stats.lock);
    finish_sums(stats.columns, sums);
}

void shared_stats_sum(const struct shared_stats *shared, int columns, struct stats_sums *sums)
{
    size_t count = atomic_load_explicit(&shared->n_threads, memory_order_relaxed);
    for (size_t i = 0; i < size_min(count, SHARED_STATS_THREADS); i++)
        add_thread(&shared->threads[i], columns, sums);
    finish_sums(columns, sums);
}

bool stats_are_shared(void)
{
    return stats.shared != NULL;
}

void stats_note_reported(void)
{
    if (stats.shared)
        atomic_store_explicit(&stats.shared->reported, true, memory_order_relaxed);
}
