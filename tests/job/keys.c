/* What keys.h declares. */
#include "keys.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define GUARD ((size_t)64)

static _Alignas(8) char in_globals[LARGEST_REGION + 2 * GUARD];
static _Thread_local bool is_program_thread;

void keys_exchange(peal_key mine, peal_key *all)
{
    static peal_key keys[MAX_PES];
    for (int pe = 0; pe < n_pes; pe++)
        CHECK_OK(peal_put(pe, &keys[me], &mine, sizeof mine));
    CHECK_OK(peal_barrier());
    memcpy(all, keys, sizeof keys);
    CHECK_OK(peal_barrier());
}

static char *obtain(home where, size_t size)
{
    if (where == HOME_HEAP)
        return symmetric(size);
    if (where == HOME_GLOBALS)
        return memset(in_globals, 0, size);
    if (where != HOME_MMAP)
        return zeroed(size, 1);
    char *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mapped != MAP_FAILED);
    return mapped;
}

static size_t guard_before(home where)
{
    return where == HOME_ODD ? GUARD - 3 : GUARD;
}

region region_open(home where, size_t size)
{
    CHECK(size <= LARGEST_REGION);
    region made = {.where = where, .size = size, .aligned = GUARD - guard_before(where)};
    made.memory = obtain(where, size + 2 * GUARD) + guard_before(where);
    peal_key key;
    CHECK_OK(peal_region_register(made.memory, size, &key));
    keys_exchange(key, made.keys);
    return made;
}

void region_withdraw(region *self)
{
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_region_unregister(&self->keys[me]));
    self->withdrawn = true;
    CHECK_OK(peal_barrier());
}

void region_close(region *self)
{
    CHECK_OK(peal_barrier());
    if (!self->withdrawn)
        CHECK_OK(peal_region_unregister(&self->keys[me]));
    char *block = self->memory - guard_before(self->where);
    CHECK(all_zero(block, guard_before(self->where)) && all_zero(self->memory + self->size, GUARD));
    if (self->where == HOME_HEAP)
        CHECK_OK(peal_free(block));
    else if (self->where == HOME_MMAP)
        CHECK_EQUAL(munmap(block, self->size + 2 * GUARD), 0);
    else if (self->where != HOME_GLOBALS)
        free(block);
}

static void note_completion(peal_status status, void *user)
{
    ticket *self = user;
    CHECK(is_program_thread);
    self->reported = status;
    CHECK_EQUAL(self->callbacks++, 0);
}

const peal_async *ticket_begin(ticket *self, manner how)
{
    is_program_thread = true;
    *self = (ticket){.how = how, .async = {.size = sizeof self->async}};
    if (how == MANNER_TEST || how == MANNER_WAIT || how == MANNER_BOTH)
        self->async.request = &self->request;
    if (how == MANNER_CALLBACK || how == MANNER_BOTH) {
        self->async.callback = note_completion;
        self->async.user = self;
    }
    return how == MANNER_PLAIN ? NULL : &self->async;
}

peal_status ticket_end(ticket *self, int pe)
{
    if (!self->async.request && !self->async.callback)
        return peal_flush(pe);
    peal_status status = PEAL_PENDING;
    CHECK(!self->async.request || self->request);
    if (self->how == MANNER_TEST) {
        while ((status = peal_request_test(&self->request)) == PEAL_PENDING)
            sched_yield();
    } else if (self->async.request) {
        status = peal_request_wait(&self->request);
    }
    CHECK(!self->request);
    if (!self->async.callback)
        return status;
    while (!self->callbacks) {
        CHECK_OK(peal_progress());
        sched_yield();
    }
    CHECK(!self->async.request || status == self->reported);
    return self->reported;
}
