/* Command queues for GPU threads. Compile with nvcc, for compute capability 7.0 or later.
 *
 * Open the device with `gpu = peal_cuda()`, make a queue with PEAL_QUEUE_GPU, and pass
 * peal_queue_on_gpu(queue) and the buffers to a kernel. There, the calls below behave as their
 * namesakes in peal/queue.h. Any thread of that GPU may make them, alone or with its warp.
 *
 * Destroying the queue waits for the GPU's kernels, and then finishes their commands. Exit cannot,
 * so it fails a program that leaves such a queue on a writable device.
 *
 * Kernels contain the queue's protocol. If a later library speaks another, peal_device_open says so
 * on standard error and fails with PEAL_ERR_PROTOCOL, as does each call below: compile again.
 * Names that begin with pealq or PEALQ are not for programs. */
#ifndef PEAL_QUEUE_CUDA_H
#define PEAL_QUEUE_CUDA_H

#include <peal/queue.h>

#ifdef __CUDACC__

#include <peal/queue/commands.h>
#include <peal/queue/cuda_host.h>

/* For peal_device_options. */
static inline const peal_gpu *peal_cuda(void)
{
    static const peal_gpu gpu = {PEALQ_VERSION,         pealq_cuda_pin,     pealq_cuda_unpin,
                                 pealq_cuda_allocate,   pealq_cuda_release, pealq_cuda_copy,
                                 pealq_cuda_synchronize};
    return &gpu;
}

/* peal_queue_execute, for a GPU thread. */
static inline __device__ peal_status peal_gpu_execute(peal_gpu_queue *queue,
                                                      const peal_command *command,
                                                      peal_completion *completion)
{
    return pealq_execute(reinterpret_cast<pealq *>(queue), command, completion);
}

/* peal_queue_read, for a GPU thread. */
static inline __device__ peal_status peal_gpu_read(peal_gpu_queue *queue, uint64_t offset,
                                                   peal_buffer buffer, peal_completion *completion)
{
    peal_command command = pealq_command(PEAL_COMMAND_READ, offset, buffer);
    return peal_gpu_execute(queue, &command, completion);
}

/* peal_queue_write, for a GPU thread. */
static inline __device__ peal_status peal_gpu_write(peal_gpu_queue *queue, uint64_t offset,
                                                    peal_buffer buffer, peal_completion *completion)
{
    peal_command command = pealq_command(PEAL_COMMAND_WRITE, offset, buffer);
    return peal_gpu_execute(queue, &command, completion);
}

/* peal_queue_flush, for a GPU thread. */
static inline __device__ peal_status peal_gpu_flush(peal_gpu_queue *queue,
                                                    peal_completion *completion)
{
    peal_command command = pealq_command(PEAL_COMMAND_FLUSH, 0, peal_buffer());
    return peal_gpu_execute(queue, &command, completion);
}

/* peal_queue_submit, for a GPU thread. */
static inline __device__ peal_status peal_gpu_submit(peal_gpu_queue *queue,
                                                     const peal_command *command,
                                                     peal_queue_request *request)
{
    return pealq_submit(reinterpret_cast<pealq *>(queue), command, request);
}

/* peal_queue_test, for a GPU thread. */
static inline __device__ peal_status peal_gpu_test(peal_gpu_queue *queue,
                                                   peal_queue_request *request,
                                                   peal_completion *completion)
{
    return pealq_end(reinterpret_cast<pealq *>(queue), request, false, completion);
}

/* peal_queue_wait, for a GPU thread. */
static inline __device__ peal_status peal_gpu_wait(peal_gpu_queue *queue,
                                                   peal_queue_request *request,
                                                   peal_completion *completion)
{
    return pealq_end(reinterpret_cast<pealq *>(queue), request, true, completion);
}

#endif

#endif
