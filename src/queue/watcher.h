/* Stands in for a real controller's interrupts: a thread that polls a completion queue for as long
 * as some waiter is asleep. A GPU queue has no sleepers, and gets none. */
#ifndef PEAL_QUEUE_WATCHER_H
#define PEAL_QUEUE_WATCHER_H

#include "queue/device.h"

peal_status watcher_start(peal_queue *queue);
void watcher_stop(peal_queue *queue);

#endif
