/* The part of CPU threads' back-off that controllers use. */
#ifndef PEAL_QUEUE_CPU_BACKOFF_H
#define PEAL_QUEUE_CPU_BACKOFF_H

#include "queue/device.h"

/* Yields once. False, without doing so, when the waiter should sleep instead. */
bool backoff_yield(struct pealq_waiter *waiter);

/* Stands in for an interrupt: an emulator calls it after posting completions, and it reaps them if
 * any thread is asleep. */
void backoff_serve_sleepers(peal_queue *queue);

#endif
