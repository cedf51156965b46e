/* The event count: whoever waits for something that comes is woken. */
#include "base/event_count.h"

#include "base/clock.h"
#include "model.h"

static struct event_count event;
static atomic_uint count;

struct crowd {
    unsigned sleepers, ringers, rings_each;
};

static void sleep_until_all_have_rung(const void *argument)
{
    const struct crowd *crowd = argument;
    for (;;) {
        uint32_t ticket = event_count_prepare_wait(&event);
        if (atomic_load_explicit(&count, memory_order_relaxed) ==
            crowd->ringers * crowd->rings_each)
            return;
        event_count_wait(&event, ticket, SECOND);
    }
}

static void ring(const void *argument)
{
    const struct crowd *crowd = argument;
    for (unsigned i = 0; i < crowd->rings_each; i++) {
        atomic_fetch_add_explicit(&count, 1, memory_order_relaxed);
        event_count_notify(&event);
    }
}

static void set_up(const void *argument)
{
    const struct crowd *crowd = argument;
    for (unsigned i = 0; i < crowd->sleepers; i++)
        model_add_thread(sleep_until_all_have_rung, crowd);
    for (unsigned i = 0; i < crowd->ringers; i++)
        model_add_thread(ring, crowd);
}

void check_event_count(void)
{
    const struct mutation *fences =
        MUTATIONS(WEAKEN(event_count_prepare_wait, SEQ_CST), WEAKEN(event_count_notify, SEQ_CST));
    model_check(&(struct model){"a sleeper and three rings", set_up, &(struct crowd){1, 1, 3},
                                EXHAUSTIVE, .mutations = fences});
    model_check(&(struct model){"a sleeper and two ringers", set_up, &(struct crowd){1, 2, 1},
                                EXHAUSTIVE, .mutations = fences});
    model_check(&(struct model){"two sleepers and a ringer", set_up, &(struct crowd){2, 1, 1},
                                EXHAUSTIVE, .mutations = fences});
    model_check(&(struct model){"two sleepers and two ringers", set_up, &(struct crowd){2, 2, 1}, 2,
                                .mutations = fences});
}
