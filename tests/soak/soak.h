/* The soak test. In each phase every thread of every PE, an actor, runs a script of steps drawn
 * from the seed. Each PE also runs all the scripts one after another on a model of the whole job's
 * memory. The two must agree, because actors share only words whose operations commute. */
#ifndef SOAK_H
#define SOAK_H

#include <peal.h>
#include <stdbool.h>
#include <stdint.h>

#include "harness/check.h"

#define MAX_PES 16
#define MAX_THREADS 4
#define STEPS 150
#define SHARED_WORDS 48
#define OWN_WORDS 16
#define BULK_WORDS 5000 /* enough for a large transfer between hosts */
#define MAX_MANY 600    /* updates in one aggregated step */

/* One-sided spaces first. */
enum space {
    HEAP,
    GLOBALS,
    PRIVATE,
    SEGMENT, /* GASNet-EX's */
    ARRAY,
    HABU_ARRAY,
    SPACES
};

/* A PE's part of a space, counted in words. */
enum {
    SHARED = 0, /* any actor updates word i, with shared_op(i) */
    TICKETS = SHARED + SHARED_WORDS,
    LOCKED,                                           /* changed only under the lock */
    CONSTANTS,                                        /* OWN_WORDS that never change */
    OWNED = CONSTANTS + OWN_WORDS,                    /* OWN_WORDS for each actor */
    BULK = OWNED + MAX_PES * MAX_THREADS * OWN_WORDS, /* for each thread, lent anew each phase */
    WORDS = BULK + MAX_THREADS * BULK_WORDS
};

enum action {
    PUT,        /* `count` words: value, value + 1, ... */
    GET,        /* `count` words */
    EXCHANGE,   /* `op`, fetching, on an owned word */
    UPDATE,     /* `op` on a shared word */
    TICKET,     /* takes the next number */
    LOCKED_ADD, /* with a get and a put */
    MANY,       /* adds to `count` shared words all over the job */
    CHAIN,      /* a handler adds to a shared word, and passes on to the next PE `count` times */
    COPY,       /* `count` constants, to the actor's bulk words at `result` on its own PE */
};

struct step {
    enum action action;
    enum space space;
    peal_op op;
    int pe;
    uint64_t word, count, value, result;
    uint64_t variant;  /* chooses among the ways to do the same */
    uint64_t expected; /* from the model: the old value, or the checksum of a get */
};

struct actor {
    int thread;
    uint64_t ticket_sum;
    struct step script[STEPS];
    uint64_t buffer[BULK_WORDS];
};

/* One interface's way to one-sided access. Writes are complete after `complete`. */
struct route {
    const char *name;
    bool (*serves)(const struct step *step);
    uint64_t (*perform)(struct actor *actor, const struct step *step); /* returns an old value */
    void (*complete)(struct actor *actor);
    void (*fence)(struct actor *actor); /* may be NULL */
};

extern struct soak {
    uint64_t seed;
    int me, n_pes, n_threads, phase;
    uint64_t *memory[SPACES];
} soak;

/* model.c */
uint64_t mix(uint64_t a, uint64_t b);
uint64_t checksum(const uint64_t *words, uint64_t count);
uint64_t combine(peal_op op, uint64_t old, uint64_t value);
uint64_t many_index(const struct step *step, uint64_t i); /* PE * WORDS + word */
void model_open(void);
void model_close(void);
/* Runs every actor's script, and gives this PE's actors theirs. Returns the sum of all tickets. */
uint64_t model_run_phase(struct actor *actors);
void model_compare(void);

/* The interfaces. Opening and closing are collective. */
extern const struct route openshmem_route, context_route, native_route, region_route;
extern const struct route gasnet_route, message_route;
uint64_t *segment_open(struct actor *actors);
void segment_close(void);
uint64_t segment_sum(uint64_t value); /* over all PEs */
void one_sided_open(void);
void one_sided_close(void);
void aggregated_open(void);
void aggregated_close(void);
void aggregated_perform(struct actor *actor, const struct step *step);
void aggregated_finish(const struct actor *actor);
void coll_open(void);
void coll_close(void);
void collectives_perform(int thread); /* on a team of that thread's own */
void collectives_on_new_team(void);

#endif
