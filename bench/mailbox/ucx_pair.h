/* Two processes joined by UCX, each with memory that the other can write. */
#ifndef BENCH_MAILBOX_UCX_PAIR_H
#define BENCH_MAILBOX_UCX_PAIR_H

#include "partner.h"

/* Returns this side's memory, zeroed and page-aligned. The transport is shared memory, unless
 * UCX_TLS names another. `notified` runs inside pair_progress for each of the other's pair_notify.
 */
void *pair_open(struct partner other, size_t size, void (*notified)(uint32_t value));
void pair_close(void);

/* Each lands after all that came before it. */
void pair_put(size_t offset, const void *data, size_t size);
void pair_notify(uint32_t value);

void pair_progress(void);

#endif
