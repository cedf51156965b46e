/* OpenSHMEM's type-generic routines, as C++ overloads. Include <shmem.h>, not this file. */
#include <shmem.h>

#if !defined(PEAL_SHMEM_OVERLOADS_H) && defined(__cplusplus)
#define PEAL_SHMEM_OVERLOADS_H

#include <shmem/distinct.h>

/* Programs often include <shmem.h> within extern "C". */
extern "C++" {

#define PEAL_UNPACK(...) __VA_ARGS__
#define PEAL_FORWARD(result, name, typed, parameters, arguments) \
    inline result name parameters                                \
    {                                                            \
        return typed arguments;                                  \
    }

/* `name` is the routine's after "shmem", and `typed` its name after "shmem" or "shmem_ctx". */
#define PEAL_OVERLOAD(result, name, typed, parameters, arguments) \
    PEAL_FORWARD(result, shmem##name, shmem##typed, parameters, arguments)
#define PEAL_ON_CONTEXT(result, name, typed, parameters, arguments)                     \
    PEAL_OVERLOAD(result, name, typed, parameters, arguments)                           \
    PEAL_OVERLOAD(result, name, _ctx##typed, (shmem_ctx_t ctx, PEAL_UNPACK parameters), \
                  (ctx, PEAL_UNPACK arguments))

/* ---- Remote memory access and signaling ---- */

#define PEAL_SHAPE(T, NAME, name)                                                                  \
    PEAL_ON_CONTEXT(void, name, _##NAME##name, (T * dest, const T *source, size_t nelems, int pe), \
                    (dest, source, nelems, pe))
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _put)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _put_nbi)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _get)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _get_nbi)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, name)                                                         \
    PEAL_ON_CONTEXT(                                                                      \
        void, name, _##NAME##name,                                                        \
        (T * dest, const T *source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems, int pe), \
        (dest, source, dst, sst, nelems, pe))
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _iput)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _iget)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, name)                                                           \
    PEAL_ON_CONTEXT(void, name, _##NAME##name,                                              \
                    (T * dest, const T *source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, \
                     size_t nblocks, int pe),                                               \
                    (dest, source, dst, sst, bsize, nblocks, pe))
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _ibput)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _ibget)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, name)                                                  \
    PEAL_ON_CONTEXT(void, name, _##NAME##name,                                     \
                    (T * dest, const T *source, size_t nelems, uint64_t *sig_addr, \
                     uint64_t signal, int sig_op, int pe),                         \
                    (dest, source, nelems, sig_addr, signal, sig_op, pe))
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _put_signal)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _put_signal_nbi)
#undef PEAL_SHAPE

PEAL_OVERLOAD(void, _signal_add, _ctx_signal_add,
              (shmem_ctx_t ctx, uint64_t *sig_addr, uint64_t signal, int pe),
              (ctx, sig_addr, signal, pe))
PEAL_OVERLOAD(void, _signal_set, _ctx_signal_set,
              (shmem_ctx_t ctx, uint64_t *sig_addr, uint64_t signal, int pe),
              (ctx, sig_addr, signal, pe))

/* ---- Single elements, and atomic memory operations ---- */

#define PEAL_SHAPE(T, NAME, name) \
    PEAL_ON_CONTEXT(void, name, _##NAME##name, (T * dest, T value, int pe), (dest, value, pe))
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _p)
PEAL_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(PEAL_SHAPE, _atomic_set)
PEAL_SHMEM_DISTINCT_AMO_TYPES(PEAL_SHAPE, _atomic_add)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_and)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_or)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_xor)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, name) \
    PEAL_ON_CONTEXT(T, name, _##NAME##name, (const T *source, int pe), (source, pe))
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _g)
PEAL_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(PEAL_SHAPE, _atomic_fetch)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, name)                                                    \
    PEAL_ON_CONTEXT(void, name, _##NAME##name, (T * fetch, const T *source, int pe), \
                    (fetch, source, pe))
PEAL_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_nbi)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, name) \
    PEAL_ON_CONTEXT(T, name, _##NAME##name, (T * dest, T value, int pe), (dest, value, pe))
PEAL_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(PEAL_SHAPE, _atomic_swap)
PEAL_SHMEM_DISTINCT_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_add)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_and)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_or)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_xor)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, name)                                                      \
    PEAL_ON_CONTEXT(void, name, _##NAME##name, (T * fetch, T * dest, T value, int pe), \
                    (fetch, dest, value, pe))
PEAL_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(PEAL_SHAPE, _atomic_swap_nbi)
PEAL_SHMEM_DISTINCT_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_add_nbi)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_and_nbi)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_or_nbi)
PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(PEAL_SHAPE, _atomic_fetch_xor_nbi)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, unused)                                                          \
    PEAL_ON_CONTEXT(T, _atomic_compare_swap, _##NAME##_atomic_compare_swap,                  \
                    (T * dest, T cond, T value, int pe), (dest, cond, value, pe))            \
    PEAL_ON_CONTEXT(void, _atomic_compare_swap_nbi, _##NAME##_atomic_compare_swap_nbi,       \
                    (T * fetch, T * dest, T cond, T value, int pe),                          \
                    (fetch, dest, cond, value, pe))                                          \
    PEAL_ON_CONTEXT(void, _atomic_inc, _##NAME##_atomic_inc, (T * dest, int pe), (dest, pe)) \
    PEAL_ON_CONTEXT(T, _atomic_fetch_inc, _##NAME##_atomic_fetch_inc, (T * dest, int pe),    \
                    (dest, pe))                                                              \
    PEAL_ON_CONTEXT(void, _atomic_fetch_inc_nbi, _##NAME##_atomic_fetch_inc_nbi,             \
                    (T * fetch, T * dest, int pe), (fetch, dest, pe))
PEAL_SHMEM_DISTINCT_AMO_TYPES(PEAL_SHAPE, ~)
#undef PEAL_SHAPE

/* Deprecated. */
#define PEAL_SHAPE(T, NAME, unused)                                                          \
    PEAL_OVERLOAD(T, _fetch, _##NAME##_fetch, (const T *source, int pe), (source, pe))       \
    PEAL_OVERLOAD(void, _set, _##NAME##_set, (T * dest, T value, int pe), (dest, value, pe)) \
    PEAL_OVERLOAD(T, _swap, _##NAME##_swap, (T * dest, T value, int pe), (dest, value, pe))
PEAL_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(PEAL_SHAPE, ~)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, unused)                                                          \
    PEAL_OVERLOAD(T, _cswap, _##NAME##_cswap, (T * dest, T cond, T value, int pe),           \
                  (dest, cond, value, pe))                                                   \
    PEAL_OVERLOAD(void, _inc, _##NAME##_inc, (T * dest, int pe), (dest, pe))                 \
    PEAL_OVERLOAD(T, _finc, _##NAME##_finc, (T * dest, int pe), (dest, pe))                  \
    PEAL_OVERLOAD(void, _add, _##NAME##_add, (T * dest, T value, int pe), (dest, value, pe)) \
    PEAL_OVERLOAD(T, _fadd, _##NAME##_fadd, (T * dest, T value, int pe), (dest, value, pe))
PEAL_SHMEM_DISTINCT_AMO_TYPES(PEAL_SHAPE, ~)
#undef PEAL_SHAPE

/* ---- Collectives ---- */

PEAL_OVERLOAD(int, _sync, _team_sync, (shmem_team_t team), (team))

#define PEAL_SHAPE(T, NAME, name)                                                \
    PEAL_OVERLOAD(int, name, _##NAME##name,                                      \
                  (shmem_team_t team, T * dest, const T *source, size_t nelems), \
                  (team, dest, source, nelems))
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _alltoall)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _collect)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _fcollect)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _max_reduce)
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, _min_reduce)
PEAL_SHMEM_DISTINCT_BITWISE_REDUCE_TYPES(PEAL_SHAPE, _and_reduce)
PEAL_SHMEM_DISTINCT_BITWISE_REDUCE_TYPES(PEAL_SHAPE, _or_reduce)
PEAL_SHMEM_DISTINCT_BITWISE_REDUCE_TYPES(PEAL_SHAPE, _xor_reduce)
PEAL_SHMEM_DISTINCT_ARITHMETIC_TYPES(PEAL_SHAPE, _sum_reduce)
PEAL_SHMEM_DISTINCT_ARITHMETIC_TYPES(PEAL_SHAPE, _prod_reduce)
PEAL_SHMEM_DISTINCT_ARITHMETIC_TYPES(PEAL_SHAPE, _sum_inscan)
PEAL_SHMEM_DISTINCT_ARITHMETIC_TYPES(PEAL_SHAPE, _sum_exscan)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, unused)                                                            \
    PEAL_OVERLOAD(int, _alltoalls, _##NAME##_alltoalls,                                        \
                  (shmem_team_t team, T * dest, const T *source, ptrdiff_t dst, ptrdiff_t sst, \
                   size_t nelems),                                                             \
                  (team, dest, source, dst, sst, nelems))                                      \
    PEAL_OVERLOAD(int, _broadcast, _##NAME##_broadcast,                                        \
                  (shmem_team_t team, T * dest, const T *source, size_t nelems, int PE_root),  \
                  (team, dest, source, nelems, PE_root))
PEAL_SHMEM_DISTINCT_RMA_TYPES(PEAL_SHAPE, ~)
#undef PEAL_SHAPE

#if __cplusplus >= 201103L
/* std::complex, known by its shape, since <complex> would bring in much of the standard library. */
#define PEAL_IF_COMPLEX(R)                                                           \
    template <template <class> class Complex, class = decltype(Complex<R>().imag()), \
              class = char[sizeof(Complex<R>) == 2 * sizeof(R) ? 1 : -1]>
#define PEAL_ON_TEAM(R, C, name, typed)                                                  \
    PEAL_IF_COMPLEX(R)                                                                   \
    PEAL_OVERLOAD(                                                                       \
        int, name, typed,                                                                \
        (shmem_team_t team, Complex<R> * dest, const Complex<R> *source, size_t nelems), \
        (team, reinterpret_cast<C *>(dest), reinterpret_cast<const C *>(source), nelems))
#define PEAL_SHAPE(R, NAME, name)                           \
    PEAL_ON_TEAM(R, peal_shmem_##NAME, name, _##NAME##name) \
    PEAL_ON_TEAM(R, peal_shmem_##NAME, _##NAME##name, _##NAME##name)
#define PEAL_TO_ALL(R, C, name)                                                               \
    PEAL_IF_COMPLEX(R)                                                                        \
    PEAL_OVERLOAD(void, name, name,                                                           \
                  (Complex<R> * dest, const Complex<R> *source, int nreduce, int PE_start,    \
                   int logPE_stride, int PE_size, Complex<R> *pWrk, long *pSync),             \
                  (reinterpret_cast<C *>(dest), reinterpret_cast<const C *>(source), nreduce, \
                   PE_start, logPE_stride, PE_size, reinterpret_cast<C *>(pWrk), pSync))
#define PEAL_COMPLEX(R, NAME)                               \
    PEAL_SHAPE(R, NAME, _sum_reduce)                        \
    PEAL_SHAPE(R, NAME, _prod_reduce)                       \
    PEAL_SHAPE(R, NAME, _sum_inscan)                        \
    PEAL_SHAPE(R, NAME, _sum_exscan)                        \
    PEAL_TO_ALL(R, peal_shmem_##NAME, _##NAME##_sum_to_all) \
    PEAL_TO_ALL(R, peal_shmem_##NAME, _##NAME##_prod_to_all)
PEAL_COMPLEX(float, complexf)
PEAL_COMPLEX(double, complexd)
#undef PEAL_COMPLEX
#undef PEAL_TO_ALL
#undef PEAL_SHAPE
#undef PEAL_ON_TEAM
#undef PEAL_IF_COMPLEX
#endif

/* ---- Point-to-point synchronization ---- */

#define PEAL_SHAPE(T, NAME, name)                                              \
    PEAL_OVERLOAD(void, name, _##NAME##name, (T * ivar, int cmp, T cmp_value), \
                  (ivar, cmp, cmp_value))
/* The one for long is the deprecated function of that name. */
PEAL_SHAPE(short, short, _wait_until)
PEAL_SHAPE(int, int, _wait_until)
PEAL_SHAPE(long long, longlong, _wait_until)
PEAL_SHAPE(unsigned short, ushort, _wait_until)
PEAL_SHAPE(unsigned int, uint, _wait_until)
PEAL_SHAPE(unsigned long, ulong, _wait_until)
PEAL_SHAPE(unsigned long long, ulonglong, _wait_until)
#undef PEAL_SHAPE

#define PEAL_SHAPE(T, NAME, name)                                             \
    PEAL_OVERLOAD(int, name, _##NAME##name, (T * ivar, int cmp, T cmp_value), \
                  (ivar, cmp, cmp_value))
PEAL_SHMEM_DISTINCT_SYNC_TYPES(PEAL_SHAPE, _test)
#undef PEAL_SHAPE

#define PEAL_ON_ARRAY(T, result, name, typed, parameters, arguments)                        \
    PEAL_OVERLOAD(result, name, typed,                                                      \
                  (T * ivars, size_t nelems, PEAL_UNPACK parameters, int cmp, T cmp_value), \
                  (ivars, nelems, PEAL_UNPACK arguments, cmp, cmp_value))                   \
    PEAL_OVERLOAD(                                                                          \
        result, name##_vector, typed##_vector,                                              \
        (T * ivars, size_t nelems, PEAL_UNPACK parameters, int cmp, const T *cmp_values),   \
        (ivars, nelems, PEAL_UNPACK arguments, cmp, cmp_values))
#define PEAL_SHAPE(T, NAME, unused)                                                          \
    PEAL_ON_ARRAY(T, void, _wait_until_all, _##NAME##_wait_until_all, (const int *status),   \
                  (status))                                                                  \
    PEAL_ON_ARRAY(T, size_t, _wait_until_any, _##NAME##_wait_until_any, (const int *status), \
                  (status))                                                                  \
    PEAL_ON_ARRAY(T, size_t, _wait_until_some, _##NAME##_wait_until_some,                    \
                  (size_t * indices, const int *status), (indices, status))                  \
    PEAL_ON_ARRAY(T, int, _test_all, _##NAME##_test_all, (const int *status), (status))      \
    PEAL_ON_ARRAY(T, size_t, _test_any, _##NAME##_test_any, (const int *status), (status))   \
    PEAL_ON_ARRAY(T, size_t, _test_some, _##NAME##_test_some,                                \
                  (size_t * indices, const int *status), (indices, status))
PEAL_SHMEM_DISTINCT_SYNC_TYPES(PEAL_SHAPE, ~)
#undef PEAL_SHAPE
#undef PEAL_ON_ARRAY

#undef PEAL_ON_CONTEXT
#undef PEAL_OVERLOAD
#undef PEAL_FORWARD
#undef PEAL_UNPACK
}

#endif
