#include "base/tally.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"

/* One thread's. When that exits, the next new thread counts on in it. */
struct sheet {
    struct sheet *next;
    bool taken;
    struct tally_totals totals;
    struct tally_routine routines[TALLY_ROUTINES];
    uint64_t waited_ns;
    struct traffic row[];
};

bool tally_on;

static struct {
    struct lock lock;
    struct sheet *sheets;
    pthread_key_t key;
    uint8_t *places; /* for each PE */
    int columns, column_shift;
} tally;

static THREAD_LOCAL struct sheet *own_sheet;

static void release_sheet(void *sheet)
{
    own_sheet = NULL;
    lock_acquire(&tally.lock);
    ((struct sheet *)sheet)->taken = false;
    lock_release(&tally.lock);
}

static COLD struct sheet *take_sheet(void)
{
    lock_acquire(&tally.lock);
    struct sheet *sheet = tally.sheets;
    while (sheet && sheet->taken)
        sheet = sheet->next;
    if (!sheet) {
        sheet = must_calloc(1, sizeof *sheet + (size_t)tally.columns * sizeof *sheet->row);
        sheet->next = tally.sheets;
        tally.sheets = sheet;
    }
    sheet->taken = true;
    lock_release(&tally.lock);
    pthread_setspecific(tally.key, sheet);
    return own_sheet = sheet;
}

static struct sheet *my_sheet(void)
{
    return LIKELY(own_sheet) ? own_sheet : take_sheet();
}

/* Atomic only so that a thread which is still running at the job's end may be read. */
static uint64_t peek(const uint64_t *counter)
{
    return __atomic_load_n(counter, __ATOMIC_RELAXED);
}

#define INCREASE(counter, amount) \
    __atomic_store_n(&(counter), (counter) + (amount), __ATOMIC_RELAXED)

static void count_traffic(struct traffic *traffic, uint64_t count, uint64_t bytes)
{
    INCREASE(traffic->count, count);
    INCREASE(traffic->bytes, bytes);
}

void tally_start(int pe, int n_pes, const int *host_of)
{
    if (tally_on)
        return;
    if (pthread_key_create(&tally.key, release_sheet) != 0)
        log_fatal("cannot count for the report: the process is out of thread-specific keys");
    tally.places = must_calloc((size_t)n_pes, sizeof *tally.places);
    tally.columns = tally_columns(n_pes);
    tally.column_shift = __builtin_ctz((unsigned)tally_pes_per_column(n_pes));
    for (int other = 0; other < n_pes; other++)
        tally.places[other] = host_of[other] == host_of[pe] ? TALLY_SAME_HOST : TALLY_OTHER_HOST;
    tally.places[pe] = TALLY_SELF;
    tally_on = true;
}

static size_t size_class(size_t size)
{
    return size <= 1 ? size : size_min((size_t)(65 - __builtin_clzll(size - 1)), TALLY_SIZES - 1);
}

void tally_add(enum tally_kind kind, int pe, size_t size, int64_t count)
{
    struct sheet *sheet = my_sheet();
    uint64_t bytes = (uint64_t)count * size;
    count_traffic(&sheet->totals.operations[kind][tally.places[pe]][size_class(size)],
                  (uint64_t)count, bytes);
    count_traffic(&sheet->row[pe >> tally.column_shift], (uint64_t)count, bytes);
}

void tally_add_batch(enum tally_batch_kind kind, size_t size, size_t capacity)
{
    struct sheet *sheet = my_sheet();
    capacity = size_max(size, capacity); /* one large record gets a batch of its own size */
    size_t fill = size_min(size * TALLY_FILLS / capacity, TALLY_FILLS - 1);
    count_traffic(&sheet->totals.batches[kind][fill], 1, size);
    INCREASE(sheet->totals.batch_capacity[kind], capacity);
}

/* NULL if the table is full. */
static struct tally_routine *find_routine(struct tally_routine *routines, const char *name)
{
    for (struct tally_routine *each = routines; each < routines + TALLY_ROUTINES; each++) {
        if (!each->name)
            __atomic_store_n(&each->name, name, __ATOMIC_RELAXED);
        if (each->name == name)
            return each;
    }
    return NULL;
}

void tally_waiting(const char *routine, uint64_t ns)
{
    struct sheet *sheet = my_sheet();
    INCREASE(sheet->waited_ns, ns);
    struct tally_routine *entry = find_routine(sheet->routines, routine);
    if (entry)
        INCREASE(entry->ns, ns);
}

static void add_words(void *sums, const void *counters, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        ((uint64_t *)sums)[i] += peek((const uint64_t *)counters + i);
}

static void add_waits(struct tally_waits *waits, const struct sheet *sheet)
{
    waits->total_ns += peek(&sheet->waited_ns);
    waits->threads += peek(&sheet->waited_ns) > 0;
    for (size_t i = 0; i < TALLY_ROUTINES; i++) {
        const char *name = __atomic_load_n(&sheet->routines[i].name, __ATOMIC_RELAXED);
        struct tally_routine *entry = name ? find_routine(waits->routines, name) : NULL;
        if (entry)
            entry->ns += peek(&sheet->routines[i].ns);
    }
}

static int longest_first(const void *left, const void *right)
{
    const struct tally_routine *a = left, *b = right;
    return a->ns != b->ns ? (a->ns < b->ns) - (a->ns > b->ns) : !a->name - !b->name;
}

/* A job that ends with operations still staged has taken back some that it never counted. */
static void drop_debts(void *sums, size_t size)
{
    for (uint64_t *sum = sums; sum < (uint64_t *)sums + size / sizeof *sum; sum++)
        *sum = *sum > INT64_MAX ? 0 : *sum;
}

void tally_collect(struct tally_totals *totals, struct traffic *row, struct tally_waits *waits)
{
    lock_acquire(&tally.lock);
    for (const struct sheet *sheet = tally.sheets; sheet; sheet = sheet->next) {
        add_words(totals, &sheet->totals, sizeof *totals);
        add_words(row, sheet->row, (size_t)tally.columns * sizeof *row);
        add_waits(waits, sheet);
    }
    lock_release(&tally.lock);
    drop_debts(totals, sizeof *totals);
    drop_debts(row, (size_t)tally.columns * sizeof *row);
    qsort(waits->routines, TALLY_ROUTINES, sizeof *waits->routines, longest_first);
}
