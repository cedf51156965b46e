#include "queue/explain.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/settings.h"

#define TESTS_PER_POST 64
#define MAX_GAP (2 * SECOND) /* between tests that count as one loop */

THREAD_LOCAL const char *explain_routine = "a queue's call";

/* The texts are formatted once, since every sleep copies them. A long path keeps its end. */
void explain_name_device(peal_device *device, const char *name)
{
    static const char *const starts[] = {[AWAITED_COMPLETION] = "an answer from",
                                         [AWAITED_ROOM] = "room in a queue of",
                                         [AWAITED_KERNELS] = "kernels that may use"};
    size_t length = strlen(name), longest = sizeof device->name - sizeof "...";
    (void)snprintf(device->name, sizeof device->name, "%s%s", length > longest ? "..." : "",
                   name + (length > longest ? length - longest : 0));
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        (void)snprintf(device->awaited[i], sizeof device->awaited[i], "%s %s", starts[i],
                       device->name);
}

/* A silent device may hold up a thousand threads, so one warns for all. The time orders nothing
 * else, and is relaxed. */
static bool claim_warning(peal_device *device, const struct pealq_waiter *waiter)
{
    uint64_t timeout_ns = setting_duration(SETTING_WAIT_WARNING);
    if (!timeout_ns || waiter->now - waiter->since < timeout_ns)
        return false;
    uint64_t last = atomic_load_explicit(&device->warned_at, memory_order_relaxed);
    return last < waiter->since &&
           atomic_compare_exchange_strong_explicit(&device->warned_at, &last, waiter->now,
                                                   memory_order_relaxed, memory_order_relaxed);
}

void explain_sleep(peal_device *device, enum awaited awaited, const struct pealq_waiter *waiter)
{
    wait_outside_begin(explain_routine, device->awaited[awaited], waiter->since,
                       claim_warning(device, waiter) ? OUTSIDE_OWED : OUTSIDE_IDLE);
}

static void explain_test(peal_device *device, uint64_t since, uint64_t now)
{
    explain_sleep(device, AWAITED_COMPLETION, &(struct pealq_waiter){.since = since, .now = now});
    wait_outside_end();
}

/* The deadline less the time-out is when the doorbell rang. An extended deadline is skipped, since
 * the request is then about to end. */
void explain_request_test(peal_queue *queue, const peal_queue_request *request)
{
    static THREAD_LOCAL unsigned tests;
    if (++tests % TESTS_PER_POST == 0 && !request->opaque[PEALQ_REQUEST_EXTENDED])
        explain_test(queue->device,
                     request->opaque[PEALQ_REQUEST_DEADLINE] - queue->state.timeout_ns,
                     clock_now());
}

void explain_buffer_test(peal_device *device, const void *data)
{
    static THREAD_LOCAL struct {
        const void *data;
        uint64_t since, last;
    } loop;
    uint64_t now = clock_now();
    if (data != loop.data || now - loop.last > MAX_GAP)
        loop.since = now;
    loop.data = data;
    loop.last = now;
    if (data)
        explain_test(device, loop.since, now);
}
