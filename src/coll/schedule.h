/* A collective as a schedule: rounds of sends, receives and copies. It is built in full and then
 * driven by arriving messages, so any number of collectives can be under way at once.
 *
 * The nth send from one PE to another matches the other's nth receive from it. A round starts when
 * the one before has ended. An eager send is copied as its round starts, so the round may overwrite
 * its source. A rendezvous send waits for its receiver, and may be read until the round ends. */
#ifndef PEAL_COLL_SCHEDULE_H
#define PEAL_COLL_SCHEDULE_H

#include <stdatomic.h>
#include <stddef.h>

#include "base/wait_description.h"
#include "coll/signature.h"
#include "coll/team.h"

/* Sends up to this size are always eager. A larger one from symmetric memory to a local PE is a
 * rendezvous, and its receiver reads it in place. */
#define SCHEDULE_EAGER_LOCAL 2048
/* Any send above this size is a rendezvous. Unless it is read in place, it goes in fragments. */
#define SCHEDULE_FRAGMENT 32640

/* out[i] = left[i] op right[i], for a commutative op. `out` may be either input. */
struct reduction {
    void (*combine)(void *out, const void *left, const void *right, size_t count);
    size_t item_size; /* a power of two, at most 32 unless the data is always sent eagerly */
    uint32_t id;      /* tells it from others in a signature */
};

enum step_kind {
    STEP_SEND,         /* source, to pe */
    STEP_COPY,         /* target = source */
    STEP_PROGRAM,      /* target = source op target, by the program; a round of its own */
    STEP_RECEIVE,      /* target = incoming */
    STEP_REDUCE_LEFT,  /* target = incoming op source */
    STEP_REDUCE_RIGHT, /* target = source op incoming */
};

struct step {
    enum step_kind kind;
    int pe; /* -1 if the step has no message */
    void *target;
    const void *source;
    size_t size;
    size_t moved, cleared; /* bytes: transferred, and that the receiver has asked for */
    bool ends_round, matched, finished;
    bool replied; /* a receive that has sent a message back */
};

/* The caller's memory, which stays in place from schedule_begin to schedule_wait. */
struct collective {
    struct collective *next;
    const char *routine;
    uint64_t team, signature;
    uint32_t sequence;
    struct team_name team_name;
    struct reduction reduction;
    void *scratch; /* freed at the end */
    struct step *steps;
    uint32_t n_steps, capacity;
    uint32_t round, round_end, unfinished; /* the current round's steps, and how many are left */
    /* The thread that ends a round stores these with release, and the program's loads acquire, so
     * that it sees what the earlier steps wrote. */
    struct step *_Atomic program_step;
    atomic_bool done;
    bool probed; /* these three are schedule_test's */
    unsigned tests;
    uint64_t checked_at;
    struct step first_steps[12];
};

void schedule_open(void);
void schedule_close(void);

/* Takes the team's next sequence number. If members differ in the signature, the job ends with a
 * message. `routine` must be a constant of the library. */
void schedule_begin(struct collective *collective, const char *routine, struct team *team,
                    uint64_t signature);
void schedule_add(struct collective *collective, enum step_kind kind, int pe, void *target,
                  const void *source, size_t size);
void schedule_add_copy(struct collective *collective, void *target, const void *source,
                       size_t size);
void schedule_end_round(struct collective *collective);
void schedule_start(struct collective *collective);

/* Message handlers may not run the program's code, so a schedule stops at each STEP_PROGRAM. This
 * returns that step, or NULL. One of the program's threads does it, and then resumes. */
static inline const struct step *schedule_program_step(struct collective *collective)
{
    return atomic_load_explicit(&collective->program_step, memory_order_acquire);
}
void schedule_resume(struct collective *collective);

/* If the collective is done and its messages have left, frees what it holds and returns true. */
bool schedule_release(struct collective *collective);

/* The same, for a caller that may never wait. Like a wait, a long run of tests ends the job if a
 * PE that it needs has made a different call, or has finalized. */
bool schedule_test(struct collective *collective);

/* Waits until schedule_release succeeds. */
void schedule_wait(struct collective *collective);

/* A wait_describer, with a collective as its subject. */
void schedule_explain(const void *collective, struct wait_description *description);

/* PEs that make different calls may send each other nothing. So after a long wait, as in
 * schedule_wait and schedule_test, a PE sends its signature to those it waits for. */
void schedule_probe(struct collective *collective);

/* The same for the shared-memory barrier, and one PE. */
void schedule_probe_barrier(const struct team *team, uint32_t sequence, struct named_signature call,
                            int pe);

/* Ends the job if another PE has made a collective call that this one never will. */
void schedules_check_leftovers(const char *routine);

#endif
