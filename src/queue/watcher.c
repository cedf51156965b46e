#include "queue/watcher.h"

#include <stdlib.h>
#include <sys/prctl.h>

#include "base/clock.h"

#define SHORTEST_NAP (10 * MICROSECOND)
#define LONGEST_NAP MILLISECOND

struct watcher {
    peal_queue *queue;
    pthread_t thread;
    atomic_bool stopping;
};

/* Each nap is a small share of the time since the last completion. */
static void poll_for_sleepers(struct watcher *watcher)
{
    struct pealq *state = &watcher->queue->state;
    uint64_t since = clock_now();
    for (uint32_t head = state->head; watcher->queue->sleepers; pealq_reap(state)) {
        if (head != state->head) {
            head = state->head;
            since = clock_now();
        }
        uint64_t nap = size_min(SHORTEST_NAP + (clock_now() - since) / 8, LONGEST_NAP);
        nanosleep(&(struct timespec){0, (long)nap}, NULL);
    }
}

static void *watch(void *argument)
{
    struct watcher *watcher = argument;
    struct event_count *event = &watcher->queue->first_sleeper;
    prctl(PR_SET_TIMERSLACK, MICROSECOND);
    for (uint32_t ticket = event_count_prepare_wait(event); !watcher->stopping;
         ticket = event_count_prepare_wait(event)) {
        if (watcher->queue->sleepers)
            poll_for_sleepers(watcher);
        else
            event_count_wait(event, ticket, 3600 * SECOND);
    }
    return NULL;
}

peal_status watcher_start(peal_queue *queue)
{
    if (queue->on_gpu)
        return PEAL_OK;
    struct watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        return PEAL_ERR_MEMORY;
    watcher->queue = queue;
    peal_status status = thread_start(&watcher->thread, watch, watcher);
    if (status == PEAL_OK)
        queue->own = watcher;
    else
        free(watcher);
    return status;
}

void watcher_stop(peal_queue *queue)
{
    struct watcher *watcher = queue->own;
    if (!watcher)
        return;
    watcher->stopping = true;
    event_count_notify(&queue->first_sleeper);
    pthread_join(watcher->thread, NULL);
    free(watcher);
}
