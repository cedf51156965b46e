/* A collective as a state machine: rounds of sends, receives and copies, planned in full and then
 * driven by arriving messages, so that any number can be under way at once.
 *
 * The nth send from one PE to another meets the other's nth receive from it. A round starts when
 * the last has ended, and reads what it sends of up to SCHEDULE_EAGER_LOCAL bytes before it writes.
 */
#ifndef PEAL_COLL_SCHEDULE_H
#define PEAL_COLL_SCHEDULE_H

#include <stdatomic.h>
#include <stddef.h>

#include "base/wait.h"
#include "coll/signature.h"
#include "coll/team.h"

/* Larger sends to a local PE are read in place, if they lie in symmetric memory. */
#define SCHEDULE_EAGER_LOCAL 2048
/* Larger sends to any PE wait for their receiver, and go in pieces of about this size. */
#define SCHEDULE_FRAGMENT 32640

/* out[i] = left[i] op right[i], for a commutative op. `out` may be either input. */
struct reduction {
    void (*combine)(void *out, const void *left, const void *right, size_t count);
    size_t item_size; /* a power of two, at most 32 */
    uint32_t id;      /* tells it from others in a signature */
};

enum step_kind {
    STEP_SEND,         /* source, to pe */
    STEP_COPY,         /* target = source */
    STEP_RECEIVE,      /* target = incoming */
    STEP_REDUCE_LEFT,  /* target = incoming op source */
    STEP_REDUCE_RIGHT, /* target = source op incoming */
};

struct step {
    enum step_kind kind;
    int pe;
    void *target;
    const void *source;
    size_t size;
    size_t moved, cleared;
    bool ends_round, matched, finished;
    bool replied; /* a receive that sent something back */
};

/* The caller's memory, which stays in place from schedule_begin to schedule_end. */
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
    uint32_t round, round_end, unfinished;
    atomic_bool done;
    bool probed; /* these three are schedule_test's */
    unsigned tests;
    uint64_t checked_at;
    struct step first_steps[12];
};

void schedule_open(void);
void schedule_close(void);

/* Takes the team's next turn. The kind and `detail`, from call_detail, are the call's signature:
 * if members differ in it, the job ends with a message. `routine` is a constant of the library. */
void schedule_begin(struct collective *collective, const char *routine, struct team *team,
                    enum collective_kind kind, uint64_t detail);
void schedule_add(struct collective *collective, enum step_kind kind, int pe, void *target,
                  const void *source, size_t size);
void schedule_end_round(struct collective *collective);
void schedule_start(struct collective *collective);

/* If the collective is done and its messages have left, frees what it holds and returns true. */
bool schedule_release(struct collective *collective);

/* The same, for a caller that may never wait. Like a wait, a long run of tests ends the job if a
 * PE that it needs has made another call, or has left. */
bool schedule_test(struct collective *collective);

/* Waits until schedule_release succeeds. */
void schedule_end(struct collective *collective);

/* As a waiter's `explain`, with a collective as its subject. */
void schedule_explain(const void *collective, struct wait_note *note);

/* PEs that disagree may exchange nothing, so one that has waited long shows its call to those it
 * waits for. schedule_end and schedule_test do. */
void schedule_probe(struct collective *collective);

/* The same for a barrier that is not a schedule, and one PE. */
void schedule_probe_barrier(const struct team *team, uint32_t sequence, struct named_signature call,
                            int pe);

/* Ends the job if another PE has made a collective call that this one never will. */
void schedules_check_leftovers(const char *routine);

void schedule_count_messages(uint64_t *sent, uint64_t *handled);

#endif
