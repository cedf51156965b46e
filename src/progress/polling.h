/* Notices a program's loop that only polls: with tests, with calls for progress, or by fetching the
 * same values again. Such a loop warns as a wait does, and ends once the launcher or the rest of
 * the job has gone. */
#ifndef PEAL_PROGRESS_POLLING_H
#define PEAL_PROGRESS_POLLING_H

#include "base/wait.h"
#include "memory/symmetric.h"

extern HIDDEN THREAD_LOCAL struct poll_counts {
    int tests_left;    /* until the next sample */
    unsigned messages; /* polls that have moved any, since the thread was last judged */
} poll_counts;

void polling_sample_test(const char *routine, const struct waiter *waiter);

/* One round of progress, for a call that tests and returns. A test that succeeds calls
 * wait_note_work instead. The waiter says what is tested, and is not stepped. */
static inline void polling_test(const char *routine, const struct waiter *waiter)
{
    if (UNLIKELY(--poll_counts.tests_left < 0))
        polling_sample_test(routine, waiter);
    else if (wait_poll_in(routine))
        poll_counts.messages++;
}

static inline void polling_in(const char *routine)
{
    polling_test(routine, NULL);
}

/* For a call that makes progress and then reads a word of this PE, whatever its value. */
uint64_t polling_read(const char *routine, const uint64_t *word);

/* Round a get or a fetching atomic for which symmetric_fetch_is_sampled. `value` is NULL if it has
 * not arrived. The segment is SEGMENT_COUNT for a region outside symmetric memory. */
void polling_begin_fetch(void);
void polling_end_fetch(int pe, struct location source, const void *value, size_t size);

#endif
