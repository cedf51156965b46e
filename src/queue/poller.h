/* Stands in for a real controller's interrupts: a thread that polls a completion queue for as long
 * as some waiter is asleep. A GPU queue has no sleepers, and gets none. */
#ifndef PEAL_QUEUE_POLLER_H
#define PEAL_QUEUE_POLLER_H

#include "queue/device.h"

peal_status poller_start(peal_queue *queue);
void poller_stop(peal_queue *queue);

#endif
