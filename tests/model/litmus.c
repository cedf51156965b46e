/* The checker's own test: litmus tests whose answers in C11 are known. A thread stops at a load
 * that does not give the listed value, and the question is whether all can reach their ends. */
#include <linux/futex.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/compiler.h"
#include "model.h"

enum {
    X,
    Y
};

struct step {
    enum {
        END,
        STORE,
        LOAD,
        INCREMENT,
        REPLACE,
        FENCE,
        WRITE,
        COPY,
        READ,
        WAIT,
        WAKE
    } kind;
    int word, order;
    uint32_t value;
};

#define RLX __ATOMIC_RELAXED
#define ACQ __ATOMIC_ACQUIRE
#define REL __ATOMIC_RELEASE
#define BOTH __ATOMIC_ACQ_REL
#define SC __ATOMIC_SEQ_CST
#define STEP(kind, word, order, value) \
    {                                  \
        kind, word, order, value       \
    }
#define W(word, order, value) STEP(STORE, word, order, value)
#define R(word, order, value) STEP(LOAD, word, order, value)
#define INC(word, order, old) STEP(INCREMENT, word, order, old)
#define CAS(word, order, old) STEP(REPLACE, word, order, old) /* of 0 by 1 */
#define F(order) STEP(FENCE, 0, order, 0)
#define PLAIN(kind, word) STEP(kind, word, 0, 1)
#define FUTEX(kind, word) STEP(kind, word, 0, 0)

#define ALLOWED BROKEN_REQUIREMENT
#define FORBIDDEN NO_FAULT

static const struct litmus {
    const char *name;
    enum fault expected;
    struct step threads[4][5], last[3];
} tests[] = {
    {"MP, relaxed", ALLOWED,
     .threads = {{W(X, RLX, 1), W(Y, RLX, 1)}, {R(Y, RLX, 1), R(X, RLX, 0)}}},
    {"MP, release alone", ALLOWED,
     .threads = {{W(X, RLX, 1), W(Y, REL, 1)}, {R(Y, RLX, 1), R(X, RLX, 0)}}},
    {"MP, acquire alone", ALLOWED,
     .threads = {{W(X, RLX, 1), W(Y, RLX, 1)}, {R(Y, ACQ, 1), R(X, RLX, 0)}}},
    {"MP, release and acquire", FORBIDDEN,
     .threads = {{W(X, RLX, 1), W(Y, REL, 1)}, {R(Y, ACQ, 1), R(X, RLX, 0)}}},
    {"MP, fences", FORBIDDEN,
     .threads = {{W(X, RLX, 1), F(REL), W(Y, RLX, 1)}, {R(Y, RLX, 1), F(ACQ), R(X, RLX, 0)}}},
    {"MP, fences exchanged", ALLOWED,
     .threads = {{W(X, RLX, 1), F(ACQ), W(Y, RLX, 1)}, {R(Y, RLX, 1), F(REL), R(X, RLX, 0)}}},
    {"MP, a release sequence", FORBIDDEN,
     .threads = {{W(X, RLX, 1), W(Y, REL, 1)}, {INC(Y, RLX, 1)}, {R(Y, ACQ, 2), R(X, RLX, 0)}}},
    {"MP, a broken release sequence", ALLOWED,
     .threads = {{W(X, RLX, 1), W(Y, REL, 1)},
                 {R(Y, RLX, 1), W(Y, RLX, 2)},
                 {R(Y, ACQ, 2), R(X, RLX, 0)}}},

    {"SB, relaxed", ALLOWED,
     .threads = {{W(X, RLX, 1), R(Y, RLX, 0)}, {W(Y, RLX, 1), R(X, RLX, 0)}}},
    {"SB, release and acquire", ALLOWED,
     .threads = {{W(X, REL, 1), F(BOTH), R(Y, ACQ, 0)}, {W(Y, REL, 1), F(BOTH), R(X, ACQ, 0)}}},
    {"SB, one full fence", ALLOWED,
     .threads = {{W(X, RLX, 1), F(SC), R(Y, RLX, 0)}, {W(Y, RLX, 1), R(X, RLX, 0)}}},
    {"SB, full fences", FORBIDDEN,
     .threads = {{W(X, RLX, 1), F(SC), R(Y, RLX, 0)}, {W(Y, RLX, 1), F(SC), R(X, RLX, 0)}}},
    {"SB, seq_cst", FORBIDDEN, .threads = {{W(X, SC, 1), R(Y, SC, 0)}, {W(Y, SC, 1), R(X, SC, 0)}}},
    {"SB, seq_cst and a full fence", FORBIDDEN,
     .threads = {{W(X, SC, 1), R(Y, SC, 0)}, {W(Y, RLX, 1), F(SC), R(X, RLX, 0)}}},
    {"SB, seq_cst updates for fences", ALLOWED,
     .threads = {{INC(X, SC, 0), R(Y, RLX, 0)}, {INC(Y, SC, 0), R(X, RLX, 0)}}},

    {"2+2W, release", ALLOWED,
     .threads = {{W(X, REL, 1), W(Y, REL, 2)}, {W(Y, REL, 1), W(X, REL, 2)}},
     .last = {R(X, RLX, 1), R(Y, RLX, 1)}},
    {"2+2W, full fences", FORBIDDEN,
     .threads = {{W(X, RLX, 1), F(SC), W(Y, RLX, 2)}, {W(Y, RLX, 1), F(SC), W(X, RLX, 2)}},
     .last = {R(X, RLX, 1), R(Y, RLX, 1)}},
    {"WRC, relaxed", ALLOWED,
     .threads = {{W(X, RLX, 1)}, {R(X, RLX, 1), W(Y, RLX, 1)}, {R(Y, ACQ, 1), R(X, RLX, 0)}}},
    {"WRC, release and acquire", FORBIDDEN,
     .threads = {{W(X, RLX, 1)}, {R(X, RLX, 1), W(Y, REL, 1)}, {R(Y, ACQ, 1), R(X, RLX, 0)}}},
    {"IRIW, release and acquire", ALLOWED,
     .threads = {{W(X, REL, 1)},
                 {W(Y, REL, 1)},
                 {R(X, ACQ, 1), R(Y, ACQ, 0)},
                 {R(Y, ACQ, 1), R(X, ACQ, 0)}}},
    {"IRIW, full fences", FORBIDDEN,
     .threads = {{W(X, RLX, 1)},
                 {W(Y, RLX, 1)},
                 {R(X, RLX, 1), F(SC), R(Y, RLX, 0)},
                 {R(Y, RLX, 1), F(SC), R(X, RLX, 0)}}},
    {"CoRR", FORBIDDEN, .threads = {{W(X, RLX, 1), W(X, RLX, 2)}, {R(X, RLX, 2), R(X, RLX, 1)}}},
    {"CoRW", FORBIDDEN, .threads = {{W(X, RLX, 1)}, {R(X, RLX, 1), W(X, RLX, 2)}},
     .last = {R(X, RLX, 1)}},
    {"a lost increment", FORBIDDEN, .threads = {{INC(X, RLX, 0)}, {INC(X, RLX, 0)}}},
    {"a store inside an increment", FORBIDDEN, .threads = {{INC(X, RLX, 0)}, {W(X, RLX, 5)}},
     .last = {R(X, RLX, 1)}},
    {"two winners of a compare-exchange", FORBIDDEN,
     .threads = {{CAS(X, RLX, 0)}, {CAS(X, RLX, 0)}}},
    {"a compare-exchange that fails on a stale value", ALLOWED,
     .threads = {{W(X, RLX, 5), W(X, RLX, 0), W(Y, RLX, 1)}, {R(Y, RLX, 1), CAS(X, RLX, 5)}}},

    {"plain data, released and acquired", FORBIDDEN,
     .threads = {{PLAIN(WRITE, X), W(Y, REL, 1)}, {R(Y, ACQ, 1), STEP(READ, X, 0, 0)}}},
    {"plain data, not acquired", DATA_RACE,
     .threads = {{PLAIN(WRITE, X), W(Y, REL, 1)}, {R(Y, RLX, 1), PLAIN(READ, X)}}},
    {"copied data, not released", DATA_RACE,
     .threads = {{PLAIN(COPY, X), W(Y, RLX, 1)}, {R(Y, ACQ, 1), PLAIN(READ, X)}}},
    {"plain data, written after the release", DATA_RACE,
     .threads = {{W(Y, REL, 1), PLAIN(WRITE, X)}, {R(Y, ACQ, 1), PLAIN(READ, X)}}},
    {"a plain write after an atomic load", DATA_RACE,
     .threads = {{R(X, RLX, 0), W(Y, RLX, 1)}, {R(Y, ACQ, 1), PLAIN(WRITE, X)}}},

    {"a wake-up after its store", FORBIDDEN,
     .threads = {{FUTEX(WAIT, X), R(X, RLX, 0)}, {W(X, RLX, 1), FUTEX(WAKE, X)}}},
    {"a wake-up before its store", LOST_WAKE_UP,
     .threads = {{FUTEX(WAKE, X), W(X, RLX, 1)}, {FUTEX(WAIT, X), R(Y, RLX, 1)}}},
};

static uint32_t words[2];
static bool reached_end[4];

static bool take(const struct step *step)
{
    uint32_t *word = &words[step->word], old = 0;
    switch (step->kind) {
    case STORE:
        __atomic_store_n(word, step->value, step->order);
        return true;
    case LOAD:
        return __atomic_load_n(word, step->order) == step->value;
    case INCREMENT:
        return __atomic_fetch_add(word, 1, step->order) == step->value;
    case REPLACE:
        __atomic_compare_exchange_n(word, &old, 1, false, step->order, RLX);
        return old == step->value;
    case FENCE:
        __atomic_thread_fence(step->order);
        return true;
    case WRITE:
        *word = step->value;
        return true;
    case COPY:
        memcpy(word, &step->value, sizeof *word);
        return true;
    case READ:
        return *word == step->value;
    default:
        syscall(SYS_futex, word, step->kind == WAIT ? FUTEX_WAIT : FUTEX_WAKE, step->kind == WAKE,
                NULL, NULL, 0);
        return true;
    }
}

static bool take_all(const struct step *step)
{
    while (step->kind != END && take(step))
        step++;
    return step->kind == END;
}

static const struct litmus *test;

static void run(const void *argument)
{
    size_t thread = (uintptr_t)argument;
    reached_end[thread] = take_all(test->threads[thread]);
}

static void judge(const void *unused)
{
    (void)unused;
    for (size_t thread = 0; thread < COUNT_OF(reached_end); thread++)
        if (test->threads[thread]->kind != END && !reached_end[thread])
            return;
    if (take_all(test->last))
        model_fail(ALLOWED, "the outcome is reached");
}

static void set_up(const void *argument)
{
    test = argument;
    for (size_t thread = 0; thread < COUNT_OF(reached_end); thread++)
        if (test->threads[thread]->kind != END)
            model_add_thread(run, (void *)thread);
    model_add_last(judge, NULL);
}

void check_litmus(void)
{
    for (const struct litmus *each = tests; each < tests + COUNT_OF(tests); each++)
        model_check(&(struct model){each->name, set_up, each, EXHAUSTIVE, NULL, each->expected});
}
