/* Installed only for kernels to compile, and may change in any release. Include peal/queue_cuda.h.
 *
 * The calls of the CUDA runtime that the library needs, compiled into the program. Each has
 * internal linkage, so that code compiled against two releases is never merged. */
#ifndef PEAL_QUEUE_CUDA_HOST_H
#define PEAL_QUEUE_CUDA_HOST_H

#ifdef __CUDACC__

#include <cuda_runtime.h>

/* Makes a GPU the calling thread's current one for a scope. */
namespace
{
struct pealq_cuda_scope {
    int before = -1;
    bool entered;

    explicit pealq_cuda_scope(int ordinal)
        : entered(cudaGetDevice(&before) == cudaSuccess && cudaSetDevice(ordinal) == cudaSuccess)
    {
    }

    ~pealq_cuda_scope()
    {
        if (entered)
            cudaSetDevice(before);
    }
};
} // namespace

static inline void *pealq_cuda_pin(int ordinal, void *memory, size_t size, bool registers)
{
    pealq_cuda_scope scope(ordinal);
    unsigned flags = cudaHostRegisterMapped | (registers ? cudaHostRegisterIoMemory : 0);
    if (!scope.entered || cudaHostRegister(memory, size, flags) != cudaSuccess)
        return nullptr;
    void *address;
    if (cudaHostGetDevicePointer(&address, memory, 0) == cudaSuccess)
        return address;
    cudaHostUnregister(memory);
    return nullptr;
}

static inline void pealq_cuda_unpin(int ordinal, void *memory)
{
    pealq_cuda_scope scope(ordinal);
    cudaHostUnregister(memory);
}

static inline void *pealq_cuda_allocate(int ordinal, size_t size)
{
    pealq_cuda_scope scope(ordinal);
    void *memory;
    return scope.entered && cudaMalloc(&memory, size) == cudaSuccess ? memory : nullptr;
}

static inline void pealq_cuda_release(int ordinal, void *memory)
{
    pealq_cuda_scope scope(ordinal);
    cudaFree(memory);
}

/* A copy from pageable memory may return before it has landed, and a kernel in a non-blocking
 * stream would not wait for it. */
static inline bool pealq_cuda_copy(int ordinal, void *target, const void *source, size_t size)
{
    pealq_cuda_scope scope(ordinal);
    return scope.entered && cudaMemcpy(target, source, size, cudaMemcpyDefault) == cudaSuccess &&
           cudaStreamSynchronize(0) == cudaSuccess;
}

static inline bool pealq_cuda_synchronize(int ordinal)
{
    pealq_cuda_scope scope(ordinal);
    return scope.entered && cudaDeviceSynchronize() == cudaSuccess;
}

#endif

#endif
