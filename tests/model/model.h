/* What a model is: a few threads that call the library's real code, and what must hold of them. */
#ifndef PEAL_TESTS_MODEL_H
#define PEAL_TESTS_MODEL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum fault {
    NO_FAULT,
    BROKEN_REQUIREMENT,
    DATA_RACE,
    LOST_WAKE_UP,
    CHECKER_LIMIT /* the model is too large, never ends, or does not repeat itself */
};

/* The model must fail if any one use of this order in this function is made relaxed. */
struct mutation {
    const char *function;
    int order;
};
#define WEAKEN(function, order)     \
    {                               \
#function, __ATOMIC_##order \
    }
#define MUTATIONS(...) ((const struct mutation[]){__VA_ARGS__, {NULL, 0}})

#define EXHAUSTIVE 255

struct model {
    const char *name;
    /* Runs once, outside the checker, and adds the threads. Every execution starts from the memory
     * that it leaves. */
    void (*set_up)(const void *argument);
    const void *argument;
    /* The most deviations in one execution. Each preemption is one, as is each early time-out and
     * each access to a store that is not the newest. */
    unsigned bound;
    const struct mutation *mutations;
    enum fault expected;
};

/* Searches the model's executions, and then its mutants'. A surprise fails the program. */
void model_check(const struct model *model);

/* For set_up. A daemon need not end. The last thread starts when the others have ended. */
void model_add_thread(void (*body)(const void *), const void *argument);
void model_add_daemon(void (*body)(const void *), const void *argument);
void model_add_last(void (*body)(const void *), const void *argument);

/* A thread that differs from the one before only in name, so that it need never start first. */
void model_add_symmetric(const void *argument);

/* Each thread that is added later gets its own copy of this memory, as it is then. So a thread can
 * play a process. */
void model_make_private(void *memory, size_t size);

__attribute__((noreturn, format(printf, 2, 3))) void model_fail(enum fault fault,
                                                                const char *format, ...);
#define REQUIRE(condition) \
    ((condition) ? (void)0 \
                 : model_fail(BROKEN_REQUIREMENT, "%s:%d: %s", __FILE__, __LINE__, #condition))

void check_litmus(void);
void check_event_count(void);
void check_ring(void);
void check_transport(void);
void check_queue(void);
void check_fence(void);

#endif
