#include "api/gasnet/events.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/threads.h"
#include "progress/polling.h"
#include "progress/wait.h"
#include "rma/rma.h"
#include "rma/session.h"

_Static_assert(GEX_EC_PUT == 1 << PUTS && GEX_EC_GET == 1 << GETS && GEX_EC_RMW == 1 << UPDATES,
               "a kind is its category's bit number");

/* An access region, or a thread's NBI operations outside any. */
struct access_set {
    struct gex_impl_event root;
    struct accesses leaves[ACCESS_KINDS];
};

struct thread_accesses {
    struct access_set implicit;
    struct access_set *region; /* NULL unless one is open */
};

static THREAD_LOCAL struct thread_accesses *own_accesses;

struct completion *accesses_add(struct accesses *accesses, int pe)
{
    accesses->last_pe = pe;
    return &accesses->completion;
}

void accesses_add_zero_copy(struct accesses *accesses, int pe)
{
    accesses->zero_copy_pe =
        accesses->has_zero_copy && accesses->zero_copy_pe != pe ? EVERY_PE : pe;
    accesses->has_zero_copy = true;
}

static bool accesses_complete(const char *routine, struct accesses *accesses, bool may_block)
{
    if (accesses->has_zero_copy) {
        rma_quiet_pe(routine, accesses->zero_copy_pe); /* needs nothing of the target's program */
        accesses->has_zero_copy = false;
    }
    bool is_done = completion_is_done(&accesses->completion);
    if (!is_done && may_block)
        remote_await(routine, accesses->last_pe, &accesses->completion);
    return is_done || may_block;
}

static bool complete_accesses(const char *routine, gex_Event_t event, bool may_block)
{
    if (!accesses_complete(routine, (struct accesses *)event, may_block))
        return false;
    if (!event->root)
        free(event);
    return true;
}

static bool access_set_complete(const char *routine, struct access_set *set, gex_EC_t categories,
                                bool may_block)
{
    for (unsigned kind = 0; kind < ACCESS_KINDS; kind++)
        if (categories >> kind & 1 && !accesses_complete(routine, &set->leaves[kind], may_block))
            return false;
    return true;
}

static bool complete_region(const char *routine, gex_Event_t event, bool may_block)
{
    if (!access_set_complete(routine, (struct access_set *)event, GEX_EC_ALL, may_block))
        return false;
    free(event);
    return true;
}

static void access_set_init(struct access_set *set)
{
    *set = (struct access_set){.root.complete = complete_region};
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++)
        set->leaves[kind].event = (struct gex_impl_event){complete_accesses, &set->root};
}

/* Results that are still on their way will be counted in the record, so we wait before the free. */
static void release_at_exit(void *record)
{
    struct thread_accesses *thread = record;
    if (thread->region)
        event_wait("a thread's exit", &thread->region->root);
    access_set_complete("a thread's exit", &thread->implicit, GEX_EC_ALL, true);
    free(thread);
    own_accesses = NULL;
}

ALWAYS_INLINE struct thread_accesses *thread_accesses(void)
{
    static struct thread_exit exit_hook = {.release = release_at_exit};
    if (UNLIKELY(!own_accesses)) {
        own_accesses = must_calloc(1, sizeof *own_accesses);
        access_set_init(&own_accesses->implicit);
        thread_at_exit(&exit_hook, own_accesses);
    }
    return own_accesses;
}

struct accesses *accesses_for(enum access_style style, enum access_kind kind)
{
    if (style == IMPLICIT) {
        struct thread_accesses *thread = thread_accesses();
        return &(thread->region ? thread->region : &thread->implicit)->leaves[kind];
    }
    struct accesses *accesses = must_realloc(NULL, sizeof *accesses);
    *accesses = (struct accesses){.event.complete = complete_accesses};
    return accesses;
}

static void require_event(const char *routine, gex_Event_t event)
{
    if (event == GEX_EVENT_NO_OP)
        log_fatal("%s: the event is GEX_EVENT_NO_OP", routine);
}

static void prepare_to_wait(const char *routine)
{
    require_unrestricted(routine);
    sessions_drain();
    am_enter();
    am_net_flush();
}

void event_wait(const char *routine, gex_Event_t event)
{
    if (event->complete(routine, event, true))
        return;
    struct wait wait = wait_begin(routine, WAIT_ON_PEER, WAIT_NO_PE);
    do
        wait_poll(&wait);
    while (!event->complete(routine, event, true));
    wait_end(&wait);
}

/* A test runs no handlers. It moves data, so that a loop of tests ends. */
static void begin_test(const char *routine)
{
    require_unrestricted(routine);
    am_disable_handlers();
    sessions_drain();
}

static int end_test(const char *routine, bool success)
{
    if (success)
        wait_note_work();
    else
        polling_in(routine);
    am_enable_handlers();
    return success ? GASNET_OK : GASNET_ERR_NOT_READY;
}

enum how_many {
    SOME,
    ALL
};

/* Ends and clears the events that are complete. True if that was enough of them. */
static bool complete_each(const char *routine, gex_Event_t *events, size_t count,
                          enum how_many needed, bool may_block)
{
    if (count && !events)
        log_fatal("%s: the array of events is NULL", routine);
    size_t ended = 0, left = 0;
    for (size_t i = 0; i < count; i++) {
        gex_Event_t event = events[i];
        require_event(routine, event);
        if (!event)
            continue;
        bool is_region = event->complete == complete_region;
        if (is_region
                ? !access_set_complete(routine, (struct access_set *)event, GEX_EC_ALL, may_block)
                : !event->complete(routine, event, may_block)) {
            left++;
            continue;
        }
        events[i] = GEX_EVENT_INVALID;
        ended++;
        if (!is_region)
            continue;
        /* Freeing a region frees its leaves, so clear those too, wherever they are in the array. */
        for (size_t other = 0; other < count; other++) {
            if (events[other] && events[other] != GEX_EVENT_NO_OP && events[other]->root == event) {
                events[other] = GEX_EVENT_INVALID;
                left -= other < i;
            }
        }
        free(event);
    }
    return !left || (ended && needed == SOME);
}

static int test_events(const char *routine, gex_Event_t *events, size_t count, gex_Flags_t flags,
                       enum how_many needed)
{
    require_no_flags(routine, flags);
    begin_test(routine);
    return end_test(routine, complete_each(routine, events, count, needed, false));
}

static void wait_for_events(const char *routine, gex_Event_t *events, size_t count,
                            gex_Flags_t flags, enum how_many needed)
{
    require_no_flags(routine, flags);
    prepare_to_wait(routine);
    struct wait wait = wait_begin(routine, WAIT_ON_PEER, WAIT_NO_PE);
    while (!complete_each(routine, events, count, needed, needed == ALL))
        wait_poll(&wait);
    wait_end(&wait);
}

int gex_Event_Test(gex_Event_t event)
{
    begin_test(__func__);
    return end_test(__func__, complete_each(__func__, &event, 1, ALL, false));
}

void gex_Event_Wait(gex_Event_t event)
{
    if (!event) {
        sessions_drain();
        return;
    }
    require_event(__func__, event);
    prepare_to_wait(__func__);
    event_wait(__func__, event);
}

int gex_Event_TestSome(gex_Event_t *events, size_t count, gex_Flags_t flags)
{
    return test_events(__func__, events, count, flags, SOME);
}

int gex_Event_TestAll(gex_Event_t *events, size_t count, gex_Flags_t flags)
{
    return test_events(__func__, events, count, flags, ALL);
}

void gex_Event_WaitSome(gex_Event_t *events, size_t count, gex_Flags_t flags)
{
    wait_for_events(__func__, events, count, flags, SOME);
}

void gex_Event_WaitAll(gex_Event_t *events, size_t count, gex_Flags_t flags)
{
    wait_for_events(__func__, events, count, flags, ALL);
}

/* Local completion has always happened by the time a call returns. */
gex_Event_t gex_Event_QueryLeaf(gex_Event_t root, gex_EC_t category)
{
    require_event(__func__, root);
    if (!category || category & (category - 1) || category > GEX_EC_AM)
        log_fatal("%s: %#x is not one category", __func__, category);
    if (!root || category == GEX_EC_LC || category == GEX_EC_AM)
        return GEX_EVENT_INVALID;
    if (root->complete != complete_region)
        log_fatal("%s: only an access region's event has a leaf of category %#x", __func__,
                  category);
    return &((struct access_set *)root)->leaves[__builtin_ctz(category)].event;
}

static struct access_set *require_outside_region(const char *routine, gex_Flags_t flags)
{
    require_no_flags(routine, flags);
    struct thread_accesses *thread = thread_accesses();
    if (thread->region)
        log_fatal("%s: not allowed within an access region", routine);
    return &thread->implicit;
}

int gex_NBI_Test(gex_EC_t categories, gex_Flags_t flags)
{
    struct access_set *implicit = require_outside_region(__func__, flags);
    begin_test(__func__);
    return end_test(__func__, access_set_complete(__func__, implicit, categories, false));
}

void gex_NBI_Wait(gex_EC_t categories, gex_Flags_t flags)
{
    struct access_set *implicit = require_outside_region(__func__, flags);
    require_unrestricted(__func__);
    sessions_drain();
    access_set_complete(__func__, implicit, categories, true);
}

void gex_NBI_BeginAccessRegion(gex_Flags_t flags)
{
    require_outside_region(__func__, flags);
    access_set_init(thread_accesses()->region = must_realloc(NULL, sizeof(struct access_set)));
}

gex_Event_t gex_NBI_EndAccessRegion(gex_Flags_t flags)
{
    require_no_flags(__func__, flags);
    struct thread_accesses *thread = thread_accesses();
    if (!thread->region)
        log_fatal("%s: no access region has begun", __func__);
    gex_Event_t event = &thread->region->root;
    thread->region = NULL;
    return event;
}
