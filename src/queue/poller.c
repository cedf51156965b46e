#include "queue/poller.h"

#include <stdlib.h>
#include <sys/prctl.h>

#include "base/clock.h"

#define MIN_SLEEP (10 * MICROSECOND)
#define MAX_SLEEP MILLISECOND

struct poller {
    peal_queue *queue;
    pthread_t thread;
    atomic_bool stopping; /* sequentially consistent, as a condition of an event count must be */
};

/* Each sleep is about an eighth of the time since the last completion. */
static void poll_for_sleepers(struct poller *poller)
{
    struct pealq *state = &poller->queue->state;
    uint64_t since = clock_now();
    for (uint32_t head = PEALQ_LOAD(&state->head, relaxed);
         PEALQ_LOAD(&poller->queue->sleepers, seq_cst); pealq_reap(state)) {
        if (head != PEALQ_LOAD(&state->head, relaxed)) {
            head = PEALQ_LOAD(&state->head, relaxed);
            since = clock_now();
        }
        uint64_t interval = size_min(MIN_SLEEP + (clock_now() - since) / 8, MAX_SLEEP);
        nanosleep(&(struct timespec){0, (long)interval}, NULL);
    }
}

static void *run_poller(void *argument)
{
    struct poller *poller = argument;
    struct event_count *event = &poller->queue->first_sleeper;
    prctl(PR_SET_TIMERSLACK, MICROSECOND);
    for (uint32_t key = event_count_prepare_wait(event); !PEALQ_LOAD(&poller->stopping, seq_cst);
         key = event_count_prepare_wait(event)) {
        if (PEALQ_LOAD(&poller->queue->sleepers, seq_cst))
            poll_for_sleepers(poller);
        else
            event_count_wait(event, key, 3600 * SECOND);
    }
    return NULL;
}

peal_status poller_start(peal_queue *queue)
{
    if (queue->on_gpu)
        return PEAL_OK;
    struct poller *poller = calloc(1, sizeof *poller);
    if (!poller)
        return PEAL_ERR_MEMORY;
    poller->queue = queue;
    peal_status status = queue_thread_start(&poller->thread, run_poller, poller);
    if (status == PEAL_OK)
        queue->own = poller;
    else
        free(poller);
    return status;
}

void poller_stop(peal_queue *queue)
{
    struct poller *poller = queue->own;
    if (!poller)
        return;
    PEALQ_STORE(&poller->stopping, true, seq_cst);
    event_count_notify(&queue->first_sleeper);
    pthread_join(poller->thread, NULL);
    free(poller);
}
