/* Active messages: requests that run the program's code on their target, and replies to them.
 *
 * Requests and replies travel apart. A request waits for room, and is run only when its reply would
 * find room, so a handler never waits, floods cannot deadlock, and memory is bounded. Handlers run
 * in the program's own waits and polls, one at a time for each sender. */
#ifndef PEAL_AM_AM_H
#define PEAL_AM_AM_H

#include <stdatomic.h>

#include "am/record.h"
#include "job/job.h"

struct am_local_pe;

/* What a handler knows of its message. */
struct am_token {
    int pe;
    bool is_request, replied;
    const struct am_record *record;
    struct am_local_pe *local_pe; /* NULL if the sender is on another host */
};

struct am_client {
    /* Ends the job: the handler does not take the message, or has returned with a hold. */
    __attribute__((noreturn)) void (*refuse)(const struct am_token *token);
    /* Unless NULL, further work of the program's to be done wherever handlers may run. */
    bool (*progress)(void);
    /* Otherwise one thread sends and runs handlers, and takes no locks. */
    bool threaded;
};

extern HIDDEN struct am_client am_client;

struct am_thread {
    unsigned holds;         /* while above 0, this thread runs no handlers */
    struct am_token *token; /* of the handler that it runs */
    struct am_local_pe *last_heard;
};

extern HIDDEN THREAD_LOCAL struct am_thread am_thread;

/* With the job's messages. */
void am_open(void);
void am_close(void);

/* From now on messages are run; any that came earlier have waited. */
void am_start(const struct am_client *client);

/* From now on the progress loop runs none. */
void am_stop(void);

/* The memory that other PEs' Longs may land in. */
void am_expose(void *base, size_t size);
bool am_is_exposed(const void *address, size_t size);

static inline bool am_may_run(void)
{
    return !am_thread.holds && !job_in_handler;
}

/* The one thread that runs the handlers of a client that is not threaded. */
extern HIDDEN const struct am_thread *_Atomic am_user;

void am_change_user(void);

/* For a call of the client's that may run handlers: whichever thread makes it is that thread. */
static inline void am_enter(void)
{
    if (!am_client.threaded &&
        UNLIKELY(atomic_load_explicit(&am_user, memory_order_relaxed) != &am_thread))
        am_change_user();
}

/* Runs the handlers that are due, for a thread that may and has entered. True if anything
 * happened. The progress loop calls it too. */
bool am_progress(bool may_block);

/* Watches the local PE last heard from for some tens of nanoseconds, and runs what it sends. */
bool am_linger(void);

/* Sends what has gathered for other hosts, for a caller that is about to wait. */
void am_hurry(void);

#endif
