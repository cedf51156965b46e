/* The part of GASNet's tools that its tests use: timers, the environment, threads and atomics. */
#ifndef PEAL_GASNET_TOOLS_H
#define PEAL_GASNET_TOOLS_H

#include <gasnet/platform.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stddef.h>

#define GASNETT_SPEC_VERSION_MAJOR 1
#define GASNETT_SPEC_VERSION_MINOR 20
/* The release of GASNet whose specification Peal follows; clients test it for features. */
#define GASNETT_RELEASE_VERSION_MAJOR 2025
#define GASNETT_RELEASE_VERSION_MINOR 8
#define GASNETT_RELEASE_VERSION_PATCH 0
#define GASNETT_CONFIG_STRING "SPEC=1.20,TOOLS=PEAL"

#if !defined(GASNET_SEQ) && !defined(GASNETT_THREAD_SINGLE) && !defined(GASNETT_THREAD_SAFE)
#define GASNETT_THREAD_SAFE 1
#endif

GASNETT_BEGIN_EXTERNC

/* ---- Time: a tick is a nanosecond ---- */

typedef uint64_t gasnett_tick_t;
#define GASNETT_TICK_MIN ((gasnett_tick_t)0)
#define GASNETT_TICK_MAX (~(gasnett_tick_t)0)
#define gasnett_ticks_to_ns(ticks) ((uint64_t)(ticks))
#define gasnett_ticks_to_us(ticks) ((uint64_t)(ticks) / 1000)

gasnett_tick_t gasnett_ticks_now(void);
double gasnett_tick_granularityus(void);
double gasnett_tick_overheadus(void);
uint64_t gasnett_gettimeofday_us(void);
int gasnett_nsleep(uint64_t);

/* ---- The machine and the environment ---- */

int gasnett_cpu_count(void);
uint64_t gasnett_getPhysMemSz(int);
const char *gasnett_gethostname(void);
void gasnett_sched_yield(void);
void gasnett_flush_streams(void);
GASNETT_NORETURN void gasnett_fatalerror(const char *, ...)
    __attribute__((__format__(__printf__, 1, 2)));
#define gasnett_performance_warning_str() ""
#define gasnett_verboseenv() 0

uint64_t gasnett_checksum(const void *, int);
int64_t gasnett_parse_int(const char *, uint64_t);
char *gasnett_format_number(int64_t, char *, size_t, int);
char *gasnett_getenv(const char *);
void gasnett_setenv(const char *, const char *);
void gasnett_unsetenv(const char *);
char *gasnett_getenv_withdefault(const char *, const char *);
int gasnett_getenv_yesno_withdefault(const char *, int);
int64_t gasnett_getenv_int_withdefault(const char *, int64_t, uint64_t);

GASNETT_END_EXTERNC

/* ---- Tracing, which Peal's report replaces ---- */

#define GASNETT_TRACE_ENABLED 0
#define GASNETT_TRACE_PRINTF(...) ((void)0)
#define GASNETT_TRACE_SETSOURCELINE(file, line) ((void)(file), (void)(line))

/* ---- Threads ---- */

typedef pthread_mutex_t gasnett_mutex_t;
#define GASNETT_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define gasnett_mutex_init(mutex) ((void)pthread_mutex_init(mutex, NULL))
#define gasnett_mutex_destroy(mutex) ((void)pthread_mutex_destroy(mutex))
#define gasnett_mutex_lock(mutex) ((void)pthread_mutex_lock(mutex))
#define gasnett_mutex_trylock(mutex) pthread_mutex_trylock(mutex)
#define gasnett_mutex_unlock(mutex) ((void)pthread_mutex_unlock(mutex))

typedef pthread_cond_t gasnett_cond_t;
#define GASNETT_COND_INITIALIZER PTHREAD_COND_INITIALIZER
#define gasnett_cond_init(cond) ((void)pthread_cond_init(cond, NULL))
#define gasnett_cond_destroy(cond) ((void)pthread_cond_destroy(cond))
#define gasnett_cond_wait(cond, mutex) ((void)pthread_cond_wait(cond, mutex))
#define gasnett_cond_signal(cond) ((void)pthread_cond_signal(cond))
#define gasnett_cond_broadcast(cond) ((void)pthread_cond_broadcast(cond))

#define GASNETT_THREADKEY_DECLARE(key) extern __thread void *key
#define GASNETT_THREADKEY_DEFINE(key) __thread void *key
#define gasnett_threadkey_init(key) ((void)(key))
#define gasnett_threadkey_get(key) ((void *)(key))
#define gasnett_threadkey_set(key, value) ((void)((key) = (value)))
#define gasnett_threadkey_get_noinit gasnett_threadkey_get
#define gasnett_threadkey_set_noinit gasnett_threadkey_set

#define gasnett_compiler_fence() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#define gasnett_local_rmb() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define gasnett_local_wmb() __atomic_thread_fence(__ATOMIC_RELEASE)
#define gasnett_local_mb() __atomic_thread_fence(__ATOMIC_SEQ_CST)

/* ---- Atomics: each is sequentially consistent, which meets any flag ---- */

#define GASNETT_ATOMIC_NONE 0x00
#define GASNETT_ATOMIC_RMB_PRE 0x01
#define GASNETT_ATOMIC_WMB_PRE 0x02
#define GASNETT_ATOMIC_RMB_POST 0x04
#define GASNETT_ATOMIC_WMB_POST 0x08
#define GASNETT_ATOMIC_RMB_POST_IF_TRUE 0x10
#define GASNETT_ATOMIC_RMB_POST_IF_FALSE 0x20
#define GASNETT_ATOMIC_MB_PRE (GASNETT_ATOMIC_RMB_PRE | GASNETT_ATOMIC_WMB_PRE)
#define GASNETT_ATOMIC_MB_POST (GASNETT_ATOMIC_RMB_POST | GASNETT_ATOMIC_WMB_POST)
#define GASNETT_ATOMIC_REL GASNETT_ATOMIC_WMB_PRE
#define GASNETT_ATOMIC_ACQ GASNETT_ATOMIC_RMB_POST
#define GASNETT_ATOMIC_ACQ_IF_TRUE GASNETT_ATOMIC_RMB_POST_IF_TRUE
#define GASNETT_ATOMIC_ACQ_IF_FALSE GASNETT_ATOMIC_RMB_POST_IF_FALSE
#define GASNETT_HAVE_ATOMIC_CAS 1
#define GASNETT_HAVE_ATOMIC_ADD_SUB 1

typedef uint32_t gasnett_atomic_val_t;
typedef int32_t gasnett_atomic_sval_t;
#define GASNETT_ATOMIC_MAX UINT32_MAX
#define GASNETT_ATOMIC_SIGNED_MIN INT32_MIN
#define GASNETT_ATOMIC_SIGNED_MAX INT32_MAX
#define gasnett_atomic_signed(value) ((gasnett_atomic_sval_t)(value))

/* clang-format off */
#define gasnett_atomic_init(value) {(value)}
#define gasnett_atomic32_init(value) {(value)}
#define gasnett_atomic64_init(value) {(value)}

/* gasnett_atomic_read, gasnett_atomic32_add, gasnett_atomic64_compare_and_swap and the like */
#define GEX_IMPL_COUNTER(N, T)                                                                     \
    typedef struct { T gex_impl_value; } N##_t;                                                    \
    static inline T N##_read(const N##_t *gex_at, int gex_flags)                                   \
    { return (void)gex_flags, __atomic_load_n(&gex_at->gex_impl_value, __ATOMIC_SEQ_CST); }        \
    static inline T N##_swap(N##_t *gex_at, T gex_value, int gex_flags)                            \
    { return (void)gex_flags,                                                                      \
             __atomic_exchange_n(&gex_at->gex_impl_value, gex_value, __ATOMIC_SEQ_CST); }          \
    static inline T N##_add(N##_t *gex_at, T gex_value, int gex_flags)                             \
    { return (void)gex_flags,                                                                      \
             __atomic_add_fetch(&gex_at->gex_impl_value, gex_value, __ATOMIC_SEQ_CST); }           \
    static inline int N##_compare_and_swap(N##_t *gex_at, T gex_old, T gex_value, int gex_flags)   \
    { return (void)gex_flags,                                                                      \
             __sync_bool_compare_and_swap(&gex_at->gex_impl_value, gex_old, gex_value); }          \
    static inline T N##_subtract(N##_t *gex_at, T gex_value, int gex_flags)                        \
    { return N##_add(gex_at, 0 - gex_value, gex_flags); }                                          \
    static inline void N##_set(N##_t *gex_at, T gex_value, int gex_flags)                          \
    { (void)N##_swap(gex_at, gex_value, gex_flags); }                                              \
    static inline void N##_increment(N##_t *gex_at, int gex_flags)                                 \
    { (void)N##_add(gex_at, 1, gex_flags); }                                                       \
    static inline void N##_decrement(N##_t *gex_at, int gex_flags)                                 \
    { (void)N##_subtract(gex_at, 1, gex_flags); }                                                  \
    static inline int N##_decrement_and_test(N##_t *gex_at, int gex_flags)                         \
    { return N##_subtract(gex_at, 1, gex_flags) == 0; }

GEX_IMPL_COUNTER(gasnett_atomic, uint32_t)
GEX_IMPL_COUNTER(gasnett_atomic32, uint32_t)
GEX_IMPL_COUNTER(gasnett_atomic64, uint64_t)
/* clang-format on */

#endif
