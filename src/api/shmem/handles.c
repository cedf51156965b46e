#include "api/shmem/handles.h"

#include <stdlib.h>

#include "api/shmem/active_sets.h"
#include "api/shmem/contexts.h"
#include "api/shmem/teams.h"
#include "base/lock.h"
#include "base/log.h"
#include "job/job.h"

static struct lock lock;
static uintptr_t serial; /* outlives a job, so that its handles mean nothing in the next */

static void release(void)
{
    contexts_forget();
    teams_forget();
    active_sets_forget();
}

void handles_lock(void)
{
    lock_acquire(&lock);
    job_at_stop(release);
}

void handles_unlock(void)
{
    lock_release(&lock);
}

void *handles_add(struct handles *table, size_t size)
{
    struct record *record = table->free;
    if (record) {
        table->free = record->next_free;
        record->handle = ++serial * HANDLE_SLOTS + ~record->handle % HANDLE_SLOTS;
    } else if (table->count < HANDLE_SLOTS) {
        record = must_calloc(1, size);
        record->handle = ++serial * HANDLE_SLOTS + table->count;
        table->slots[table->count++] = record;
    }
    return record;
}

void handles_remove(struct handles *table, struct record *record)
{
    record->handle = ~record->handle;
    record->next_free = table->free;
    table->free = record;
}

void *handles_at(struct handles *table, size_t slot)
{
    struct record *record = table->slots[slot];
    return record->handle % HANDLE_SLOTS == slot ? record : NULL;
}

void handles_clear(struct handles *table)
{
    while (table->count > 0)
        free(atomic_exchange(&table->slots[--table->count], NULL));
    table->free = NULL;
}
