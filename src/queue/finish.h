/* Finishing what a queue was given, before it is destroyed or the process exits. Each function
 * explains its failure on standard error, since the caller gets no completion. */
#ifndef PEAL_QUEUE_FINISH_H
#define PEAL_QUEUE_FINISH_H

#include "queue/device.h"

/* Rings for the commands submitted so far, and waits for them. Returns PEAL_CAUSE_NONE, or why it
 * gave up. It ends no request, so other threads may go on using the queue. */
peal_cause finish_commands(peal_queue *queue);

/* Whether a command has failed whose status nobody has seen. */
bool finish_finds_failure(peal_queue *queue, bool reads_too);

/* Fails with PEAL_ERR_DEVICE, with PEAL_ERR_FULL, which it does not explain, or with
 * PEAL_ERR_TIMEOUT if the controller is silent. The flush then stays in flight. */
peal_status finish_with_flush(peal_queue *queue);

/* All of peal_queue_destroy. The device is not locked. */
peal_status finish_and_destroy(peal_queue *queue);

/* Has a device's writes finished at exit, unless it is forgotten first. */
void exit_remember(peal_device *device);
void exit_forget(peal_device *device);

#endif
