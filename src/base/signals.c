#include "base/signals.h"

#include <errno.h>

int thread_start_masked(pthread_t *thread, size_t stack_size, void *(*body)(void *), void *argument)
{
    sigset_t mask = signals_block();
    int error = EINVAL;
    if (stack_size) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, stack_size);
        error = pthread_create(thread, &attributes, body, argument);
        pthread_attr_destroy(&attributes);
    }
    if (error == EINVAL)
        error = pthread_create(thread, NULL, body, argument);
    signals_restore(&mask);
    return error;
}
