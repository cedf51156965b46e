#include "base/stats.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/ledger.h"
#include "base/lock.h"
#include "base/log.h"

bool stats_on;

static struct {
    struct lock lock;
    struct sheet *sheets;
    struct ledger *ledger;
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

static struct sheet *new_sheet(void)
{
    struct ledger *ledger = tally.ledger;
    if (ledger && ledger->n_sheets < LEDGER_SHEETS)
        return &ledger->sheets[ledger->n_sheets++];
    return must_calloc(1, sizeof(struct sheet));
}

static COLD struct sheet *take_sheet(void)
{
    lock_acquire(&tally.lock);
    struct sheet *sheet = tally.sheets;
    while (sheet && sheet->taken)
        sheet = sheet->next;
    if (!sheet) {
        sheet = new_sheet();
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
#define INCREASE(counter, amount) \
    __atomic_store_n(&(counter), (counter) + (amount), __ATOMIC_RELAXED)

static void count_traffic(struct traffic *traffic, uint64_t count, uint64_t bytes)
{
    INCREASE(traffic->count, count);
    INCREASE(traffic->bytes, bytes);
}

void stats_use_ledger(struct ledger *ledger)
{
    tally.ledger = ledger;
}

void stats_start(int pe, int n_pes, const int *host_of)
{
    if (tally.ledger) {
        tally.ledger->host = host_of[pe];
        tally.ledger->settled = false;
        tally.ledger->counting = true;
    }
    if (stats_on)
        return;
    if (pthread_key_create(&tally.key, release_sheet) != 0)
        log_fatal("cannot count for the report: the process is out of thread-specific keys");
    tally.places = must_calloc((size_t)n_pes, sizeof *tally.places);
    tally.columns = stats_columns(n_pes);
    tally.column_shift = __builtin_ctz((unsigned)stats_pes_per_column(n_pes));
    for (int other = 0; other < n_pes; other++)
        tally.places[other] = host_of[other] == host_of[pe] ? STATS_SAME_HOST : STATS_OTHER_HOST;
    tally.places[pe] = STATS_SELF;
    stats_on = true;
}

static size_t size_class(size_t size)
{
    return size <= 1 ? size : size_min((size_t)(65 - __builtin_clzll(size - 1)), STATS_SIZES - 1);
}

void stats_add(enum stats_kind kind, int pe, size_t size, int64_t count)
{
    struct sheet *sheet = my_sheet();
    uint64_t bytes = (uint64_t)count * size;
    count_traffic(&sheet->totals.operations[kind][tally.places[pe]][size_class(size)],
                  (uint64_t)count, bytes);
    count_traffic(&sheet->row[pe >> tally.column_shift], (uint64_t)count, bytes);
}

void stats_add_batch(enum stats_batch_kind kind, size_t size, size_t capacity)
{
    struct sheet *sheet = my_sheet();
    capacity = size_max(size, capacity); /* one large record gets a batch of its own size */
    size_t fill = size_min(size * STATS_FILLS / capacity, STATS_FILLS - 1);
    count_traffic(&sheet->totals.batches[kind][fill], 1, size);
    INCREASE(sheet->totals.batch_capacity[kind], capacity);
}

void stats_waiting(const char *routine, uint64_t ns)
{
    struct sheet *sheet = my_sheet();
    INCREASE(sheet->waited_ns, ns);
    size_t i = 0;
    while (i < STATS_ROUTINES && sheet->keys[i] && sheet->keys[i] != routine)
        i++;
    if (i == STATS_ROUTINES)
        return;
    if (!sheet->keys[i]) {
        memccpy(sheet->routines[i].name, routine, '\0', sizeof sheet->routines[i].name - 1);
        /* Pairs with the acquire in sheet_add, which reads the name only if there is a key. */
        __atomic_store_n(&sheet->keys[i], routine, __ATOMIC_RELEASE);
    }
    INCREASE(sheet->routines[i].ns, ns);
}

void stats_collect(struct stats_sums *sums, bool may_block)
{
    if (!lock_take(&tally.lock, may_block))
        return;
    for (const struct sheet *sheet = tally.sheets; sheet; sheet = sheet->next)
        sheet_add(sheet, tally.columns, sums);
    lock_release(&tally.lock);
    sheets_conclude(tally.columns, sums);
}

bool stats_has_ledger(void)
{
    return tally.ledger != NULL;
}

void stats_settle(void)
{
    if (tally.ledger)
        tally.ledger->settled = true;
}
