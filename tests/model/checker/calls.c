/* What the checked code calls: the functions that -fsanitize=thread puts at each access, and
 * wrappers that play the C library and the kernel. */
#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>

#include "base/clock.h"
#include "base/compiler.h"
#include "checker.h"

#define CALLER __builtin_return_address(0)
#define ACCESS(address, order) ((struct access){address, sizeof *(address), order, CALLER})

/* ---- Instrumentation ---- */

void __tsan_init(void)
{
}

void __tsan_func_entry(void *caller)
{
    (void)caller;
}

void __tsan_func_exit(void)
{
}

#define PLAIN(name, size, writes)                    \
    void __tsan_##name(void *address)                \
    {                                                \
        memory_plain(address, size, writes, CALLER); \
    }
#define PLAIN_OF(size)                       \
    PLAIN(read##size, size, false)           \
    PLAIN(write##size, size, true)           \
    PLAIN(unaligned_read##size, size, false) \
    PLAIN(unaligned_write##size, size, true)
PLAIN_OF(1)
PLAIN_OF(2)
PLAIN_OF(4)
PLAIN_OF(8)
PLAIN_OF(16)

void __tsan_read_range(void *address, size_t size)
{
    memory_plain(address, size, false, CALLER);
}

void __tsan_write_range(void *address, size_t size)
{
    memory_plain(address, size, true, CALLER);
}

#define UPDATE(T, prefix, name, kind)                                              \
    T prefix##name(T *address, T operand, int order)                               \
    {                                                                              \
        return memory_update(ACCESS(address, order),                               \
                             (struct update){.change = kind, .operand = operand}); \
    }
#define ATOMICS_OF(T, prefix)                                                                \
    T prefix##load(T *address, int order)                                                    \
    {                                                                                        \
        return memory_load(ACCESS(address, order));                                          \
    }                                                                                        \
    void prefix##store(T *address, T value, int order)                                       \
    {                                                                                        \
        memory_store(ACCESS(address, order), value);                                         \
    }                                                                                        \
    T prefix##compare_exchange_val(T *address, T expected, T value, int order, int failure)  \
    {                                                                                        \
        return memory_update(ACCESS(address, order),                                         \
                             (struct update){COMPARE_EXCHANGE, value, expected, failure});   \
    }                                                                                        \
    int prefix##compare_exchange_strong(T *address, T *old, T value, int order, int failure) \
    {                                                                                        \
        T expected = *old;                                                                   \
        *old = memory_update(ACCESS(address, order),                                         \
                             (struct update){COMPARE_EXCHANGE, value, expected, failure});   \
        return *old == expected;                                                             \
    }                                                                                        \
    UPDATE(T, prefix, exchange, EXCHANGE)                                                    \
    UPDATE(T, prefix, fetch_add, ADD)                                                        \
    UPDATE(T, prefix, fetch_sub, SUBTRACT)                                                   \
    UPDATE(T, prefix, fetch_and, AND)                                                        \
    UPDATE(T, prefix, fetch_or, OR)                                                          \
    UPDATE(T, prefix, fetch_xor, XOR)
ATOMICS_OF(uint8_t, __tsan_atomic8_)
ATOMICS_OF(uint16_t, __tsan_atomic16_)
ATOMICS_OF(uint32_t, __tsan_atomic32_)
ATOMICS_OF(uint64_t, __tsan_atomic64_)

void __tsan_atomic_thread_fence(int order)
{
    memory_fence(order, CALLER);
}

void __tsan_atomic_signal_fence(int order)
{
    (void)order;
}

/* ---- The C library ---- */

void *__real_memmove(void *target, const void *source, size_t size);
void *__real_memset(void *target, int value, size_t size);
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);

/* The compiler may turn the checker's own loops and assignments into these calls. */
static void note_range(const void *address, size_t size, bool writes, const void *code)
{
    if (!memory_is_the_checkers(address))
        memory_plain(address, size, writes, code);
}

void *__wrap_memmove(void *target, const void *source, size_t size)
{
    note_range(source, size, false, CALLER);
    note_range(target, size, true, CALLER);
    return __real_memmove(target, source, size);
}

void *__wrap_memset(void *target, int value, size_t size)
{
    note_range(target, size, true, CALLER);
    return __real_memset(target, value, size);
}

#define COPY_AS(name) \
    void *name(void *, const void *, size_t) __attribute__((alias("__wrap_memmove")))
COPY_AS(__wrap_memcpy);
COPY_AS(__tsan_memcpy);
COPY_AS(__tsan_memmove);
void *__tsan_memset(void *, int, size_t) __attribute__((alias("__wrap_memset")));

/* An execution may stop anywhere, so each thread allocates from a heap that the next one reuses. */
static _Alignas(CACHE_LINE) char heaps[MAX_THREADS][8192];
static _Thread_local size_t heap_used;

void *__wrap_realloc(void *memory, size_t size)
{
    if (running < 0)
        return __real_realloc(memory, size);
    void *fresh = heaps[running] + heap_used;
    heap_used += round_up(size, CACHE_LINE);
    if (memory || heap_used > sizeof *heaps)
        model_fail(CHECKER_LIMIT, "a thread resizes memory, or allocates too much");
    return fresh;
}

void __wrap_free(void *memory)
{
    if ((uintptr_t)memory - (uintptr_t)heaps >= sizeof heaps)
        __real_free(memory);
}

/* ---- The kernel ---- */

/* Each thread has its own time. It runs fast, so that waiters soon stop spinning and yielding. */
static _Thread_local uint64_t now = SECOND;

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    now += 20 * MICROSECOND;
    *time = (struct timespec){(time_t)(now / SECOND), (long)(now % SECOND)};
    return 0;
}

int __wrap_sched_yield(void)
{
    now += 2 * MILLISECOND;
    return 0;
}

/* A short time-out is part of a protocol. A long one would only hide a lost wake-up, and so it
 * never comes. Returns false if the time ran out. */
static bool sleep_while(struct access word, uint32_t value, const struct timespec *timeout)
{
    uint64_t limit = timeout ? timeout->tv_sec * SECOND + timeout->tv_nsec : UINT64_MAX;
    if (memory_load_newest(word) != value || sleep_on(word.address, limit < 100 * MILLISECOND))
        return true;
    now += limit;
    return false;
}

int __wrap_nanosleep(const struct timespec *time, struct timespec *left)
{
    static uint32_t never;
    (void)left;
    sleep_while(ACCESS(&never, __ATOMIC_RELAXED), 0, time);
    return 0;
}

long __wrap_syscall(long number, ...)
{
    if (number != SYS_futex)
        model_fail(CHECKER_LIMIT, "system call %ld is not modelled", number);
    va_list arguments;
    va_start(arguments, number);
    uint32_t *word = va_arg(arguments, uint32_t *);
    int operation = va_arg(arguments, int) & FUTEX_CMD_MASK;
    uint32_t value = va_arg(arguments, uint32_t);
    const struct timespec *timeout = va_arg(arguments, const struct timespec *);
    va_end(arguments);
    if (operation == FUTEX_WAKE)
        return wake_on(word, (int)value);
    if (sleep_while(ACCESS(word, __ATOMIC_RELAXED), value, timeout))
        return 0;
    errno = ETIMEDOUT;
    return -1;
}

/* There is one eventfd, and it is the first descriptor of any poll. */
static uint32_t events;

int __wrap_eventfd_write(int descriptor, eventfd_t count)
{
    (void)descriptor;
    memory_update(ACCESS(&events, __ATOMIC_RELEASE), (struct update){ADD, count, 0, 0});
    wake_on(&events, 1);
    return 0;
}

int __wrap_eventfd_read(int descriptor, eventfd_t *count)
{
    (void)descriptor;
    *count = memory_update(ACCESS(&events, __ATOMIC_ACQUIRE), (struct update){.change = EXCHANGE});
    return 0;
}

int __wrap_ppoll(struct pollfd *descriptors, nfds_t count, const struct timespec *timeout,
                 const sigset_t *mask)
{
    (void)count, (void)mask;
    bool readable = sleep_while(ACCESS(&events, __ATOMIC_RELAXED), 0, timeout);
    descriptors[0].revents = readable ? POLLIN : 0;
    return readable;
}

/* A thread that the library starts during set_up becomes a daemon. */
static void *(*started_body)(void *);

static void run_started(const void *argument)
{
    started_body((void *)argument);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*body)(void *), void *argument)
{
    (void)attributes;
    *thread = pthread_self();
    started_body = body;
    model_add_daemon(run_started, argument);
    return 0;
}

int __wrap_prctl(int option, ...)
{
    (void)option;
    return 0;
}
