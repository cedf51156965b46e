/* C11's memory model, with the weaker release sequences of C++20. Each atomic location keeps all
 * its stores in modification order. A thread may read any from the newest that it knows of onwards,
 * and may put its own store after any of those. Vector clocks say what it knows.
 *
 * A load never reads a store that has yet to run, so load buffering is left out, as in RC11.
 * Sequentially consistent operations take their total order from the order in which they run. */
#include <inttypes.h>
#include <stdio.h>

#include "base/compiler.h"
#include "base/hash.h"
#include "checker.h"

#define MAX_STORES 64 /* to one location */
#define CELLS 4096

/* For each thread, the time up to which its events are covered. */
struct view {
    uint16_t before[MAX_THREADS];  /* they happen before */
    uint16_t known[MAX_THREADS];   /* those, and what sequentially consistent fences add */
    uint16_t seq_cst[MAX_THREADS]; /* its sequentially consistent stores alone */
};

struct store {
    uint64_t value, name;
    struct view released;
    uint16_t met[MAX_THREADS]; /* when each thread wrote or first read it, or 0 */
    int thread;
    bool is_seq_cst;
    bool is_replaced; /* by a read-modify-write, so nothing may come between the two */
};

struct location {
    struct location *next;
    void *address;
    size_t size;
    unsigned count;
    struct store *stores[MAX_STORES];
};

/* A thread's latest access of one kind to some bytes of a cell. */
struct touch {
    struct touch *next;
    const void *code;
    uint16_t time;
    uint8_t thread, bytes;
    bool writes, is_atomic;
};

/* Eight aligned bytes. */
static struct cell {
    uintptr_t address;
    unsigned long execution;
    struct touch *touches;
    struct location *locations;
} cells[CELLS];

struct overwritten {
    struct overwritten *next;
    void *address;
    size_t size;
    uint64_t value;
};

static struct state {
    struct thread {
        struct view view;
        struct view to_acquire; /* what its next acquire fence brings */
        struct view to_release; /* as of its last release fence */
        uint64_t history;
    } threads[MAX_THREADS];
    struct view seq_cst; /* what the next sequentially consistent operation must know */
    uint64_t orders;     /* a hash of every modification order */
    struct overwritten *overwritten;
    size_t n_cells, used;
} state;

static unsigned long execution;
static uint64_t pool[1 << 16];

bool memory_is_the_checkers(const void *address)
{
    uintptr_t at = (uintptr_t)address;
    return at - (uintptr_t)pool < sizeof pool || at - (uintptr_t)cells < sizeof cells ||
           at - (uintptr_t)&state < sizeof state;
}

static void *allocate(size_t size)
{
    void *memory = pool + state.used;
    state.used += round_up(size, sizeof *pool) / sizeof *pool;
    if (state.used > COUNT_OF(pool))
        model_fail(CHECKER_LIMIT, "too many accesses");
    return memory;
}

static void join(struct view *view, const struct view *other)
{
    for (int i = 0; i < MAX_THREADS; i++) {
        view->before[i] = size_max(view->before[i], other->before[i]);
        view->known[i] = size_max(view->known[i], other->known[i]);
        view->seq_cst[i] = size_max(view->seq_cst[i], other->seq_cst[i]);
    }
}

static void tick(int thread)
{
    struct view *view = &state.threads[thread].view;
    view->known[thread] = ++view->before[thread];
}

static uint16_t time_of(int thread)
{
    return state.threads[thread].view.before[thread];
}

void memory_begin(void)
{
    execution++;
    state = (struct state){0};
    for (int thread = 0; thread < MAX_THREADS; thread++) {
        tick(thread);
        memory_note(thread, thread + 1);
    }
}

static uint64_t peek(const void *address, size_t size)
{
    uint64_t value = 0;
    __real_memcpy(&value, address, size);
    return value;
}

static void poke(void *address, size_t size, uint64_t value)
{
    __real_memcpy(address, &value, size);
}

void memory_restore(void)
{
    for (const struct overwritten *old = state.overwritten; old; old = old->next)
        poke(old->address, old->size, old->value);
}

void memory_note(int thread, uint64_t event)
{
    state.threads[thread].history = hash_mix(hash_mix(state.threads[thread].history, 1), event);
}

uint64_t memory_fingerprint(void)
{
    uint64_t sum = state.orders;
    for (int thread = 0; thread < MAX_THREADS; thread++)
        sum += state.threads[thread].history;
    return sum;
}

void memory_synchronize(int from, int to)
{
    join(&state.threads[to].view, &state.threads[from].view);
    memory_note(to, from << 16 | time_of(from));
    tick(from);
}

/* ---- Data races ---- */

static struct cell *cell_at(uintptr_t address)
{
    for (size_t i = address * UINT64_C(0x9e3779b97f4a7c15) >> 40;; i++) {
        struct cell *cell = &cells[i % CELLS];
        if (cell->execution != execution) {
            if (++state.n_cells > CELLS / 2)
                model_fail(CHECKER_LIMIT, "too much memory is touched");
            *cell = (struct cell){.address = address, .execution = execution};
        }
        if (cell->address == address)
            return cell;
    }
}

static uint8_t bytes_of(const void *address, size_t size)
{
    return ((1U << size) - 1) << (uintptr_t)address % 8;
}

/* For an access within one cell, before it is made. */
static struct cell *touch(struct access access, bool writes, bool is_atomic)
{
    struct cell *cell = cell_at((uintptr_t)access.address / 8);
    uint8_t bytes = bytes_of(access.address, access.size);
    struct touch *own = NULL;
    for (struct touch *other = cell->touches; other; other = other->next) {
        if (other->thread == running) {
            if (other->bytes == bytes && other->writes == writes && other->is_atomic == is_atomic)
                own = other;
        } else if (other->bytes & bytes && (writes || other->writes) &&
                   !(is_atomic && other->is_atomic) &&
                   other->time > state.threads[running].view.before[other->thread]) {
            model_fail(DATA_RACE, "a data race on %p, between thread %d at %p and thread %d at %p",
                       access.address, other->thread, other->code, running, access.code);
        }
    }
    if (!own) {
        own = allocate(sizeof *own);
        *own = (struct touch){cell->touches, NULL, 0, running, bytes, writes, is_atomic};
        cell->touches = own;
        if (writes) {
            struct overwritten *old = allocate(sizeof *old);
            *old = (struct overwritten){state.overwritten, access.address, access.size,
                                        peek(access.address, access.size)};
            state.overwritten = old;
        }
    }
    own->time = time_of(running);
    own->code = access.code;
    return cell;
}

void memory_plain(const void *address, size_t size, bool writes, const void *code)
{
    if (!is_shared(address))
        return;
    for (char *at = (char *)address, *end = at + size; at < end; at += size) {
        size = size_min(end - at, 8 - (uintptr_t)at % 8);
        struct cell *cell = touch((struct access){at, size, 0, code}, writes, false);
        /* A ring's header may become payload. Without a race, no older store can be read again. */
        for (struct location **link = &cell->locations; writes && *link;) {
            if (bytes_of((*link)->address, (*link)->size) & bytes_of(at, size))
                *link = (*link)->next;
            else
                link = &(*link)->next;
        }
    }
}

/* ---- Atomics ---- */

static bool acquires(int order)
{
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static bool releases(int order)
{
    return order >= __ATOMIC_RELEASE;
}

static struct location *location_of(struct access access, bool writes)
{
    struct cell *cell = touch(access, writes, true);
    struct location *location = cell->locations;
    while (location && location->address != access.address)
        location = location->next;
    if (!location) {
        location = allocate(sizeof *location);
        location->next = cell->locations;
        location->address = access.address;
        location->size = access.size;
        location->count = 1;
        location->stores[0] = allocate(sizeof(struct store));
        *location->stores[0] = (struct store){.value = peek(access.address, access.size),
                                              .name = hash_mix((uintptr_t)access.address, 2)};
        cell->locations = location;
    }
    if (location->size != access.size || location->count == MAX_STORES)
        model_fail(CHECKER_LIMIT, "atomics of mixed sizes, or too many, on %p", access.address);
    return location;
}

static bool knows(const struct view *view, const struct store *store)
{
    for (int thread = 0; thread < MAX_THREADS; thread++)
        if (store->met[thread] && store->met[thread] <= view->known[thread])
            return true;
    return store->is_seq_cst && store->met[store->thread] <= view->seq_cst[store->thread];
}

static bool would_write(const struct update *update, const struct store *store)
{
    return update && (update->change != COMPARE_EXCHANGE || store->value == update->expected);
}

/* The index of the store that an access reads or follows. `update` is NULL for a load. */
static unsigned choose_store(const struct location *location, int order,
                             const struct update *update)
{
    if (!may_deviate())
        return location->count - 1;
    struct view view = state.threads[running].view;
    if (order == __ATOMIC_SEQ_CST)
        join(&view, &state.seq_cst);
    unsigned indices[MAX_STORES], n_stale = 0;
    indices[0] = location->count - 1;
    for (unsigned index = indices[0]; index && !knows(&view, location->stores[index]);) {
        const struct store *store = location->stores[--index];
        if (!store->is_replaced || !would_write(update, store))
            indices[++n_stale] = index;
    }
    return indices[choose(1, n_stale)];
}

static void read_store(struct store *store, int order)
{
    struct thread *thread = &state.threads[running];
    if (!store->met[running])
        store->met[running] = time_of(running);
    join(acquires(order) ? &thread->view : &thread->to_acquire, &store->released);
    memory_note(running, store->name);
}

static uint64_t link_of(const struct store *earlier, const struct store *later)
{
    return hash_mix(hash_mix(earlier->name, 3), later->name);
}

static struct store *add_store(struct location *location, unsigned after, uint64_t value, int order)
{
    struct thread *thread = &state.threads[running];
    struct store *store = allocate(sizeof *store), **stores = location->stores;
    *store = (struct store){.value = value,
                            .name = hash_mix(running << 16 | time_of(running), 4),
                            .released = releases(order) ? thread->view : thread->to_release,
                            .thread = running,
                            .is_seq_cst = order == __ATOMIC_SEQ_CST};
    store->met[running] = time_of(running);
    if (store->is_seq_cst)
        state.seq_cst.seq_cst[running] = time_of(running);

    state.orders += link_of(stores[after], store);
    if (after + 1 < location->count)
        state.orders +=
            link_of(store, stores[after + 1]) - link_of(stores[after], stores[after + 1]);
    else
        poke(location->address, location->size, value); /* for plain reads */
    for (unsigned index = location->count++; index > after + 1; index--)
        stores[index] = stores[index - 1];
    return stores[after + 1] = store;
}

static void end_access(const char *verb, struct access access, uint64_t value, bool stale)
{
    if (tracing)
        printf("  thread %d at %p %s %p: %#" PRIx64 "%s\n", running, access.code, verb,
               access.address, value, stale ? " (behind a newer store)" : "");
    tick(running);
}

static uint64_t load(struct access access, bool newest)
{
    if (!is_shared(access.address))
        return peek(access.address, access.size);
    schedule();
    struct location *location = location_of(access, false);
    unsigned index = newest ? location->count - 1 : choose_store(location, access.order, NULL);
    struct store *store = location->stores[index];
    read_store(store, access.order);
    end_access("loads", access, store->value, index + 1 < location->count);
    return store->value;
}

uint64_t memory_load(struct access access)
{
    return load(access, false);
}

uint64_t memory_load_newest(struct access access)
{
    return load(access, true);
}

void memory_store(struct access access, uint64_t value)
{
    if (!is_shared(access.address)) {
        poke(access.address, access.size, value);
        return;
    }
    schedule();
    struct location *location = location_of(access, true);
    unsigned index = choose_store(location, access.order, &(struct update){.change = EXCHANGE});
    add_store(location, index, value, access.order);
    end_access("stores", access, value, index + 2 < location->count);
}

static uint64_t changed(uint64_t old, struct update update, size_t size)
{
    uint64_t operand = update.operand;
    const uint64_t results[] = {[EXCHANGE] = operand,
                                [ADD] = old + operand,
                                [SUBTRACT] = old - operand,
                                [AND] = old & operand,
                                [OR] = old | operand,
                                [XOR] = old ^ operand,
                                [COMPARE_EXCHANGE] = old == update.expected ? operand : old};
    return results[update.change] & UINT64_MAX >> (64 - 8 * size);
}

uint64_t memory_update(struct access access, struct update update)
{
    if (!is_shared(access.address)) {
        uint64_t old = peek(access.address, access.size);
        poke(access.address, access.size, changed(old, update, access.size));
        return old;
    }
    schedule();
    struct location *location = location_of(access, true);
    int failure_order = update.change == COMPARE_EXCHANGE ? update.failure_order : access.order;
    /* The order for failure is never the stronger, so this allows every store that either does. */
    unsigned index = choose_store(location, failure_order, &update);
    bool stale = index + 1 < location->count;
    struct store *old = location->stores[index];
    if (!would_write(&update, old)) {
        read_store(old, failure_order);
        end_access("fails to replace", access, old->value, stale);
        return old->value;
    }
    read_store(old, access.order);
    old->is_replaced = true;
    struct store *store =
        add_store(location, index, changed(old->value, update, access.size), access.order);
    join(&store->released, &old->released); /* it continues the release sequence */
    end_access("updates", access, store->value, stale);
    return old->value;
}

void memory_fence(int order, const void *code)
{
    if (running < 0 || order == __ATOMIC_RELAXED)
        return;
    struct thread *thread = &state.threads[running];
    if (acquires(order))
        join(&thread->view, &thread->to_acquire);
    if (order == __ATOMIC_SEQ_CST) {
        schedule();
        join(&thread->view, &state.seq_cst);
        for (int i = 0; i < MAX_THREADS; i++) {
            state.seq_cst.known[i] = thread->view.known[i];
            memory_note(running, (uint32_t)thread->view.known[i] << 16 | thread->view.seq_cst[i]);
        }
    }
    if (releases(order))
        thread->to_release = thread->view;
    if (tracing)
        printf("  thread %d at %p fences\n", running, code);
    tick(running);
}
