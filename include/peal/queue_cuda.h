/* Command queues for GPU threads. Compile with nvcc, for compute capability 7.0 or later.
 *
 * Open the device with `gpu = peal_cuda()`, make a queue with PEAL_QUEUE_GPU, and pass
 * peal_queue_on_gpu(queue) and the buffers to a kernel. There, the calls below behave as their
 * namesakes in peal/queue.h. Any thread of that GPU may make them, alone or with its warp. */
#ifndef PEAL_QUEUE_CUDA_H
#define PEAL_QUEUE_CUDA_H

#include <peal/queue.h>

#ifdef __CUDACC__

#include <cuda_runtime.h>
#include <peal/queue/commands.h>

/* Makes a GPU the calling thread's current one for a scope. */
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

inline void *pealq_cuda_pin(int ordinal, void *memory, size_t size, bool registers)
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

inline void pealq_cuda_unpin(int ordinal, void *memory)
{
    pealq_cuda_scope scope(ordinal);
    cudaHostUnregister(memory);
}

inline void *pealq_cuda_allocate(int ordinal, size_t size)
{
    pealq_cuda_scope scope(ordinal);
    void *memory;
    return scope.entered && cudaMalloc(&memory, size) == cudaSuccess ? memory : nullptr;
}

inline void pealq_cuda_release(int ordinal, void *memory)
{
    pealq_cuda_scope scope(ordinal);
    cudaFree(memory);
}

/* A copy from pageable memory may return before it has landed, and a kernel in a non-blocking
 * stream would not wait for it. */
inline bool pealq_cuda_copy(int ordinal, void *target, const void *source, size_t size)
{
    pealq_cuda_scope scope(ordinal);
    return scope.entered && cudaMemcpy(target, source, size, cudaMemcpyDefault) == cudaSuccess &&
           cudaStreamSynchronize(0) == cudaSuccess;
}

/* For peal_device_options. */
inline const peal_gpu *peal_cuda(void)
{
    static const peal_gpu gpu = {PEALQ_VERSION,       pealq_cuda_pin,     pealq_cuda_unpin,
                                 pealq_cuda_allocate, pealq_cuda_release, pealq_cuda_copy};
    return &gpu;
}

PEALQ_FUNCTION peal_status peal_gpu_execute(peal_gpu_queue *queue, const peal_command *command,
                                            peal_completion *completion)
{
    return pealq_execute(reinterpret_cast<pealq *>(queue), command, completion);
}

PEALQ_FUNCTION peal_status peal_gpu_read(peal_gpu_queue *queue, uint64_t offset, peal_buffer buffer,
                                         peal_completion *completion)
{
    peal_command command = pealq_command(PEAL_READ, offset, buffer);
    return peal_gpu_execute(queue, &command, completion);
}

PEALQ_FUNCTION peal_status peal_gpu_write(peal_gpu_queue *queue, uint64_t offset,
                                          peal_buffer buffer, peal_completion *completion)
{
    peal_command command = pealq_command(PEAL_WRITE, offset, buffer);
    return peal_gpu_execute(queue, &command, completion);
}

PEALQ_FUNCTION peal_status peal_gpu_flush(peal_gpu_queue *queue, peal_completion *completion)
{
    peal_command command = pealq_command(PEAL_FLUSH, 0, peal_buffer());
    return peal_gpu_execute(queue, &command, completion);
}

PEALQ_FUNCTION peal_status peal_gpu_submit(peal_gpu_queue *queue, const peal_command *command,
                                           peal_queue_request *request)
{
    return pealq_submit(reinterpret_cast<pealq *>(queue), command, request);
}

PEALQ_FUNCTION peal_status peal_gpu_test(peal_gpu_queue *queue, peal_queue_request *request,
                                         peal_completion *completion)
{
    return pealq_end(reinterpret_cast<pealq *>(queue), request, false, completion);
}

PEALQ_FUNCTION peal_status peal_gpu_wait(peal_gpu_queue *queue, peal_queue_request *request,
                                         peal_completion *completion)
{
    return pealq_end(reinterpret_cast<pealq *>(queue), request, true, completion);
}

#endif

#endif
