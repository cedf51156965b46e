#include "base/wait_outside.h"

#include <poll.h>
#include <string.h>

#include "base/clock.h"
#include "base/settings.h"
#include "base/wait_table.h"

#define LONGEST_SLEEP_MS 250

static atomic_bool is_expected; /* relaxed: it guards no data */

void wait_outside_expect(void)
{
    atomic_store_explicit(&is_expected, true, memory_order_relaxed);
}

bool wait_outside_is_expected(void)
{
    return atomic_load_explicit(&is_expected, memory_order_relaxed);
}

/* Returns when the warning will be due, or UINT64_MAX. */
static uint64_t warn_if_due(const struct wait_entry *entry)
{
    static THREAD_LOCAL uint64_t warned_of; /* the `since` of that wait */
    uint64_t limit = setting_duration(SETTING_WAIT_WARNING);
    if (!limit || warned_of == entry->since)
        return UINT64_MAX;
    if (clock_now() < entry->since + limit)
        return entry->since + limit;
    warned_of = entry->since;
    wait_warn("waiting in", &entry->description, limit);
    return UINT64_MAX;
}

uint64_t wait_outside_begin(const char *routine, const char *awaited, uint64_t since,
                            enum outside_kind kind)
{
    struct wait_entry entry = {since, ENTRY_OUTSIDE, wait_description_of(routine)};
    memccpy(stpcpy(entry.description.object, "for "), awaited, '\0',
            sizeof entry.description.object - sizeof "for ");
    wait_note_work(); /* a loop that sleeps here is not just polling the job */
    wait_table_open_without_job();
    struct wait_slot *slot = wait_slot();
    if (slot) {
        wait_slot_heartbeat(slot);
        wait_slot_publish(slot, &entry);
    }
    wait_slot_set_off_core(true);
    return kind == OUTSIDE_OWED ? warn_if_due(&entry) : UINT64_MAX;
}

void wait_outside_end(void)
{
    wait_slot_set_off_core(false);
}

bool wait_outside_for_input(int descriptor, const char *routine, const char *awaited,
                            uint64_t since)
{
    wait_outside_begin(routine, awaited, since, OUTSIDE_OWED);
    int ready = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, LONGEST_SLEEP_MS);
    wait_outside_end();
    return ready > 0;
}
