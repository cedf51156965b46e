/* The event count: whoever waits for something that comes is woken. */
#include "base/event_count.h"

#include "base/clock.h"
#include "model.h"

static struct event_count event;
static atomic_uint count;

struct counts {
    unsigned sleepers, notifiers, notifications_each;
};

static void sleep_until_all_have_notified(const void *argument)
{
    const struct counts *counts = argument;
    for (;;) {
        uint32_t key = event_count_prepare_wait(&event);
        if (atomic_load_explicit(&count, memory_order_relaxed) ==
            counts->notifiers * counts->notifications_each)
            return;
        event_count_wait(&event, key, SECOND);
    }
}

static void notify(const void *argument)
{
    const struct counts *counts = argument;
    for (unsigned i = 0; i < counts->notifications_each; i++) {
        atomic_fetch_add_explicit(&count, 1, memory_order_relaxed);
        event_count_notify(&event);
    }
}

static void set_up(const void *argument)
{
    const struct counts *counts = argument;
    for (unsigned i = 0; i < counts->sleepers; i++)
        model_add_thread(sleep_until_all_have_notified, counts);
    for (unsigned i = 0; i < counts->notifiers; i++)
        model_add_thread(notify, counts);
}

void check_event_count(void)
{
    const struct mutation *fences =
        MUTATIONS(WEAKEN(event_count_prepare_wait, SEQ_CST), WEAKEN(event_count_notify, SEQ_CST));
    model_check(&(struct model){"a sleeper and three notifications", set_up,
                                &(struct counts){1, 1, 3}, EXHAUSTIVE, .mutations = fences});
    model_check(&(struct model){"a sleeper and two notifiers", set_up, &(struct counts){1, 2, 1},
                                EXHAUSTIVE, .mutations = fences});
    model_check(&(struct model){"two sleepers and a notifier", set_up, &(struct counts){2, 1, 1},
                                EXHAUSTIVE, .mutations = fences});
    model_check(&(struct model){"two sleepers and two notifiers", set_up, &(struct counts){2, 2, 1},
                                2, .mutations = fences});
}
