/* The one waiting routine: make progress, spin briefly, yield, sleep.
 *
 *     struct waiter waiter = {.what = "shmem_quiet"};
 *     while (!done())
 *         wait_step(&waiter);
 */
#ifndef PEAL_BASE_WAIT_H
#define PEAL_BASE_WAIT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/event_count.h"

#define WAIT_NOTE_PES 16

/* What a long wait says of itself, to whoever explains a hang. It starts empty. */
struct wait_note {
    unsigned n_pes;
    int pes[WAIT_NOTE_PES]; /* that it waits for */
    char object[96];        /* as "the lock at heap+0x40": the same words on PEs that wait alike */
    char state[96];         /* as "it holds 3, and must be == 4": words that may differ */
};

static inline void wait_note_pe(struct wait_note *note, int pe)
{
    for (unsigned i = 0; i < note->n_pes; i++)
        if (note->pes[i] == pe)
            return;
    if (pe >= 0 && note->n_pes < WAIT_NOTE_PES)
        note->pes[note->n_pes++] = pe;
}

/* For a waiter's `whom`, so that 0 is nobody in particular. So is any negative PE. */
#define WAIT_FOR_PE(pe) ((pe) + 1)

/* The caller sets any of the first five, and may change them between steps. */
struct waiter {
    const char *what; /* completes "waiting in ..."; it lasts as long as the process */
    /* Adds to the note. It runs inside wait_step, a few times a second, and must not wait. */
    void (*explain)(const void *subject, struct wait_note *note);
    const void *subject;
    int whom;
    bool on_memory; /* plain stores end this wait; they ring no bell, so sleeps are short */

    bool warned;
    uint8_t restarts;
    unsigned spins;
    uint32_t ticket; /* 0 until the bell is armed */
    uint64_t idle_since, idle_ns;
    unsigned works; /* wait_works, as last seen */
    uint64_t worked_at;
    uint64_t since;       /* when it was first past spinning */
    uint64_t timed_until; /* for the report */
};

/* What the job lends to the waiting routine. */
struct wait_hooks {
    /* Moves data; true if anything happened. Unless `thorough`, it skips whatever another thread
     * is already polling. */
    bool (*progress)(bool may_block);
    void (*before_sleep)(void);
    void (*require_launcher)(void); /* does not return if the launcher has gone */
    struct event_count *event;      /* rung for whatever may end a wait on this PE */
    bool oversubscribed;            /* more PEs than cores */
    unsigned n_local;               /* PEs on this host */
};

void wait_attach(const struct wait_hooks *hooks);

/* How this PE's waits pass the time between looks. */
enum wait_mode {
    WAIT_ADAPTIVE, /* spin, then yield, then sleep */
    WAIT_SLEEP     /* sleep at once */
};

void wait_set_mode(enum wait_mode mode);

void wait_step(struct waiter *waiter);

/* Shows that a wait goes on, though it is too busy to rest. */
void wait_show_busy(struct waiter *waiter);

/* Changes whenever this thread gets somewhere with the program's work, as by running a handler.
 * Moving messages does not count, since a stuck job has some too. */
extern HIDDEN THREAD_LOCAL unsigned wait_works;

static inline void wait_note_work(void)
{
    wait_works++;
}

/* Goes back to spinning, since something has happened. */
static inline void wait_rouse(struct waiter *waiter)
{
    waiter->spins = 0;
    waiter->ticket = 0;
    waiter->idle_since = 0;
    waiter->idle_ns = 0;
    waiter->timed_until = 0;
    if (UNLIKELY(++waiter->restarts % 64 == 0))
        wait_show_busy(waiter);
}

/* For a caller that did useful work of its own between steps. */
static inline void wait_restart(struct waiter *waiter)
{
    wait_note_work();
    wait_rouse(waiter);
}

/* Whom the waiter waits for, and its own explanation. */
struct wait_note wait_note_of(const struct waiter *waiter);

/* Nanoseconds after which a thread that gets nowhere says so; 0 for never. */
uint64_t wait_patience(void);

/* The warning itself: "still `doing` `routine` after 120 s", and the note. */
void wait_warn(const char *doing, const char *routine, const struct wait_note *note);

/* Call after making true a condition that another thread of this PE may wait for. */
void wait_notify(void);

/* The rest is for progress/polling.c. One round of progress; true if anything happened. If not, on
 * a crowded host it yields, since the caller is probably in a loop. */
bool wait_poll_in(const char *routine);

/* Shows pealrun a poll that makes no progress. */
void wait_show_polling(const char *routine);

/* How often this thread has slept in wait_step. */
long wait_count_sleeps(void);

#endif
