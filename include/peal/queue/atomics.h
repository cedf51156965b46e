/* Installed only for kernels to compile, and may change in any release. Include peal/queue_cuda.h.
 *
 * The queue protocol's atomics, in C11 and in CUDA.
 *
 * A pealq_atomic32 or pealq_atomic64 is shared among a queue's threads. A pealq_register is shared
 * with the controller, and is only loaded and stored: a GPU's read-modify-write need not be atomic
 * against the CPU, while its aligned loads and stores of mapped memory are. */
#ifndef PEAL_QUEUE_ATOMICS_H
#define PEAL_QUEUE_ATOMICS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "Peal's queue needs compute capability 7.0: threads of one warp wait for each other"
#endif

#include <cuda/atomic>

typedef cuda::atomic<uint32_t, cuda::thread_scope_device> pealq_atomic32;
typedef cuda::atomic<uint64_t, cuda::thread_scope_device> pealq_atomic64;
typedef cuda::atomic<uint32_t, cuda::thread_scope_system> pealq_register;

#define PEALQ_FUNCTION static inline __device__
#define PEALQ_LONG_FUNCTION static inline __device__ __noinline__
#define PEALQ_LOAD(at, order) (at)->load(cuda::std::memory_order_##order)
#define PEALQ_STORE(at, value, order) (at)->store(value, cuda::std::memory_order_##order)
#define PEALQ_APPLY(operation, at, value, order) \
    (at)->operation(value, cuda::std::memory_order_##order)
#define PEALQ_COMPARE_EXCHANGE(at, expected, value)                                    \
    (at)->compare_exchange_strong(*(expected), value, cuda::std::memory_order_acq_rel, \
                                  cuda::std::memory_order_acquire)
#define PEALQ_LOWEST_BIT(bits) ((uint32_t)__ffs((int)(bits)) - 1)
#define PEALQ_BUS_FENCE() ((void)0)
#define PEALQ_KEEP(operand) ((void)0)

#else

#include <assert.h>
#include <stdalign.h>
#include <stdatomic.h>

typedef _Atomic uint32_t pealq_atomic32;
typedef _Atomic uint64_t pealq_atomic64;
typedef _Atomic uint32_t pealq_register;

#define PEALQ_FUNCTION static inline
#define PEALQ_LONG_FUNCTION static inline
#define PEALQ_LOAD(at, order) atomic_load_explicit(at, memory_order_##order)
#define PEALQ_STORE(at, value, order) atomic_store_explicit(at, value, memory_order_##order)
#define PEALQ_APPLY(operation, at, value, order) \
    atomic_##operation##_explicit(at, value, memory_order_##order)
#define PEALQ_COMPARE_EXCHANGE(at, expected, value)                                    \
    atomic_compare_exchange_strong_explicit(at, expected, value, memory_order_acq_rel, \
                                            memory_order_acquire)
#define PEALQ_LOWEST_BIT(bits) ((uint32_t)__builtin_ctz(bits))

/* GCC 12 may give a bitwise atomic's result the register of its operand, and its compare-swap loop
 * then overwrites the operand before using it. This keeps the operand alive past the loop. */
#define PEALQ_KEEP(operand) __asm__ volatile("" : : "r"(operand))

/* On Arm, C11's orders reach other CPUs but need not reach a device. */
#ifdef __aarch64__
#define PEALQ_BUS_FENCE() __asm__ volatile("dmb osh" ::: "memory")
#else
#define PEALQ_BUS_FENCE() ((void)0)
#endif

#endif

#endif
