/* Telling the wait warning, and pealrun's hang report, what a thread waits for. */
#ifndef PEAL_QUEUE_EXPLAIN_H
#define PEAL_QUEUE_EXPLAIN_H

#include "base/wait_outside.h"
#include "queue/device.h"

/* The public routine that this thread last entered. The protocol, which kernels compile too, has
 * no argument for it. */
extern HIDDEN THREAD_LOCAL const char *explain_routine;

void explain_name_device(peal_device *device, const char *name);

/* Call before a sleep of a fraction of a second, and wait_outside_end after it. */
void explain_sleep(peal_device *device, enum awaited awaited, const struct pealq_waiter *waiter);

/* Call when the test of a request has returned PEAL_PENDING. */
void explain_request_test(peal_queue *queue, const peal_queue_request *request);

/* Call after each test of a buffer, with NULL for `data` if it has succeeded. */
void explain_buffer_test(peal_device *device, const void *data);

#endif
