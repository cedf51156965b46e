/* Every OpenSHMEM routine, by the specification's chapters. Include <shmem.h>, not this file.
 * It has no guard: <pshmem.h> reads it a second time, with PEAL_SHMEM shifting the names. */
#include <shmem/types.h>

#ifndef PEAL_SHMEM
#define PEAL_SHMEM(name) name
#endif

/* Declares a routine that acts on a context, given its name without "shmem_". */
#define PEAL_ON_CONTEXT(result, name, ...) result PEAL_SHMEM(shmem_##name)(__VA_ARGS__);

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Set-up, exit and queries ---- */

void PEAL_SHMEM(shmem_init)(void);
int PEAL_SHMEM(shmem_init_thread)(int requested, int *provided);
void PEAL_SHMEM(shmem_finalize)(void);
#ifdef __GNUC__
__attribute__((__noreturn__))
#endif
void PEAL_SHMEM(shmem_global_exit)(int status);
void PEAL_SHMEM(shmem_query_initialized)(int *initialized);
void PEAL_SHMEM(shmem_query_thread)(int *provided);
int PEAL_SHMEM(shmem_my_pe)(void);
int PEAL_SHMEM(shmem_n_pes)(void);
int PEAL_SHMEM(shmem_pe_accessible)(int pe);
int PEAL_SHMEM(shmem_addr_accessible)(const void *addr, int pe);
void *PEAL_SHMEM(shmem_ptr)(const void *dest, int pe);
void PEAL_SHMEM(shmem_info_get_version)(int *major, int *minor);
void PEAL_SHMEM(shmem_info_get_name)(char *name);

/* ---- Memory management ---- */

void *PEAL_SHMEM(shmem_malloc)(size_t size);
void *PEAL_SHMEM(shmem_malloc_with_hints)(size_t size, long hints);
void *PEAL_SHMEM(shmem_calloc)(size_t count, size_t size);
void *PEAL_SHMEM(shmem_align)(size_t alignment, size_t size);
void *PEAL_SHMEM(shmem_realloc)(void *ptr, size_t size);
void PEAL_SHMEM(shmem_free)(void *ptr);

/* ---- Remote memory access ---- */

/* shmem_TYPENAME_put, _put_nbi, _p, _get, _get_nbi, _g */
#define PEAL_FAMILY(T, NAME)                                                               \
    PEAL_ON_CONTEXT(void, NAME##_put, T *dest, const T *source, size_t nelems, int pe)     \
    PEAL_ON_CONTEXT(void, NAME##_put_nbi, T *dest, const T *source, size_t nelems, int pe) \
    PEAL_ON_CONTEXT(void, NAME##_p, T *dest, T value, int pe)                              \
    PEAL_ON_CONTEXT(void, NAME##_get, T *dest, const T *source, size_t nelems, int pe)     \
    PEAL_ON_CONTEXT(void, NAME##_get_nbi, T *dest, const T *source, size_t nelems, int pe) \
    PEAL_ON_CONTEXT(T, NAME##_g, const T *source, int pe)
PEAL_SHMEM_RMA_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_putSIZE, shmem_putmem, shmem_getSIZE, shmem_getmem, and each with _nbi */
#define PEAL_FAMILY(bytes, SIZE)                                                                  \
    PEAL_ON_CONTEXT(void, put##SIZE, void *dest, const void *source, size_t nelems, int pe)       \
    PEAL_ON_CONTEXT(void, put##SIZE##_nbi, void *dest, const void *source, size_t nelems, int pe) \
    PEAL_ON_CONTEXT(void, get##SIZE, void *dest, const void *source, size_t nelems, int pe)       \
    PEAL_ON_CONTEXT(void, get##SIZE##_nbi, void *dest, const void *source, size_t nelems, int pe)
PEAL_SHMEM_SIZES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* ---- Atomic memory operations ---- */

/* shmem_TYPENAME_atomic_fetch, _fetch_nbi, _set, _swap, _swap_nbi */
#define PEAL_FAMILY(T, NAME)                                                          \
    PEAL_ON_CONTEXT(T, NAME##_atomic_fetch, const T *source, int pe)                  \
    PEAL_ON_CONTEXT(void, NAME##_atomic_fetch_nbi, T *fetch, const T *source, int pe) \
    PEAL_ON_CONTEXT(void, NAME##_atomic_set, T *dest, T value, int pe)                \
    PEAL_ON_CONTEXT(T, NAME##_atomic_swap, T *dest, T value, int pe)                  \
    PEAL_ON_CONTEXT(void, NAME##_atomic_swap_nbi, T *fetch, T *dest, T value, int pe)
PEAL_SHMEM_EXTENDED_AMO_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_TYPENAME_atomic_compare_swap, _compare_swap_nbi, _inc, _fetch_inc, _fetch_inc_nbi, _add,
 * _fetch_add, _fetch_add_nbi */
#define PEAL_FAMILY(T, NAME)                                                                  \
    PEAL_ON_CONTEXT(T, NAME##_atomic_compare_swap, T *dest, T cond, T value, int pe)          \
    PEAL_ON_CONTEXT(void, NAME##_atomic_compare_swap_nbi, T *fetch, T *dest, T cond, T value, \
                    int pe)                                                                   \
    PEAL_ON_CONTEXT(void, NAME##_atomic_inc, T *dest, int pe)                                 \
    PEAL_ON_CONTEXT(T, NAME##_atomic_fetch_inc, T *dest, int pe)                              \
    PEAL_ON_CONTEXT(void, NAME##_atomic_fetch_inc_nbi, T *fetch, T *dest, int pe)             \
    PEAL_ON_CONTEXT(void, NAME##_atomic_add, T *dest, T value, int pe)                        \
    PEAL_ON_CONTEXT(T, NAME##_atomic_fetch_add, T *dest, T value, int pe)                     \
    PEAL_ON_CONTEXT(void, NAME##_atomic_fetch_add_nbi, T *fetch, T *dest, T value, int pe)
PEAL_SHMEM_AMO_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_TYPENAME_atomic_and, _fetch_and, _fetch_and_nbi, and the same for or and xor */
#define PEAL_FAMILY(T, NAME)                                                               \
    PEAL_ON_CONTEXT(void, NAME##_atomic_and, T *dest, T value, int pe)                     \
    PEAL_ON_CONTEXT(T, NAME##_atomic_fetch_and, T *dest, T value, int pe)                  \
    PEAL_ON_CONTEXT(void, NAME##_atomic_fetch_and_nbi, T *fetch, T *dest, T value, int pe) \
    PEAL_ON_CONTEXT(void, NAME##_atomic_or, T *dest, T value, int pe)                      \
    PEAL_ON_CONTEXT(T, NAME##_atomic_fetch_or, T *dest, T value, int pe)                   \
    PEAL_ON_CONTEXT(void, NAME##_atomic_fetch_or_nbi, T *fetch, T *dest, T value, int pe)  \
    PEAL_ON_CONTEXT(void, NAME##_atomic_xor, T *dest, T value, int pe)                     \
    PEAL_ON_CONTEXT(T, NAME##_atomic_fetch_xor, T *dest, T value, int pe)                  \
    PEAL_ON_CONTEXT(void, NAME##_atomic_fetch_xor_nbi, T *fetch, T *dest, T value, int pe)
PEAL_SHMEM_BITWISE_AMO_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* Deprecated: shmem_TYPENAME_fetch, _set, _swap */
#define PEAL_FAMILY(T, NAME)                                        \
    T PEAL_SHMEM(shmem_##NAME##_fetch)(const T *source, int pe);    \
    void PEAL_SHMEM(shmem_##NAME##_set)(T * dest, T value, int pe); \
    T PEAL_SHMEM(shmem_##NAME##_swap)(T * dest, T value, int pe);
PEAL_SHMEM_OLD_EXTENDED_AMO_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* Deprecated: shmem_TYPENAME_cswap, _inc, _finc, _add, _fadd */
#define PEAL_FAMILY(T, NAME)                                               \
    T PEAL_SHMEM(shmem_##NAME##_cswap)(T * dest, T cond, T value, int pe); \
    void PEAL_SHMEM(shmem_##NAME##_inc)(T * dest, int pe);                 \
    T PEAL_SHMEM(shmem_##NAME##_finc)(T * dest, int pe);                   \
    void PEAL_SHMEM(shmem_##NAME##_add)(T * dest, T value, int pe);        \
    T PEAL_SHMEM(shmem_##NAME##_fadd)(T * dest, T value, int pe);
PEAL_SHMEM_OLD_AMO_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* ---- Signaling ---- */

#define PEAL_PUT_SIGNAL(T, name)                                                             \
    PEAL_ON_CONTEXT(void, name, T *dest, const T *source, size_t nelems, uint64_t *sig_addr, \
                    uint64_t signal, int sig_op, int pe)

/* shmem_TYPENAME_put_signal, _put_signal_nbi */
#define PEAL_FAMILY(T, NAME)              \
    PEAL_PUT_SIGNAL(T, NAME##_put_signal) \
    PEAL_PUT_SIGNAL(T, NAME##_put_signal_nbi)
PEAL_SHMEM_RMA_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_putSIZE_signal, shmem_putmem_signal, and each with _nbi */
#define PEAL_FAMILY(bytes, SIZE)              \
    PEAL_PUT_SIGNAL(void, put##SIZE##_signal) \
    PEAL_PUT_SIGNAL(void, put##SIZE##_signal_nbi)
PEAL_SHMEM_SIZES(PEAL_FAMILY)
#undef PEAL_FAMILY
#undef PEAL_PUT_SIGNAL

/* shmem_signal_add, shmem_signal_set */
PEAL_ON_CONTEXT(void, signal_add, uint64_t *sig_addr, uint64_t signal, int pe)
PEAL_ON_CONTEXT(void, signal_set, uint64_t *sig_addr, uint64_t signal, int pe)
uint64_t PEAL_SHMEM(shmem_signal_fetch)(const uint64_t *sig_addr);

/* ---- Collectives ---- */

void PEAL_SHMEM(shmem_barrier_all)(void);

/* ---- Point-to-point synchronization ---- */

/* shmem_TYPENAME_wait_until, _test */
#define PEAL_FAMILY(T, NAME)                                                    \
    void PEAL_SHMEM(shmem_##NAME##_wait_until)(T * ivar, int cmp, T cmp_value); \
    int PEAL_SHMEM(shmem_##NAME##_test)(T * ivar, int cmp, T cmp_value);
PEAL_SHMEM_SYNC_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

uint64_t PEAL_SHMEM(shmem_signal_wait_until)(uint64_t *sig_addr, int cmp, uint64_t cmp_value);

/* Deprecated: shmem_TYPENAME_wait */
#define PEAL_FAMILY(T, NAME) void PEAL_SHMEM(shmem_##NAME##_wait)(T * ivar, T cmp_value);
PEAL_SHMEM_OLD_SYNC_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* ---- Memory ordering ---- */

void PEAL_SHMEM(shmem_fence)(void);
void PEAL_SHMEM(shmem_quiet)(void);
void PEAL_SHMEM(shmem_pe_quiet)(const int *target_pes, size_t npes);

#ifdef __cplusplus
}
#endif

#undef PEAL_ON_CONTEXT
#undef PEAL_SHMEM
