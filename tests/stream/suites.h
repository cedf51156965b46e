#ifndef PEAL_TESTS_STREAM_SUITES_H
#define PEAL_TESTS_STREAM_SUITES_H

#include "harness/job.h"

extern const test_case trial_cases[], trial_thread_cases[], handler_cases[], handler_thread_cases[],
    memory_cases[], call_cases[], many_cases[];

static inline peal_stream stream_of(size_t item_size, void (*handler)(const peal_items *items),
                                    void *user, bool concurrent)
{
    peal_stream_options options = {sizeof options, item_size, handler, user, concurrent};
    peal_stream stream = 0;
    CHECK_OK(peal_stream_create(&options, &stream));
    return stream;
}

/* A handler whose `user` is an int64_t. */
static inline void count_items(const peal_items *items)
{
    *(int64_t *)items->user += (int64_t)items->count;
}

#endif
