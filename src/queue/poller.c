#include "queue/poller.h"

#include <sys/prctl.h>

#include "base/clock.h"

#define MIN_SLEEP (10 * MICROSECOND)
#define MAX_SLEEP MILLISECOND

/* Each sleep is about an eighth of the time since the last completion. The head is read only for
 * that estimate, and so is relaxed. */
static void poll_for_sleepers(peal_queue *queue)
{
    struct pealq *state = &queue->state;
    uint64_t since = clock_now();
    for (uint32_t head = PEALQ_LOAD(&state->head, relaxed); PEALQ_LOAD(&queue->sleepers, seq_cst);
         pealq_reap(state)) {
        if (head != PEALQ_LOAD(&state->head, relaxed)) {
            head = PEALQ_LOAD(&state->head, relaxed);
            since = clock_now();
        }
        uint64_t interval = size_min(MIN_SLEEP + (clock_now() - since) / 8, MAX_SLEEP);
        nanosleep(&(struct timespec){0, (long)interval}, NULL);
    }
}

/* Both conditions are sequentially consistent, to pair with event_count_notify in join_sleepers and
 * in poller_stop: this thread sees the change, or is woken. */
static void *run_poller(void *argument)
{
    peal_queue *queue = argument;
    struct event_count *event = &queue->first_sleeper;
    prctl(PR_SET_TIMERSLACK, MICROSECOND);
    for (uint32_t key = event_count_prepare_wait(event); PEALQ_LOAD(&queue->has_poller, seq_cst);
         key = event_count_prepare_wait(event)) {
        if (PEALQ_LOAD(&queue->sleepers, seq_cst))
            poll_for_sleepers(queue);
        else
            event_count_wait(event, key, 3600 * SECOND);
    }
    return NULL;
}

/* The stores are relaxed, since starting a thread orders what came before. */
peal_status poller_start(peal_queue *queue)
{
    if (queue->on_gpu)
        return PEAL_OK;
    PEALQ_STORE(&queue->has_poller, true, relaxed);
    peal_status status = queue_thread_start(&queue->thread, run_poller, queue);
    if (status != PEAL_OK)
        PEALQ_STORE(&queue->has_poller, false, relaxed);
    return status;
}

void poller_stop(peal_queue *queue)
{
    if (!PEALQ_APPLY(exchange, &queue->has_poller, false, seq_cst))
        return;
    event_count_notify(&queue->first_sleeper);
    pthread_join(queue->thread, NULL);
}
