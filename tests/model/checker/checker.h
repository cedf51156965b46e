/* Between the checker's parts. search.c chooses, memory.c knows what C11 allows, calls.c receives
 * the checked code's accesses and system calls, and main.c runs models and their mutants. */
#ifndef PEAL_TESTS_MODEL_CHECKER_H
#define PEAL_TESTS_MODEL_CHECKER_H

#include <stdint.h>

#include "../model.h"

#define MAX_THREADS 5

/* The checker's own copies are not the model's accesses. */
void *__real_memcpy(void *target, const void *source, size_t size);

/* ---- search.c ---- */

extern int running; /* the thread, or -1 outside an execution */
extern bool tracing;

struct verdict {
    enum fault fault;
    char text[256];
    unsigned bound;
    unsigned long executions;
};

void search_forget_threads(void);
struct verdict search(unsigned bound);
void search_print_failure(void);

/* Which of these alternatives this execution takes. The last `n_deviant` are deviations. */
unsigned choose(unsigned n_usual, unsigned n_deviant);
bool may_deviate(void);

/* Lets another thread run first. */
void schedule(void);

/* Returns true if it was woken, and false if it timed out. */
bool sleep_on(const void *address, bool may_time_out);
int wake_on(const void *address, int max_woken);

/* Whether other threads may reach it: not on a stack, thread-local or private. */
bool is_shared(const void *address);

/* ---- memory.c ---- */

enum change {
    EXCHANGE,
    ADD,
    SUBTRACT,
    AND,
    OR,
    XOR,
    COMPARE_EXCHANGE
};

struct access {
    void *address;
    size_t size;
    int order;
    const void *code;
};

struct update {
    enum change change;
    uint64_t operand, expected;
    int failure_order;
};

bool memory_is_the_checkers(const void *address);
void memory_begin(void);
void memory_restore(void);

/* Equal for two executions whose threads have read the same stores, in whatever interleaving. */
uint64_t memory_fingerprint(void);
void memory_note(int thread, uint64_t event);

/* All that `from` has done happens before what `to` does next. */
void memory_synchronize(int from, int to);

void memory_plain(const void *address, size_t size, bool writes, const void *code);
uint64_t memory_load(struct access access);
uint64_t memory_load_newest(struct access access);
void memory_store(struct access access, uint64_t value);
uint64_t memory_update(struct access access, struct update update); /* returns the old value */
void memory_fence(int order, const void *code);

#endif
