#include "api/gasnet/events.h"

#include <stdlib.h>

#include "api/gasnet/thread.h"
#include "base/log.h"
#include "progress/message.h"
#include "progress/peer_wait.h"
#include "progress/polling.h"
#include "rma/rma.h"
#include "rma/session.h"

_Static_assert(GEX_EC_PUT == 1 << PUTS && GEX_EC_GET == 1 << GETS && GEX_EC_RMW == 1 << UPDATES,
               "a kind is its category's bit number");

struct completion *accesses_add(struct accesses *accesses, int pe)
{
    accesses->last_pe = pe;
    accesses->unhurried = true;
    return &accesses->completion;
}

void accesses_add_large(struct accesses *accesses, int pe)
{
    accesses->large_to_pe = accesses->has_large && accesses->large_to_pe != pe ? EVERY_PE : pe;
    accesses->has_large = true;
}

static bool accesses_settle(const char *routine, struct accesses *accesses, bool wait)
{
    if (accesses->has_large) {
        rma_quiet_pe(routine, accesses->large_to_pe); /* needs nothing of the target's program */
        accesses->has_large = false;
    }
    if (!wait || !accesses->completion.pending)
        return !accesses->completion.pending;
    if (accesses->unhurried)
        remote_hurry(accesses->last_pe);
    accesses->unhurried = false;
    struct waiter waiter = {.what = routine, .whom = WAIT_FOR_PE(accesses->last_pe)};
    while (accesses->completion.pending)
        wait_step(&waiter);
    return true;
}

static bool settle_accesses(const char *routine, gex_Event_t event, bool wait)
{
    if (!accesses_settle(routine, (struct accesses *)event, wait))
        return false;
    if (!event->root)
        free(event);
    return true;
}

bool access_set_settle(const char *routine, struct access_set *set, gex_EC_t categories, bool wait)
{
    for (unsigned kind = 0; kind < ACCESS_KINDS; kind++)
        if (categories >> kind & 1 && !accesses_settle(routine, &set->leaves[kind], wait))
            return false;
    return true;
}

static bool settle_region(const char *routine, gex_Event_t event, bool wait)
{
    if (!access_set_settle(routine, (struct access_set *)event, GEX_EC_ALL, wait))
        return false;
    free(event);
    return true;
}

void access_set_init(struct access_set *set)
{
    *set = (struct access_set){.root.settle = settle_region};
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++)
        set->leaves[kind].event = (struct gex_impl_event){settle_accesses, &set->root};
}

struct accesses *accesses_explicit(void)
{
    struct accesses *accesses = must_realloc(NULL, sizeof *accesses);
    *accesses = (struct accesses){.event.settle = settle_accesses};
    return accesses;
}

struct accesses *accesses_implicit(enum access_kind kind)
{
    struct client_thread *thread = client_thread();
    return &(thread->region ? thread->region : &thread->implicit)->leaves[kind];
}

static void require_event(const char *routine, gex_Event_t event)
{
    if (event == GEX_EVENT_NO_OP)
        log_fatal("%s: the event is GEX_EVENT_NO_OP", routine);
}

static void begin_wait(const char *routine)
{
    require_unrestricted(routine);
    sessions_drain();
    am_enter();
    am_hurry();
}

void event_wait(const char *routine, gex_Event_t event)
{
    if (event->settle(routine, event, true))
        return;
    struct vigil vigil = {.waiter = {.what = routine}};
    do
        vigil_step(&vigil);
    while (!event->settle(routine, event, true));
    vigil_end(&vigil);
}

/* A test runs no handlers. It moves data, so that a loop of tests ends. */
static void begin_test(const char *routine)
{
    require_unrestricted(routine);
    am_thread.holds++;
    sessions_drain();
}

static int end_test(const char *routine, bool success)
{
    if (success)
        wait_note_work();
    else
        polling_in(routine);
    am_thread.holds--;
    return success ? GASNET_OK : GASNET_ERR_NOT_READY;
}

struct stats_of_events {
    size_t ended, left;
};

static struct stats_of_events settle_each(const char *routine, gex_Event_t *events, size_t count,
                                          bool wait)
{
    if (count && !events)
        log_fatal("%s: the array of events is NULL", routine);
    struct stats_of_events tally = {0, 0};
    for (size_t i = 0; i < count; i++) {
        gex_Event_t event = events[i];
        require_event(routine, event);
        if (!event)
            continue;
        if (event->settle == settle_region &&
            access_set_settle(routine, (struct access_set *)event, GEX_EC_ALL, wait)) {
            /* Its leaves go with it, wherever in the array they are. */
            for (size_t other = 0; other < count; other++) {
                if (events[other] && events[other] != GEX_EVENT_NO_OP &&
                    events[other]->root == event) {
                    events[other] = GEX_EVENT_INVALID;
                    tally.left -= other < i;
                }
            }
        } else if (event->settle == settle_region) {
            tally.left++;
            continue;
        }
        bool ended = event->settle(routine, event, wait);
        events[i] = ended ? GEX_EVENT_INVALID : event;
        tally.ended += ended;
        tally.left += !ended;
    }
    return tally;
}

int gex_Event_Test(gex_Event_t event)
{
    begin_test(__func__);
    return end_test(__func__, !settle_each(__func__, &event, 1, false).left);
}

void gex_Event_Wait(gex_Event_t event)
{
    if (!event) {
        sessions_drain();
        return;
    }
    require_event(__func__, event);
    begin_wait(__func__);
    event_wait(__func__, event);
}

int gex_Event_TestSome(gex_Event_t *events, size_t count, gex_Flags_t flags)
{
    require_no_flags(__func__, flags);
    begin_test(__func__);
    struct stats_of_events tally = settle_each(__func__, events, count, false);
    return end_test(__func__, tally.ended || !tally.left);
}

int gex_Event_TestAll(gex_Event_t *events, size_t count, gex_Flags_t flags)
{
    require_no_flags(__func__, flags);
    begin_test(__func__);
    return end_test(__func__, !settle_each(__func__, events, count, false).left);
}

void gex_Event_WaitSome(gex_Event_t *events, size_t count, gex_Flags_t flags)
{
    require_no_flags(__func__, flags);
    begin_wait(__func__);
    struct vigil vigil = {.waiter = {.what = __func__}};
    for (;; vigil_step(&vigil)) {
        struct stats_of_events tally = settle_each(__func__, events, count, false);
        if (tally.ended || !tally.left)
            break;
    }
    vigil_end(&vigil);
}

void gex_Event_WaitAll(gex_Event_t *events, size_t count, gex_Flags_t flags)
{
    require_no_flags(__func__, flags);
    begin_wait(__func__);
    struct vigil vigil = {.waiter = {.what = __func__}};
    while (settle_each(__func__, events, count, true).left)
        vigil_step(&vigil);
    vigil_end(&vigil);
}

/* Local completion has always happened by the time a call returns. */
gex_Event_t gex_Event_QueryLeaf(gex_Event_t root, gex_EC_t category)
{
    require_event(__func__, root);
    if (!category || category & (category - 1) || category > GEX_EC_AM)
        log_fatal("%s: %#x is not one category", __func__, category);
    if (!root || category == GEX_EC_LC || category == GEX_EC_AM)
        return GEX_EVENT_INVALID;
    if (root->settle != settle_region)
        log_fatal("%s: only an access region's event has a leaf of category %#x", __func__,
                  category);
    return &((struct access_set *)root)->leaves[__builtin_ctz(category)].event;
}

static struct access_set *require_outside_region(const char *routine, gex_Flags_t flags)
{
    require_no_flags(routine, flags);
    struct client_thread *thread = client_thread();
    if (thread->region)
        log_fatal("%s: not allowed within an access region", routine);
    return &thread->implicit;
}

int gex_NBI_Test(gex_EC_t categories, gex_Flags_t flags)
{
    struct access_set *implicit = require_outside_region(__func__, flags);
    begin_test(__func__);
    return end_test(__func__, access_set_settle(__func__, implicit, categories, false));
}

void gex_NBI_Wait(gex_EC_t categories, gex_Flags_t flags)
{
    struct access_set *implicit = require_outside_region(__func__, flags);
    require_unrestricted(__func__);
    sessions_drain();
    access_set_settle(__func__, implicit, categories, true);
}

void gex_NBI_BeginAccessRegion(gex_Flags_t flags)
{
    require_outside_region(__func__, flags);
    access_set_init(client_thread()->region = must_realloc(NULL, sizeof(struct access_set)));
}

gex_Event_t gex_NBI_EndAccessRegion(gex_Flags_t flags)
{
    require_no_flags(__func__, flags);
    struct client_thread *thread = client_thread();
    if (!thread->region)
        log_fatal("%s: no access region has begun", __func__);
    gex_Event_t event = &thread->region->root;
    thread->region = NULL;
    return event;
}
