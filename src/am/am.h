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

struct active_mate;

/* What a handler knows of its message. */
struct active_token {
    int pe;
    bool is_request, replied;
    const struct active_record *record;
    struct active_mate *mate; /* NULL if the sender is on another host */
};

struct active_client {
    /* Ends the job: the handler does not take the message, or has returned with a hold. */
    __attribute__((noreturn)) void (*refuse)(const struct active_token *token);
    /* Unless NULL, further work of the program's to be done wherever handlers may run. */
    bool (*progress)(void);
    /* Otherwise one thread sends and runs handlers, and takes no locks. */
    bool threaded;
};

extern HIDDEN struct active_client active_client;

struct active_thread {
    unsigned holds;             /* while above 0, this thread runs no handlers */
    struct active_token *token; /* of the handler that it runs */
    struct active_mate *last_heard;
};

extern HIDDEN THREAD_LOCAL struct active_thread active_thread;

/* With the job's messages. */
void active_open(void);
void active_close(void);

/* From now on messages are run; any that came earlier have waited. */
void active_start(const struct active_client *client);

/* From now on the progress loop runs none. */
void active_stop(void);

/* The memory that other PEs' Longs may land in. */
void active_expose(void *base, size_t size);
bool active_is_exposed(const void *address, size_t size);

static inline bool active_may_run(void)
{
    return !active_thread.holds && !job_in_handler;
}

/* The one thread that runs the handlers of a client that is not threaded. */
extern HIDDEN const struct active_thread *_Atomic active_user;

void active_change_user(void);

/* For a call of the client's that may run handlers: whichever thread makes it is that thread. */
static inline void active_enter(void)
{
    if (!active_client.threaded &&
        UNLIKELY(atomic_load_explicit(&active_user, memory_order_relaxed) != &active_thread))
        active_change_user();
}

/* Runs the handlers that are due, for a thread that may and has entered. True if anything
 * happened. The progress loop calls it too. */
bool active_progress(bool thorough);

/* Watches the host-mate last heard from for some tens of nanoseconds, and runs what it sends. */
bool active_linger(void);

/* Sends what has gathered for other hosts, for a caller that is about to wait. */
void active_hurry(void);

#endif
