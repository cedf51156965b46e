#include "mailbox/waiting.h"

#include <poll.h>
#include <stdio.h>

#include "base/compiler.h"
#include "base/yield.h"

#define TIME_BEFORE_YIELD (5 * MICROSECOND)

bool inactivity_is_within(struct inactivity_timer *timer, uint64_t progress, uint64_t limit)
{
    uint64_t now = clock_now();
    if (!timer->deadline || progress > timer->progress)
        *timer = (struct inactivity_timer){progress, limit == NEVER ? NEVER : now + limit};
    return now < timer->deadline;
}

bool keep_spinning(uint64_t now, uint64_t idle, uint64_t spin)
{
    return idle < spin && (idle < TIME_BEFORE_YIELD || yield_try(now, NULL) || spin == NEVER);
}

bool sleep_on(const struct wait_reason *reason, int fd, int other_fd, short events,
              uint64_t deadline)
{
    char awaited[128];
    (void)snprintf(awaited, sizeof awaited, "%s %s", reason->awaited, reason->address);
    uint64_t wake_at = size_min(
        deadline, wait_outside_begin(reason->routine, awaited, reason->since, reason->kind));
    struct pollfd both[] = {{fd, events, 0}, {other_fd, events, 0}};
    uint64_t now = clock_now();
    struct timespec longest = clock_timespec(wake_at > now ? wake_at - now : 0);
    int ready = ppoll(both, COUNT_OF(both), wake_at == NEVER ? NULL : &longest, NULL);
    wait_outside_end();
    return ready != 0 || wake_at < deadline;
}
