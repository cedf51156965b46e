/* Stands between peal-bench and the library, and makes the mistake that FAULT names, once, on the
 * PE that FAULTY_PE names. */
#include <peal.h>
#include <shmem.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void __real_shmem_long_atomic_add(long *target, long value, int pe);
long __real_shmem_long_atomic_fetch_add(long *target, long value, int pe);
long __real_shmem_long_atomic_compare_swap(long *target, long expected, long value, int pe);
long __real_shmem_long_g(const long *source, int pe);
void __real_shmem_long_p(long *target, long value, int pe);
void __real_shmem_long_get_nbi(long *target, const long *source, size_t count, int pe);
void __real_shmem_long_put_nbi(long *target, const long *source, size_t count, int pe);
void __real_shmem_long_put_signal(long *target, const long *source, size_t count, uint64_t *signal,
                                  uint64_t value, int op, int pe);
void __real_shmem_long_sum_to_all(long *dest, const long *source, int count, int start,
                                  int log_stride, int size, long *work, long *sync);
void __real_shmem_broadcast64(void *dest, const void *source, size_t count, int root, int start,
                              int log_stride, int size, long *sync);
peal_status __real_peal_reply(const peal_call *call, const void *item);
peal_status __real_peal_update_many(int context, peal_array array, const uint64_t *indices,
                                    size_t count, peal_op op, const void *operands);

static bool strikes(const char *fault)
{
    static bool struck;
    const char *chosen = getenv("FAULT"), *pe = getenv("FAULTY_PE");
    if (struck || !chosen || !pe || strcmp(chosen, fault) != 0 ||
        shmem_my_pe() != strtol(pe, NULL, 10))
        return false;
    struck = true;
    return true;
}

void __wrap_shmem_long_atomic_add(long *target, long value, int pe)
{
    if (strikes("misdirected-add"))
        pe = (pe + 1) % shmem_n_pes();
    if (!strikes("lost-add"))
        __real_shmem_long_atomic_add(target, value, pe);
}

long __wrap_shmem_long_atomic_fetch_add(long *target, long value, int pe)
{
    long old = __real_shmem_long_atomic_fetch_add(target, value, pe);
    return strikes("late-fetch") ? old + value : old;
}

long __wrap_shmem_long_atomic_compare_swap(long *target, long expected, long value, int pe)
{
    if (strikes("lost-key"))
        return expected;
    long old = __real_shmem_long_atomic_compare_swap(target, expected, value, pe);
    return old == expected && strikes("doubled-key") ? -1 : old;
}

long __wrap_shmem_long_g(const long *source, int pe)
{
    return __real_shmem_long_g(source, pe) ^ strikes("wrong-get");
}

void __wrap_shmem_long_p(long *target, long value, int pe)
{
    value += strikes("wrong-put");
    if (!strikes("lost-put"))
        __real_shmem_long_p(target, value, pe);
    if (strikes("stray-put"))
        __real_shmem_long_p(target, value, (pe + 1) % shmem_n_pes());
}

void __wrap_shmem_long_get_nbi(long *target, const long *source, size_t count, int pe)
{
    __real_shmem_long_get_nbi(target, source, count - strikes("short-get"), pe);
}

void __wrap_shmem_long_put_nbi(long *target, const long *source, size_t count, int pe)
{
    __real_shmem_long_put_nbi(target, source, count - strikes("short-put"), pe);
}

void __wrap_shmem_long_put_signal(long *target, const long *source, size_t count, uint64_t *signal,
                                  uint64_t value, int op, int pe)
{
    count -= strikes("short-put");
    __real_shmem_long_put_signal(target, source, count, signal, strikes("lost-signal") ? 0 : value,
                                 op, pe);
}

void __wrap_shmem_long_sum_to_all(long *dest, const long *source, int count, int start,
                                  int log_stride, int size, long *work, long *sync)
{
    __real_shmem_long_sum_to_all(dest, source, count, start, log_stride, size, work, sync);
    dest[count - 1] += strikes("wrong-sum");
}

void __wrap_shmem_broadcast64(void *dest, const void *source, size_t count, int root, int start,
                              int log_stride, int size, long *sync)
{
    __real_shmem_broadcast64(dest, source, count, root, start, log_stride, size, sync);
    if (root != shmem_my_pe() && strikes("wrong-broadcast"))
        ((long *)dest)[count - 1]++;
}

peal_status __wrap_peal_reply(const peal_call *call, const void *item)
{
    int64_t word = *(const int64_t *)item + strikes("wrong-reply");
    return __real_peal_reply(call, &word);
}

/* The fault is in the first operation of the call. */
peal_status __wrap_peal_update_many(int context, peal_array array, const uint64_t *indices,
                                    size_t count, peal_op op, const void *operands)
{
    const int64_t *words = operands;
    union {
        int64_t integer;
        double real;
    } first = {words ? words[0] : 0};
    if (strikes("narrowed-integer"))
        first.integer &= INT64_MAX >> 7;
    if (strikes("narrowed-double"))
        first.real = (float)first.real;
    peal_status status = __real_peal_update_many(context, array, indices, !strikes("lost-update"),
                                                 op, words ? &first : NULL);
    if (status != PEAL_OK)
        return status;
    return __real_peal_update_many(context, array, indices + 1, count - 1, op,
                                   words ? words + 1 : NULL);
}
