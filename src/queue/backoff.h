/* The part of CPU threads' back-off that controllers use. */
#ifndef PEAL_QUEUE_CPU_BACKOFF_H
#define PEAL_QUEUE_CPU_BACKOFF_H

#include "queue/device.h"

/* Yields once. False, without doing so, when the waiter should sleep instead. `tickets` is
 * yield_try's count of commands, or NULL. */
bool backoff_yield(struct pealq_waiter *waiter, const pealq_atomic32 *tickets);

/* Stands in for an interrupt: an emulator calls it after posting completions, and it reaps them if
 * any thread is asleep. */
void backoff_serve_sleepers(peal_queue *queue);

#endif
