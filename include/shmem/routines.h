/* Every OpenSHMEM routine, by the specification's chapters. Include <shmem.h>, not this file.
 * It has no guard: <pshmem.h> reads it a second time, with PEAL_SHMEM giving the pshmem_ names. */
#ifndef PEAL_SHMEM
#include <shmem.h>
#else
#include <shmem/types.h>

/* Declares a routine that acts on a context, given its name without "shmem_". */
#define PEAL_ON_CONTEXT(result, name, ...)        \
    result PEAL_SHMEM(shmem_##name)(__VA_ARGS__); \
    result PEAL_SHMEM(shmem_ctx_##name)(shmem_ctx_t ctx, __VA_ARGS__);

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
void PEAL_SHMEM(shmem_pcontrol)(int level, ...);

/* Deprecated. */
void PEAL_SHMEM(start_pes)(int npes);
int PEAL_SHMEM(_my_pe)(void);
int PEAL_SHMEM(_num_pes)(void);

/* ---- Memory management ---- */

void *PEAL_SHMEM(shmem_malloc)(size_t size);
void *PEAL_SHMEM(shmem_malloc_with_hints)(size_t size, long hints);
void *PEAL_SHMEM(shmem_calloc)(size_t count, size_t size);
void *PEAL_SHMEM(shmem_align)(size_t alignment, size_t size);
void *PEAL_SHMEM(shmem_realloc)(void *ptr, size_t size);
void PEAL_SHMEM(shmem_free)(void *ptr);

/* Deprecated. */
void *PEAL_SHMEM(shmalloc)(size_t size);
void *PEAL_SHMEM(shmemalign)(size_t alignment, size_t size);
void *PEAL_SHMEM(shrealloc)(void *ptr, size_t size);
void PEAL_SHMEM(shfree)(void *ptr);

/* ---- Teams ---- */

int PEAL_SHMEM(shmem_team_my_pe)(shmem_team_t team);
int PEAL_SHMEM(shmem_team_n_pes)(shmem_team_t team);
int PEAL_SHMEM(shmem_team_get_config)(shmem_team_t team, long config_mask,
                                      shmem_team_config_t *config);
int PEAL_SHMEM(shmem_team_translate_pe)(shmem_team_t src_team, int src_pe, shmem_team_t dest_team);
int PEAL_SHMEM(shmem_team_split_strided)(shmem_team_t parent_team, int start, int stride, int size,
                                         const shmem_team_config_t *config, long config_mask,
                                         shmem_team_t *new_team);
int PEAL_SHMEM(shmem_team_split_2d)(shmem_team_t parent_team, int xrange,
                                    const shmem_team_config_t *xaxis_config, long xaxis_mask,
                                    shmem_team_t *xaxis_team,
                                    const shmem_team_config_t *yaxis_config, long yaxis_mask,
                                    shmem_team_t *yaxis_team);
void PEAL_SHMEM(shmem_team_destroy)(shmem_team_t team);
void *PEAL_SHMEM(shmem_team_ptr)(shmem_team_t team, const void *dest, int pe);

/* ---- Contexts and sessions ---- */

int PEAL_SHMEM(shmem_ctx_create)(long options, shmem_ctx_t *ctx);
int PEAL_SHMEM(shmem_team_create_ctx)(shmem_team_t team, long options, shmem_ctx_t *ctx);
void PEAL_SHMEM(shmem_ctx_destroy)(shmem_ctx_t ctx);
int PEAL_SHMEM(shmem_ctx_get_team)(shmem_ctx_t ctx, shmem_team_t *team);
void PEAL_SHMEM(shmem_ctx_session_start)(shmem_ctx_t ctx, long options,
                                         const shmem_ctx_session_config_t *config,
                                         long config_mask);
void PEAL_SHMEM(shmem_ctx_session_stop)(shmem_ctx_t ctx);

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

/* shmem_TYPENAME_iput, _iget, _ibput, _ibget */
#define PEAL_FAMILY(T, NAME)                                                                    \
    PEAL_ON_CONTEXT(void, NAME##_iput, T *dest, const T *source, ptrdiff_t dst, ptrdiff_t sst,  \
                    size_t nelems, int pe)                                                      \
    PEAL_ON_CONTEXT(void, NAME##_iget, T *dest, const T *source, ptrdiff_t dst, ptrdiff_t sst,  \
                    size_t nelems, int pe)                                                      \
    PEAL_ON_CONTEXT(void, NAME##_ibput, T *dest, const T *source, ptrdiff_t dst, ptrdiff_t sst, \
                    size_t bsize, size_t nblocks, int pe)                                       \
    PEAL_ON_CONTEXT(void, NAME##_ibget, T *dest, const T *source, ptrdiff_t dst, ptrdiff_t sst, \
                    size_t bsize, size_t nblocks, int pe)
PEAL_SHMEM_RMA_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_iputSIZE, shmem_igetSIZE, shmem_ibputSIZE, shmem_ibgetSIZE */
#define PEAL_FAMILY(bytes, SIZE)                                                      \
    PEAL_ON_CONTEXT(void, iput##SIZE, void *dest, const void *source, ptrdiff_t dst,  \
                    ptrdiff_t sst, size_t nelems, int pe)                             \
    PEAL_ON_CONTEXT(void, iget##SIZE, void *dest, const void *source, ptrdiff_t dst,  \
                    ptrdiff_t sst, size_t nelems, int pe)                             \
    PEAL_ON_CONTEXT(void, ibput##SIZE, void *dest, const void *source, ptrdiff_t dst, \
                    ptrdiff_t sst, size_t bsize, size_t nblocks, int pe)              \
    PEAL_ON_CONTEXT(void, ibget##SIZE, void *dest, const void *source, ptrdiff_t dst, \
                    ptrdiff_t sst, size_t bsize, size_t nblocks, int pe)
PEAL_SHMEM_STRIDED_SIZES(PEAL_FAMILY)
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

/* The deprecated names take every type that their successors do, as programs expect.
 * shmem_TYPENAME_fetch, _set, _swap */
#define PEAL_FAMILY(T, NAME)                                        \
    T PEAL_SHMEM(shmem_##NAME##_fetch)(const T *source, int pe);    \
    void PEAL_SHMEM(shmem_##NAME##_set)(T * dest, T value, int pe); \
    T PEAL_SHMEM(shmem_##NAME##_swap)(T * dest, T value, int pe);
PEAL_SHMEM_EXTENDED_AMO_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* Deprecated: shmem_TYPENAME_cswap, _inc, _finc, _add, _fadd */
#define PEAL_FAMILY(T, NAME)                                               \
    T PEAL_SHMEM(shmem_##NAME##_cswap)(T * dest, T cond, T value, int pe); \
    void PEAL_SHMEM(shmem_##NAME##_inc)(T * dest, int pe);                 \
    T PEAL_SHMEM(shmem_##NAME##_finc)(T * dest, int pe);                   \
    void PEAL_SHMEM(shmem_##NAME##_add)(T * dest, T value, int pe);        \
    T PEAL_SHMEM(shmem_##NAME##_fadd)(T * dest, T value, int pe);
PEAL_SHMEM_AMO_TYPES(PEAL_FAMILY)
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
void PEAL_SHMEM(shmem_sync_all)(void);
int PEAL_SHMEM(shmem_team_sync)(shmem_team_t team);

#define PEAL_ON_TEAM(T, name, ...) \
    int PEAL_SHMEM(shmem_##name)(shmem_team_t team, T * dest, const T *source, __VA_ARGS__);

/* shmem_TYPENAME_alltoall, _alltoalls, _broadcast, _collect, _fcollect */
#define PEAL_FAMILY(T, NAME)                                                       \
    PEAL_ON_TEAM(T, NAME##_alltoall, size_t nelems)                                \
    PEAL_ON_TEAM(T, NAME##_alltoalls, ptrdiff_t dst, ptrdiff_t sst, size_t nelems) \
    PEAL_ON_TEAM(T, NAME##_broadcast, size_t nelems, int PE_root)                  \
    PEAL_ON_TEAM(T, NAME##_collect, size_t nelems)                                 \
    PEAL_ON_TEAM(T, NAME##_fcollect, size_t nelems)
PEAL_SHMEM_RMA_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_alltoallmem, shmem_alltoallsmem, shmem_broadcastmem, shmem_collectmem, shmem_fcollectmem */
PEAL_ON_TEAM(void, alltoallmem, size_t nelems)
PEAL_ON_TEAM(void, alltoallsmem, ptrdiff_t dst, ptrdiff_t sst, size_t nelems)
PEAL_ON_TEAM(void, broadcastmem, size_t nelems, int PE_root)
PEAL_ON_TEAM(void, collectmem, size_t nelems)
PEAL_ON_TEAM(void, fcollectmem, size_t nelems)

/* shmem_TYPENAME_and_reduce, _or_reduce, _xor_reduce */
#define PEAL_FAMILY(T, NAME)                           \
    PEAL_ON_TEAM(T, NAME##_and_reduce, size_t nreduce) \
    PEAL_ON_TEAM(T, NAME##_or_reduce, size_t nreduce)  \
    PEAL_ON_TEAM(T, NAME##_xor_reduce, size_t nreduce)
PEAL_SHMEM_BITWISE_REDUCE_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_TYPENAME_max_reduce, _min_reduce */
#define PEAL_FAMILY(T, NAME)                           \
    PEAL_ON_TEAM(T, NAME##_max_reduce, size_t nreduce) \
    PEAL_ON_TEAM(T, NAME##_min_reduce, size_t nreduce)
PEAL_SHMEM_RMA_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_TYPENAME_sum_reduce, _prod_reduce, _sum_inscan, _sum_exscan */
#define PEAL_FAMILY(T, NAME)                            \
    PEAL_ON_TEAM(T, NAME##_sum_reduce, size_t nreduce)  \
    PEAL_ON_TEAM(T, NAME##_prod_reduce, size_t nreduce) \
    PEAL_ON_TEAM(T, NAME##_sum_inscan, size_t nelems)   \
    PEAL_ON_TEAM(T, NAME##_sum_exscan, size_t nelems)
PEAL_SHMEM_ARITHMETIC_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY
#undef PEAL_ON_TEAM

/* ---- Deprecated: collectives on active sets ---- */

void PEAL_SHMEM(shmem_barrier)(int PE_start, int logPE_stride, int PE_size, long *pSync);
void PEAL_SHMEM(shmem_sync)(int PE_start, int logPE_stride, int PE_size, long *pSync);

#define PEAL_ON_SET(T, name, ...)                                                       \
    void PEAL_SHMEM(shmem_##name)(T * dest, const T *source, __VA_ARGS__, int PE_start, \
                                  int logPE_stride, int PE_size, long *pSync);

/* shmem_alltoallSIZE, shmem_alltoallsSIZE, shmem_broadcastSIZE, shmem_collectSIZE,
 * shmem_fcollectSIZE */
#define PEAL_FAMILY(bytes, SIZE)                                                    \
    PEAL_ON_SET(void, alltoall##SIZE, size_t nelems)                                \
    PEAL_ON_SET(void, alltoalls##SIZE, ptrdiff_t dst, ptrdiff_t sst, size_t nelems) \
    PEAL_ON_SET(void, broadcast##SIZE, size_t nelems, int PE_root)                  \
    PEAL_ON_SET(void, collect##SIZE, size_t nelems)                                 \
    PEAL_ON_SET(void, fcollect##SIZE, size_t nelems)
PEAL_SHMEM_OLD_SIZES(PEAL_FAMILY)
#undef PEAL_FAMILY
#undef PEAL_ON_SET

#define PEAL_TO_ALL(T, name)                                                            \
    void PEAL_SHMEM(shmem_##name)(T * dest, const T *source, int nreduce, int PE_start, \
                                  int logPE_stride, int PE_size, T *pWrk, long *pSync);

/* shmem_TYPENAME_and_to_all, _or_to_all, _xor_to_all */
#define PEAL_FAMILY(T, NAME)          \
    PEAL_TO_ALL(T, NAME##_and_to_all) \
    PEAL_TO_ALL(T, NAME##_or_to_all)  \
    PEAL_TO_ALL(T, NAME##_xor_to_all)
PEAL_SHMEM_OLD_SYNC_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_TYPENAME_max_to_all, _min_to_all */
#define PEAL_FAMILY(T, NAME)          \
    PEAL_TO_ALL(T, NAME##_max_to_all) \
    PEAL_TO_ALL(T, NAME##_min_to_all)
PEAL_SHMEM_OLD_ORDERED_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* shmem_TYPENAME_sum_to_all, _prod_to_all */
#define PEAL_FAMILY(T, NAME)          \
    PEAL_TO_ALL(T, NAME##_sum_to_all) \
    PEAL_TO_ALL(T, NAME##_prod_to_all)
PEAL_SHMEM_OLD_ARITHMETIC_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY
#undef PEAL_TO_ALL

/* ---- Point-to-point synchronization ---- */

/* shmem_TYPENAME_wait_until, _test */
#define PEAL_FAMILY(T, NAME)                                                    \
    void PEAL_SHMEM(shmem_##NAME##_wait_until)(T * ivar, int cmp, T cmp_value); \
    int PEAL_SHMEM(shmem_##NAME##_test)(T * ivar, int cmp, T cmp_value);
PEAL_SHMEM_SYNC_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

#define PEAL_ON_ARRAY(T, result, name, ...)                                                       \
    result PEAL_SHMEM(shmem_##name)(T * ivars, size_t nelems, __VA_ARGS__, int cmp, T cmp_value); \
    result PEAL_SHMEM(shmem_##name##_vector)(T * ivars, size_t nelems, __VA_ARGS__, int cmp,      \
                                             const T *cmp_values);

/* shmem_TYPENAME_wait_until_all, _any, _some, the same for test, and each with _vector */
#define PEAL_FAMILY(T, NAME)                                                             \
    PEAL_ON_ARRAY(T, void, NAME##_wait_until_all, const int *status)                     \
    PEAL_ON_ARRAY(T, size_t, NAME##_wait_until_any, const int *status)                   \
    PEAL_ON_ARRAY(T, size_t, NAME##_wait_until_some, size_t *indices, const int *status) \
    PEAL_ON_ARRAY(T, int, NAME##_test_all, const int *status)                            \
    PEAL_ON_ARRAY(T, size_t, NAME##_test_any, const int *status)                         \
    PEAL_ON_ARRAY(T, size_t, NAME##_test_some, size_t *indices, const int *status)
PEAL_SHMEM_SYNC_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY
#undef PEAL_ON_ARRAY

uint64_t PEAL_SHMEM(shmem_signal_wait_until)(uint64_t *sig_addr, int cmp, uint64_t cmp_value);

/* Deprecated: shmem_TYPENAME_wait */
#define PEAL_FAMILY(T, NAME) void PEAL_SHMEM(shmem_##NAME##_wait)(T * ivar, T cmp_value);
PEAL_SHMEM_OLD_SYNC_TYPES(PEAL_FAMILY)
#undef PEAL_FAMILY

/* Deprecated. */
void PEAL_SHMEM(shmem_wait)(long *ivar, long cmp_value);
void PEAL_SHMEM(shmem_wait_until)(long *ivar, int cmp, long cmp_value);

/* ---- Memory ordering ---- */

void PEAL_SHMEM(shmem_fence)(void);
void PEAL_SHMEM(shmem_quiet)(void);
void PEAL_SHMEM(shmem_pe_quiet)(const int *target_pes, size_t npes);
void PEAL_SHMEM(shmem_ctx_fence)(shmem_ctx_t ctx);
void PEAL_SHMEM(shmem_ctx_quiet)(shmem_ctx_t ctx);
void PEAL_SHMEM(shmem_ctx_pe_quiet)(shmem_ctx_t ctx, const int *target_pes, size_t npes);

/* Deprecated: cache management. */
void PEAL_SHMEM(shmem_clear_cache_inv)(void);
void PEAL_SHMEM(shmem_set_cache_inv)(void);
void PEAL_SHMEM(shmem_udcflush)(void);
void PEAL_SHMEM(shmem_clear_cache_line_inv)(void *dest);
void PEAL_SHMEM(shmem_set_cache_line_inv)(void *dest);
void PEAL_SHMEM(shmem_udcflush_line)(void *dest);

/* ---- Distributed locks ---- */

void PEAL_SHMEM(shmem_set_lock)(long *lock);
int PEAL_SHMEM(shmem_test_lock)(long *lock);
void PEAL_SHMEM(shmem_clear_lock)(long *lock);

#ifdef __cplusplus
}
#endif

#undef PEAL_ON_CONTEXT
#undef PEAL_SHMEM
#endif
