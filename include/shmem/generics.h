/* OpenSHMEM's type-generic routines, for C. Include <shmem.h>, not this file.
 * A context is recognised by the number of arguments, so put a compound literal in parentheses. */
#include <shmem.h>

#if !defined(PEAL_SHMEM_GENERICS_H) && !defined(__cplusplus)
#define PEAL_SHMEM_GENERICS_H

#include <shmem/distinct.h>

/* PEAL_SHMEM_PAST_n(arguments, longer, shorter, ~) is `shorter` for n arguments, and `longer` for
 * one more. */
#define PEAL_SHMEM_PAST_2(a, b, c, choice, ...) choice
#define PEAL_SHMEM_PAST_3(a, ...) PEAL_SHMEM_PAST_2(__VA_ARGS__)
#define PEAL_SHMEM_PAST_4(a, ...) PEAL_SHMEM_PAST_3(__VA_ARGS__)
#define PEAL_SHMEM_PAST_5(a, ...) PEAL_SHMEM_PAST_4(__VA_ARGS__)
#define PEAL_SHMEM_PAST_6(a, ...) PEAL_SHMEM_PAST_5(__VA_ARGS__)
#define PEAL_SHMEM_PAST_7(a, ...) PEAL_SHMEM_PAST_6(__VA_ARGS__)

/* A team, or the four arguments of an active set. */
#define shmem_sync(...)                                                                    \
    PEAL_SHMEM_PAST_3(__VA_ARGS__, shmem_sync, shmem_sync, shmem_sync, shmem_team_sync, ~) \
    (__VA_ARGS__)

#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L

/* A name's ending keeps its underscore, or a macro of the program's, such as `p`, could match. */
#define PEAL_SHMEM_CASE(T, NAME, ending) , T : shmem_##NAME##ending
#define PEAL_SHMEM_CTX_CASE(T, NAME, ending) , T : shmem_ctx_##NAME##ending

#define PEAL_SHMEM_BY_FIRST(TYPES, ending, first, ...) \
    _Generic (*(first)PEAL_SHMEM_DISTINCT##TYPES(PEAL_SHMEM_CASE, ending))(first, __VA_ARGS__)
#define PEAL_SHMEM_ON_TEAM(TYPES, ending, team, dest, ...) \
    _Generic (*(dest)PEAL_SHMEM_DISTINCT##TYPES(PEAL_SHMEM_CASE, ending))(team, dest, __VA_ARGS__)
#define PEAL_SHMEM_WITH_CTX(TYPES, ending, ctx, first, ...)                                \
    _Generic (*(first)PEAL_SHMEM_DISTINCT##TYPES(PEAL_SHMEM_CTX_CASE, ending))(ctx, first, \
                                                                               __VA_ARGS__)

/* `n` is the number of arguments without a context. */
#define PEAL_SHMEM_ON_CONTEXT(n, TYPES, ending, ...)                                             \
    PEAL_SHMEM_PAST_##n(__VA_ARGS__, PEAL_SHMEM_WITH_CTX, PEAL_SHMEM_BY_FIRST, ~)(TYPES, ending, \
                                                                                  __VA_ARGS__)

/* ---- Remote memory access ---- */

#define shmem_put(...) PEAL_SHMEM_ON_CONTEXT(4, _RMA_TYPES, _put, __VA_ARGS__)
#define shmem_put_nbi(...) PEAL_SHMEM_ON_CONTEXT(4, _RMA_TYPES, _put_nbi, __VA_ARGS__)
#define shmem_p(...) PEAL_SHMEM_ON_CONTEXT(3, _RMA_TYPES, _p, __VA_ARGS__)
#define shmem_iput(...) PEAL_SHMEM_ON_CONTEXT(6, _RMA_TYPES, _iput, __VA_ARGS__)
#define shmem_ibput(...) PEAL_SHMEM_ON_CONTEXT(7, _RMA_TYPES, _ibput, __VA_ARGS__)
#define shmem_get(...) PEAL_SHMEM_ON_CONTEXT(4, _RMA_TYPES, _get, __VA_ARGS__)
#define shmem_get_nbi(...) PEAL_SHMEM_ON_CONTEXT(4, _RMA_TYPES, _get_nbi, __VA_ARGS__)
#define shmem_g(...) PEAL_SHMEM_ON_CONTEXT(2, _RMA_TYPES, _g, __VA_ARGS__)
#define shmem_iget(...) PEAL_SHMEM_ON_CONTEXT(6, _RMA_TYPES, _iget, __VA_ARGS__)
#define shmem_ibget(...) PEAL_SHMEM_ON_CONTEXT(7, _RMA_TYPES, _ibget, __VA_ARGS__)

/* ---- Atomic memory operations ---- */

#define shmem_atomic_fetch(...) \
    PEAL_SHMEM_ON_CONTEXT(2, _EXTENDED_AMO_TYPES, _atomic_fetch, __VA_ARGS__)
#define shmem_atomic_fetch_nbi(...) \
    PEAL_SHMEM_ON_CONTEXT(3, _EXTENDED_AMO_TYPES, _atomic_fetch_nbi, __VA_ARGS__)
#define shmem_atomic_set(...) \
    PEAL_SHMEM_ON_CONTEXT(3, _EXTENDED_AMO_TYPES, _atomic_set, __VA_ARGS__)
#define shmem_atomic_swap(...) \
    PEAL_SHMEM_ON_CONTEXT(3, _EXTENDED_AMO_TYPES, _atomic_swap, __VA_ARGS__)
#define shmem_atomic_swap_nbi(...) \
    PEAL_SHMEM_ON_CONTEXT(4, _EXTENDED_AMO_TYPES, _atomic_swap_nbi, __VA_ARGS__)

#define shmem_atomic_compare_swap(...) \
    PEAL_SHMEM_ON_CONTEXT(4, _AMO_TYPES, _atomic_compare_swap, __VA_ARGS__)
#define shmem_atomic_compare_swap_nbi(...) \
    PEAL_SHMEM_ON_CONTEXT(5, _AMO_TYPES, _atomic_compare_swap_nbi, __VA_ARGS__)
#define shmem_atomic_inc(...) PEAL_SHMEM_ON_CONTEXT(2, _AMO_TYPES, _atomic_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc(...) \
    PEAL_SHMEM_ON_CONTEXT(2, _AMO_TYPES, _atomic_fetch_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc_nbi(...) \
    PEAL_SHMEM_ON_CONTEXT(3, _AMO_TYPES, _atomic_fetch_inc_nbi, __VA_ARGS__)
#define shmem_atomic_add(...) PEAL_SHMEM_ON_CONTEXT(3, _AMO_TYPES, _atomic_add, __VA_ARGS__)
#define shmem_atomic_fetch_add(...) \
    PEAL_SHMEM_ON_CONTEXT(3, _AMO_TYPES, _atomic_fetch_add, __VA_ARGS__)
#define shmem_atomic_fetch_add_nbi(...) \
    PEAL_SHMEM_ON_CONTEXT(4, _AMO_TYPES, _atomic_fetch_add_nbi, __VA_ARGS__)

#define shmem_atomic_and(...) PEAL_SHMEM_ON_CONTEXT(3, _BITWISE_AMO_TYPES, _atomic_and, __VA_ARGS__)
#define shmem_atomic_fetch_and(...) \
    PEAL_SHMEM_ON_CONTEXT(3, _BITWISE_AMO_TYPES, _atomic_fetch_and, __VA_ARGS__)
#define shmem_atomic_fetch_and_nbi(...) \
    PEAL_SHMEM_ON_CONTEXT(4, _BITWISE_AMO_TYPES, _atomic_fetch_and_nbi, __VA_ARGS__)
#define shmem_atomic_or(...) PEAL_SHMEM_ON_CONTEXT(3, _BITWISE_AMO_TYPES, _atomic_or, __VA_ARGS__)
#define shmem_atomic_fetch_or(...) \
    PEAL_SHMEM_ON_CONTEXT(3, _BITWISE_AMO_TYPES, _atomic_fetch_or, __VA_ARGS__)
#define shmem_atomic_fetch_or_nbi(...) \
    PEAL_SHMEM_ON_CONTEXT(4, _BITWISE_AMO_TYPES, _atomic_fetch_or_nbi, __VA_ARGS__)
#define shmem_atomic_xor(...) PEAL_SHMEM_ON_CONTEXT(3, _BITWISE_AMO_TYPES, _atomic_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor(...) \
    PEAL_SHMEM_ON_CONTEXT(3, _BITWISE_AMO_TYPES, _atomic_fetch_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor_nbi(...) \
    PEAL_SHMEM_ON_CONTEXT(4, _BITWISE_AMO_TYPES, _atomic_fetch_xor_nbi, __VA_ARGS__)

/* Deprecated. */
#define shmem_fetch(...) PEAL_SHMEM_BY_FIRST(_EXTENDED_AMO_TYPES, _fetch, __VA_ARGS__)
#define shmem_set(...) PEAL_SHMEM_BY_FIRST(_EXTENDED_AMO_TYPES, _set, __VA_ARGS__)
#define shmem_swap(...) PEAL_SHMEM_BY_FIRST(_EXTENDED_AMO_TYPES, _swap, __VA_ARGS__)
#define shmem_cswap(...) PEAL_SHMEM_BY_FIRST(_AMO_TYPES, _cswap, __VA_ARGS__)
#define shmem_inc(...) PEAL_SHMEM_BY_FIRST(_AMO_TYPES, _inc, __VA_ARGS__)
#define shmem_finc(...) PEAL_SHMEM_BY_FIRST(_AMO_TYPES, _finc, __VA_ARGS__)
#define shmem_add(...) PEAL_SHMEM_BY_FIRST(_AMO_TYPES, _add, __VA_ARGS__)
#define shmem_fadd(...) PEAL_SHMEM_BY_FIRST(_AMO_TYPES, _fadd, __VA_ARGS__)

/* ---- Signaling ---- */

#define shmem_put_signal(...) PEAL_SHMEM_ON_CONTEXT(7, _RMA_TYPES, _put_signal, __VA_ARGS__)
#define shmem_put_signal_nbi(...) PEAL_SHMEM_ON_CONTEXT(7, _RMA_TYPES, _put_signal_nbi, __VA_ARGS__)
#define shmem_signal_add(...) \
    PEAL_SHMEM_PAST_3(__VA_ARGS__, shmem_ctx_signal_add, shmem_signal_add, ~)(__VA_ARGS__)
#define shmem_signal_set(...) \
    PEAL_SHMEM_PAST_3(__VA_ARGS__, shmem_ctx_signal_set, shmem_signal_set, ~)(__VA_ARGS__)

/* ---- Collectives ---- */

#define shmem_alltoall(...) PEAL_SHMEM_ON_TEAM(_RMA_TYPES, _alltoall, __VA_ARGS__)
#define shmem_alltoalls(...) PEAL_SHMEM_ON_TEAM(_RMA_TYPES, _alltoalls, __VA_ARGS__)
#define shmem_broadcast(...) PEAL_SHMEM_ON_TEAM(_RMA_TYPES, _broadcast, __VA_ARGS__)
#define shmem_collect(...) PEAL_SHMEM_ON_TEAM(_RMA_TYPES, _collect, __VA_ARGS__)
#define shmem_fcollect(...) PEAL_SHMEM_ON_TEAM(_RMA_TYPES, _fcollect, __VA_ARGS__)

#define shmem_and_reduce(...) PEAL_SHMEM_ON_TEAM(_BITWISE_REDUCE_TYPES, _and_reduce, __VA_ARGS__)
#define shmem_or_reduce(...) PEAL_SHMEM_ON_TEAM(_BITWISE_REDUCE_TYPES, _or_reduce, __VA_ARGS__)
#define shmem_xor_reduce(...) PEAL_SHMEM_ON_TEAM(_BITWISE_REDUCE_TYPES, _xor_reduce, __VA_ARGS__)
#define shmem_max_reduce(...) PEAL_SHMEM_ON_TEAM(_RMA_TYPES, _max_reduce, __VA_ARGS__)
#define shmem_min_reduce(...) PEAL_SHMEM_ON_TEAM(_RMA_TYPES, _min_reduce, __VA_ARGS__)
#define shmem_sum_reduce(...) PEAL_SHMEM_ON_TEAM(_ARITHMETIC_TYPES, _sum_reduce, __VA_ARGS__)
#define shmem_prod_reduce(...) PEAL_SHMEM_ON_TEAM(_ARITHMETIC_TYPES, _prod_reduce, __VA_ARGS__)
#define shmem_sum_inscan(...) PEAL_SHMEM_ON_TEAM(_ARITHMETIC_TYPES, _sum_inscan, __VA_ARGS__)
#define shmem_sum_exscan(...) PEAL_SHMEM_ON_TEAM(_ARITHMETIC_TYPES, _sum_exscan, __VA_ARGS__)

/* ---- Point-to-point synchronization ---- */

#define shmem_wait_until(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _wait_until, __VA_ARGS__)
#define shmem_test(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _test, __VA_ARGS__)
#define shmem_wait_until_all(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _wait_until_all, __VA_ARGS__)
#define shmem_wait_until_any(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _wait_until_any, __VA_ARGS__)
#define shmem_wait_until_some(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _wait_until_some, __VA_ARGS__)
#define shmem_wait_until_all_vector(...) \
    PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _wait_until_all_vector, __VA_ARGS__)
#define shmem_wait_until_any_vector(...) \
    PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _wait_until_any_vector, __VA_ARGS__)
#define shmem_wait_until_some_vector(...) \
    PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _wait_until_some_vector, __VA_ARGS__)
#define shmem_test_all(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _test_all, __VA_ARGS__)
#define shmem_test_any(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _test_any, __VA_ARGS__)
#define shmem_test_some(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _test_some, __VA_ARGS__)
#define shmem_test_all_vector(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _test_all_vector, __VA_ARGS__)
#define shmem_test_any_vector(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _test_any_vector, __VA_ARGS__)
#define shmem_test_some_vector(...) PEAL_SHMEM_BY_FIRST(_SYNC_TYPES, _test_some_vector, __VA_ARGS__)

#endif
#endif
