#include "base/wait_table.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/lock.h"
#include "base/stats.h"
#include "base/threads.h"

#define READ_ATTEMPTS 1000

_Static_assert(sizeof(struct wait_table) == 65536, "a table is whole pages of any size");

THREAD_LOCAL struct wait_thread wait_thread;

/* Stored with release and loaded with acquire, so that whoever sees the table sees it claimed. */
static struct wait_table *_Atomic own_table;

static struct wait_table *table(void)
{
    return atomic_load_explicit(&own_table, memory_order_acquire);
}

static void release_slot(void *slot)
{
    if (wait_thread.slot != slot)
        return; /* this is a forked child, and the slot is its parent's */
    wait_thread.slot = NULL;
    /* Release pairs with wait_slot_claim, so the next owner's writes come after ours. */
    atomic_store_explicit(&((struct wait_slot *)slot)->thread, 0, memory_order_release);
}

/* A forked child is not the PE. */
static void forget_table(void)
{
    atomic_store_explicit(&own_table, NULL, memory_order_release);
    wait_thread.slot = NULL;
}

/* The file's size, or 0 if it is not pealrun's: a wrapper script may have reused the number. */
static size_t size_of_file(int descriptor, int n_pes)
{
    struct stat file;
    int seals = fcntl(descriptor, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(descriptor, &file) != 0)
        return 0;
    size_t size = (size_t)file.st_size, tables = (size_t)n_pes * sizeof(struct wait_table);
    return size == tables || size == tables + (size_t)n_pes * SHARED_STATS_SIZE ? size : 0;
}

static void *map_part(int descriptor, size_t offset, size_t size)
{
    void *part = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)offset);
    return part == MAP_FAILED ? NULL : part;
}

/* Several children of a wrapper script may inherit the descriptor. The first to ask gets the table,
 * but one that joins the job (`is_pe`) takes it over. */
static void take_table(int descriptor, int pe, bool is_pe)
{
    static struct lock lock;
    lock_acquire(&lock);
    struct wait_table *mine = table();
    if (!mine && (mine = map_part(descriptor, (size_t)pe * sizeof *mine, sizeof *mine))) {
        bool is_free = atomic_compare_exchange_strong_explicit(
            &mine->process, &(int){0}, getpid(), memory_order_relaxed, memory_order_relaxed);
        if (is_pe || is_free) {
            pthread_atfork(NULL, NULL, forget_table);
            atomic_store_explicit(&own_table, mine, memory_order_release);
        } else {
            munmap(mine, sizeof *mine);
            mine = NULL;
        }
    }
    if (mine && is_pe)
        atomic_store_explicit(&mine->process, getpid(), memory_order_relaxed);
    lock_release(&lock);
}

void wait_table_open(int descriptor, int pe, int n_pes)
{
    size_t size = size_of_file(descriptor, n_pes);
    size_t tables = (size_t)n_pes * sizeof(struct wait_table);
    if (!size)
        return;
    take_table(descriptor, pe, true);
    if (size > tables)
        stats_use_shared(
            map_part(descriptor, tables + (size_t)pe * SHARED_STATS_SIZE, SHARED_STATS_SIZE));
    close(descriptor);
}

void wait_table_open_without_job(void)
{
    static atomic_bool tried; /* relaxed: it guards no data */
    if (table() || atomic_load_explicit(&tried, memory_order_relaxed) ||
        atomic_exchange_explicit(&tried, true, memory_order_relaxed))
        return;
    int descriptor = environment_number(WAIT_TABLE_VARIABLE), pe = environment_number("PMI_RANK"),
        n_pes = environment_number("PMI_SIZE");
    if (descriptor >= 0 && pe >= 0 && pe < n_pes && size_of_file(descriptor, n_pes))
        take_table(descriptor, pe, false);
}

void wait_table_set_started(bool started)
{
    struct wait_table *mine = table();
    if (mine)
        atomic_store_explicit(&mine->started, started, memory_order_relaxed);
}

struct wait_slot *wait_slot_claim(void)
{
    /* Shared by the threads past the limit. Its `thread` is 0, so nothing is published there. */
    static struct wait_slot overflow;
    static struct thread_exit slot_hook = {.release = release_slot};
    struct wait_table *mine = table();
    if (!mine)
        return NULL;
    int self = gettid();
    for (unsigned i = 0; i < WAIT_TABLE_SLOTS; i++) {
        struct wait_slot *slot = &mine->slots[i];
        if (!atomic_compare_exchange_strong_explicit(&slot->thread, &(int){0}, self,
                                                     memory_order_acquire, memory_order_relaxed))
            continue;
        for (unsigned used = 0; used <= i;)
            if (atomic_compare_exchange_weak_explicit(&mine->n_slots, &used, i + 1,
                                                      memory_order_relaxed, memory_order_relaxed))
                break;
        thread_at_exit(&slot_hook, slot);
        wait_slot_publish(slot, &(struct wait_entry){0});
        return wait_thread.slot = slot;
    }
    return wait_thread.slot = &overflow;
}

void wait_slot_publish(struct wait_slot *slot, const struct wait_entry *entry)
{
    if (!atomic_load_explicit(&slot->thread, memory_order_relaxed))
        return;
    unsigned version = atomic_load_explicit(&slot->version, memory_order_relaxed);
    atomic_store_explicit(&slot->version, version + 1, memory_order_relaxed);
    /* Pairs with the fence in wait_slot_read: whoever reads a new byte then sees a new version. */
    atomic_thread_fence(memory_order_release);
    slot->entry = *entry;
    /* Pairs with the first load in wait_slot_read: whoever sees this sees the whole entry. */
    atomic_store_explicit(&slot->version, version + 2, memory_order_release);
}

struct wait_entry wait_slot_read(const struct wait_slot *slot, int n_pes)
{
    struct wait_entry entry;
    for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
        unsigned version = atomic_load_explicit(&slot->version, memory_order_acquire);
        memcpy(&entry, &slot->entry, sizeof entry);
        atomic_thread_fence(memory_order_acquire);
        if (version % 2 == 0 &&
            atomic_load_explicit(&slot->version, memory_order_relaxed) == version)
            break;
    }
    wait_description_sanitize(&entry.description, n_pes);
    return entry;
}
