/* Counts aggregated operations for the report. It reads whole batches, so that the short path
 * needs no counter of its own. */
#ifndef PEAL_AGGREGATE_BATCH_STATS_H
#define PEAL_AGGREGATE_BATCH_STATS_H

#include "aggregate/context.h"

void batch_stats_sent(struct buffer *batch, uint32_t endpoint, bool relayed);
void batch_stats_executed(struct buffer *batch, bool relayed);

#endif
