/* A stateless depth-first search. Threads are coroutines. Each execution starts from the beginning,
 * repeats the last one's choices but for the final one, and stops early in a state that an earlier
 * execution has explored. */
#include <link.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#include "base/compiler.h"
#include "base/hash.h"
#include "checker.h"

#define MAX_STEPS 2000
#define MAX_PRIVATE_BYTES 8192

int running = -1;
bool tracing;

enum role {
    ORDINARY,
    DAEMON,
    LAST
};

static struct thread {
    void (*body)(const void *);
    const void *argument;
    enum role role;
    bool is_symmetric, started, ended, may_time_out;
    const void *sleeps_on;
    unsigned slept_at;
    jmp_buf start, resume;
    char first_private[MAX_PRIVATE_BYTES], private[MAX_PRIVATE_BYTES];
} threads[MAX_THREADS];
static int n_threads;
static _Alignas(64) char stacks[MAX_THREADS][128 << 10];

/* The first is the program's thread-local storage. */
static struct region {
    char *start;
    size_t size;
} regions[4];
static size_t n_regions;

static struct choice {
    uint8_t taken, count;
} trail[2 * MAX_STEPS];
static size_t trail_length, depth;
static unsigned steps, bound, budget;

/* The top 56 bits of a state's fingerprint, and the largest budget that it was explored with. */
static uint64_t *explored;
static size_t explored_capacity, n_explored;

static jmp_buf home;
static struct verdict verdict;

void model_fail(enum fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict.text, sizeof verdict.text, format, arguments);
    va_end(arguments);
    verdict.fault = fault;
    if (running >= 0)
        _longjmp(home, 1);
    printf("setting up: %s\n", verdict.text);
    exit(1);
}

/* ---- Private memory ---- */

static void copy_private(char *copy, bool save)
{
    for (const struct region *region = regions; region < regions + n_regions; region++) {
        __real_memcpy(save ? copy : region->start, save ? region->start : copy, region->size);
        copy += region->size;
    }
}

void model_make_private(void *memory, size_t size)
{
    size_t total = size;
    for (size_t i = 0; i < n_regions; i++)
        total += regions[i].size;
    REQUIRE(!n_threads && n_regions < COUNT_OF(regions) && total <= MAX_PRIVATE_BYTES);
    regions[n_regions++] = (struct region){memory, size};
}

static int find_thread_locals(struct dl_phdr_info *program, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; i < program->dlpi_phnum; i++)
        if (program->dlpi_phdr[i].p_type == PT_TLS)
            model_make_private(program->dlpi_tls_data, program->dlpi_phdr[i].p_memsz);
    return 1;
}

bool is_shared(const void *address)
{
    if (running < 0 || (uintptr_t)address - (uintptr_t)stacks < sizeof stacks)
        return false;
    for (size_t i = 0; i < n_regions; i++)
        if ((uintptr_t)address - (uintptr_t)regions[i].start < regions[i].size)
            return false;
    return true;
}

/* ---- Choices ---- */

bool may_deviate(void)
{
    return budget;
}

unsigned choose(unsigned n_usual, unsigned n_deviant)
{
    unsigned count = n_usual + (budget ? n_deviant : 0);
    if (count == 1)
        return 0;
    if (depth == COUNT_OF(trail))
        model_fail(CHECKER_LIMIT, "too many choices");
    if (depth == trail_length)
        trail[trail_length++] = (struct choice){0, count};
    if (trail[depth].count != count)
        model_fail(CHECKER_LIMIT, "the model does not repeat itself");
    unsigned taken = trail[depth++].taken;
    budget -= taken >= n_usual && bound != EXHAUSTIVE;
    return taken;
}

static bool backtrack(void)
{
    while (trail_length && ++trail[trail_length - 1].taken == trail[trail_length - 1].count)
        trail_length--;
    return trail_length;
}

static uint64_t *entry_for(uint64_t fingerprint)
{
    for (size_t i = fingerprint >> 8;; i++) {
        uint64_t *entry = &explored[i & (explored_capacity - 1)];
        if (!*entry || *entry >> 8 == fingerprint >> 8)
            return entry;
    }
}

static void resize_explored(size_t capacity)
{
    uint64_t *old = explored;
    size_t old_capacity = explored_capacity;
    explored = calloc(explored_capacity = capacity, sizeof *explored);
    if (!explored)
        abort();
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i])
            *entry_for(old[i]) = old[i];
    free(old);
}

static bool is_explored(void)
{
    /* Under a bound it matters who is running, since to let another run is a deviation. */
    uint64_t fingerprint = hash_mix(memory_fingerprint(), bound == EXHAUSTIVE ? 0 : running);
    if (n_explored >= explored_capacity / 2)
        resize_explored(size_max(4096, 2 * explored_capacity));
    uint64_t *entry = entry_for(fingerprint);
    if (*entry && (*entry & 0xff) >= budget)
        return true;
    n_explored += !*entry;
    *entry = fingerprint >> 8 << 8 | budget;
    return false;
}

/* ---- Threads ---- */

static bool all_have_ended(void)
{
    for (int i = 0; i < n_threads; i++)
        if (threads[i].role == ORDINARY && !threads[i].ended)
            return false;
    return true;
}

static bool can_run(int i)
{
    return threads[i].role != LAST && !threads[i].ended && !threads[i].sleeps_on &&
           (!threads[i].is_symmetric || threads[i - 1].started);
}

static int last_thread(void)
{
    int last = 0;
    while (last < n_threads && (threads[last].role != LAST || threads[last].ended))
        last++;
    if (last == n_threads)
        _longjmp(home, 1);
    for (int i = 0; last != running && i < n_threads; i++)
        if (threads[i].role == ORDINARY)
            memory_synchronize(i, last);
    return last;
}

/* The usual course is for the running thread to go on. If it cannot, it is for any other to, and
 * if none can, for the longest sleep to time out. */
static int next_thread(void)
{
    if (all_have_ended())
        return last_thread();
    int ready[MAX_THREADS];
    unsigned count = 0;
    bool goes_on = steps && can_run(running);
    if (goes_on)
        ready[count++] = running;
    for (int i = 0; i < n_threads; i++)
        if (can_run(i) && !(goes_on && i == running))
            ready[count++] = i;
    unsigned n_awake = count;
    for (int i = 0; i < n_threads; i++) {
        if (!threads[i].sleeps_on || !threads[i].may_time_out)
            continue;
        unsigned index = count++;
        for (; index > n_awake && threads[ready[index - 1]].slept_at > threads[i].slept_at; index--)
            ready[index] = ready[index - 1];
        ready[index] = i;
    }
    if (!count)
        model_fail(LOST_WAKE_UP, "a lost wake-up: every thread that is left sleeps");
    unsigned n_usual = goes_on || !n_awake ? 1 : n_awake;
    return ready[choose(n_usual, count - n_usual)];
}

__attribute__((noreturn)) static void resume(int thread)
{
    running = thread;
    threads[thread].started = true;
    copy_private(threads[thread].private, false);
    _longjmp(threads[thread].resume, 1);
}

static NOINLINE void switch_to(int thread)
{
    copy_private(threads[running].private, true);
    if (!_setjmp(threads[running].resume))
        resume(thread);
}

void schedule(void)
{
    if (++steps == MAX_STEPS)
        model_fail(CHECKER_LIMIT, "an execution does not end");
    memory_note(running, 0);
    if (!budget && can_run(running) && !all_have_ended())
        return;
    if (depth == trail_length && !tracing && is_explored())
        _longjmp(home, 1);
    int next = next_thread();
    if (next != running)
        switch_to(next);
}

bool sleep_on(const void *address, bool may_time_out)
{
    struct thread *thread = &threads[running];
    if (tracing)
        printf("  thread %d sleeps on %p\n", running, address);
    thread->sleeps_on = address;
    thread->may_time_out = may_time_out;
    thread->slept_at = steps;
    schedule();
    bool woken = !thread->sleeps_on;
    thread->sleeps_on = NULL;
    return woken;
}

int wake_on(const void *address, int max_woken)
{
    if (running < 0)
        return 0;
    schedule();
    int sleepers[MAX_THREADS], count = 0;
    for (int i = 0; i < n_threads; i++)
        if (threads[i].sleeps_on == address)
            sleepers[count++] = i;
    int n_woken = count < max_woken ? count : max_woken;
    for (int i = 0; i < n_woken; i++) {
        unsigned index = n_woken < count + i ? choose(count, 0) : 0;
        int thread = sleepers[index];
        sleepers[index] = sleepers[--count];
        threads[thread].sleeps_on = NULL;
        memory_note(running, thread);
        memory_synchronize(running, thread);
        if (tracing)
            printf("  thread %d wakes thread %d\n", running, thread);
    }
    return n_woken;
}

/* Its frame lasts, and each execution jumps back into it. swapcontext would make a system call. */
static void coroutine(void)
{
    if (!_setjmp(threads[n_threads].start))
        _longjmp(home, 1);
    threads[running].body(threads[running].argument);
    threads[running].ended = true;
    schedule();
    abort();
}

static void add(enum role role, void (*body)(const void *), const void *argument)
{
    REQUIRE(n_threads < MAX_THREADS);
    struct thread *thread = &threads[n_threads];
    thread->body = body;
    thread->argument = argument;
    thread->role = role;
    thread->is_symmetric = false;
    copy_private(thread->first_private, true);
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[n_threads], .ss_size = sizeof *stacks};
    makecontext(&context, coroutine, 0);
    if (!_setjmp(home))
        setcontext(&context);
    n_threads++;
}

void model_add_thread(void (*body)(const void *), const void *argument)
{
    add(ORDINARY, body, argument);
}

void model_add_symmetric(const void *argument)
{
    add(ORDINARY, threads[n_threads - 1].body, argument);
    threads[n_threads - 1].is_symmetric = true;
}

void model_add_daemon(void (*body)(const void *), const void *argument)
{
    add(DAEMON, body, argument);
}

void model_add_last(void (*body)(const void *), const void *argument)
{
    add(LAST, body, argument);
}

void search_forget_threads(void)
{
    n_threads = 0;
    n_regions = 0;
    dl_iterate_phdr(find_thread_locals, NULL);
}

/* ---- Executions ---- */

static void execute(void)
{
    static char own_private[MAX_PRIVATE_BYTES];
    copy_private(own_private, true);
    for (struct thread *thread = threads; thread < threads + n_threads; thread++) {
        thread->started = thread->ended = false;
        thread->sleeps_on = NULL;
        __real_memcpy(thread->resume, thread->start, sizeof(jmp_buf));
        copy_private(thread->first_private, false);
        copy_private(thread->private, true);
    }
    depth = steps = 0;
    budget = bound;
    memory_begin();
    running = 0;
    if (!_setjmp(home))
        resume(next_thread());
    running = -1;
    memory_restore();
    copy_private(own_private, false);
}

struct verdict search(unsigned max_deviations)
{
    free(explored);
    explored = NULL;
    explored_capacity = n_explored = trail_length = 0;
    bound = max_deviations;
    verdict = (struct verdict){.bound = bound};
    do {
        execute();
        verdict.executions++;
    } while (!verdict.fault && backtrack());
    return verdict;
}

void search_print_failure(void)
{
    tracing = true;
    execute();
    tracing = false;
}
