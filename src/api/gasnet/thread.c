#include "api/gasnet/thread.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/log.h"

static THREAD_LOCAL struct client_thread *own;
static pthread_key_t key;

static void release(void *argument)
{
    struct client_thread *thread = argument;
    /* Answers still on their way will be counted in it. */
    if (thread->region)
        event_wait("a thread's exit", &thread->region->root);
    access_set_settle("a thread's exit", &thread->implicit, GEX_EC_ALL, true);
    free(thread->staging);
    free(thread);
    own = NULL;
}

static void create_key(void)
{
    if (pthread_key_create(&key, release) != 0)
        log_fatal("out of keys for threads' own data");
}

struct client_thread *client_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (UNLIKELY(!own)) {
        own = must_calloc(1, sizeof *own);
        access_set_init(&own->implicit);
        pthread_once(&once, create_key);
        pthread_setspecific(key, own);
    }
    return own;
}
