/* Notices a program's loop that only polls: with tests, with calls for progress, or by fetching the
 * same values again. Such a loop warns as a wait does, and ends once the launcher or the rest of
 * the job has gone. */
#ifndef PEAL_PROGRESS_POLLING_H
#define PEAL_PROGRESS_POLLING_H

#include "memory/symmetric.h"
#include "progress/wait.h"

extern HIDDEN THREAD_LOCAL struct polling_counts {
    int tests_left;    /* until the next sample */
    unsigned messages; /* polls that have moved any, in this interval */
} polling_counts;

void polling_sample_test(const char *routine, const struct wait *wait);

static inline bool polling_step(const char *routine, const struct wait *wait)
{
    if (UNLIKELY(--polling_counts.tests_left < 0)) {
        polling_sample_test(routine, wait);
        return true;
    }
    if (wait_poll_for_test(routine))
        polling_counts.messages++;
    return false;
}

/* One turn of the progress loop, for a call that tests and returns. A test that succeeds calls
 * wait_note_work instead. Returns whether this call was sampled. */
static inline bool polling_in(const char *routine)
{
    return polling_step(routine, NULL);
}

/* The same, with a wait that only describes what is tested. */
static inline void polling_for(const struct wait *wait)
{
    polling_step(wait->routine, wait);
}

/* After a sampled polling_in, for a call that returns a word of this PE whatever its value. */
void polling_note_read(const uint64_t *word, uint64_t value);

/* Call these round a get or a fetching atomic for which symmetric_fetch_is_sampled. `value` is NULL
 * if it has not arrived. The segment is SEGMENT_COUNT for a region outside symmetric memory. */
void polling_begin_fetch(void);
void polling_end_fetch(int pe, struct location source, const void *value, size_t size);

/* Another PE is about to end the job, so an idle loop must reach the sources' on_idle soon. */
void polling_expect_exit(void);

#endif
