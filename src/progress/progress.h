/* The progress loop. It polls the transports, hands each message to its protocol, and polls the
 * protocols that ask for it. Every wait and every test calls it. */
#ifndef PEAL_PROGRESS_PROGRESS_H
#define PEAL_PROGRESS_PROGRESS_H

#include "progress/message.h"

/* All that this folder knows of a protocol above it. Every field is optional. */
struct progress_source {
    /* Each takes over a message of its kind. It runs inside the loop, on any thread, so it may send
     * but must neither wait nor run the program's code. */
    void (*handlers[MESSAGE_KINDS])(struct buffer *message);

    /* As progress_poll, which calls it. That is only on the program's threads, so it may run the
     * program's code. It calls wait_notify itself for any wait that it ends. */
    bool (*poll)(bool may_block);

    /* Called now and then by a thread that has nothing to do until another PE acts. */
    void (*on_idle)(void);

    /* The rest is for deadlock detection. A protocol whose messages can end a wait has one of the
     * next three. Whether nothing is in flight: */
    bool (*is_idle)(void);

    /* Or totals for this job. A message counts as sent before it leaves, and as handled once its
     * handler has done all that it will. */
    void (*count_messages)(uint64_t *sent, uint64_t *handled);

    /* Or it runs the program's handlers inside any wait, uncounted. For the rest of the job, a PE
     * with a wait on memory, or with a thread outside Peal, is then never taken as stuck. */
    bool runs_handlers;

    /* Finishes whatever is_idle counts as in flight until someone waits for it. May wait. */
    void (*complete)(const char *routine);
};

/* Any thread may call these, and repeating one does nothing. Add a source before any PE can send it
 * a message. It must last as long as the process, and its handlers stay after its removal. */
void progress_add_source(const struct progress_source *source);
void progress_remove_source(const struct progress_source *source);

/* One turn of the loop; true if anything happened. Unless `may_block`, it skips whatever another
 * thread is already polling. */
bool progress_poll(bool may_block);

/* Calls each source's on_idle. A WAIT_ON_PEER wait and an idle polling loop do so by themselves. */
void progress_note_idle(void);

extern HIDDEN THREAD_LOCAL bool progress_thread_in_handler;

/* Whether this thread is running the program's handlers. It must then neither wait nor run more. */
static inline bool progress_in_handler(void)
{
    return progress_thread_in_handler;
}

static inline void progress_set_in_handler(bool in_handler)
{
    progress_thread_in_handler = in_handler;
}

/* Collective, in this order, at the start of a job. They open the transport on this host, and the
 * one to other hosts. After the second, messages may arrive on a progress thread. */
void progress_open(void);
void progress_connect(void);

/* From now on a progress thread serves local PEs' messages while the program computes, as one
 * always does for other hosts'. */
void progress_serve_local(void);

/* In this order, at the end of a job; an exiting process skips progress_close.
 * progress_stop_threads is false if the threads did not stop in time. progress_disconnect is
 * collective. progress_close removes every source. */
bool progress_stop_threads(uint64_t timeout_ns);
void progress_disconnect(void);
void progress_close(void);

/* The rest is for this folder. */

/* The calling thread is about to sleep on shm_event_count(). */
void progress_before_sleep(void);

/* The fields of those names, combined over every source. */
struct progress_summary {
    uint64_t sent, handled;
    bool is_idle, runs_handlers;
};
struct progress_summary progress_summarize(void);

/* Calls each source's `complete`. */
void progress_complete(const char *routine);

#endif
