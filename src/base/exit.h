/* Saving output before a global exit, in which one PE ends the whole job. The launcher then kills
 * the PEs, so their exit handlers may not run. job/exit_flush.c tells each PE to call these. */
#ifndef PEAL_BASE_EXIT_H
#define PEAL_BASE_EXIT_H

#include <stdbool.h>

#include "base/clock.h"

#define EXIT_FLUSH_TIMEOUT (300 * MILLISECOND)

/* Flushes the stdio streams. Gives up after the timeout, since another thread may hold a stream's
 * lock for good, as one blocked in a read does. */
void exit_flush_streams(void);

/* Sets the one function that saves pending writes before a global exit. It returns false if it has
 * lost some. exit_save_writes calls it, and is true if there is none. */
void exit_set_saver(bool (*save)(void));
bool exit_save_writes(void);

#endif
