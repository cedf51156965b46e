/* Each thread of a CUDA kernel reads a random record of a file itself, through one queue pair.
 * Exits with 77 if there is no GPU. */
#include <peal/queue_cuda.h>

#include "records.h"

__global__ void gather(peal_gpu_queue *queue, const uint64_t *offsets, peal_buffer records)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= records.size / RECORD)
        return;
    peal_buffer record = peal_buffer_part(records, i * RECORD, RECORD);
    peal_completion completion;
    peal_status status = peal_gpu_read(queue, offsets[i], record, &completion);
    /* After PEAL_OK, this thread may use record.data at once. */
    if (status != PEAL_OK)
        printf("record %u: error %d, NVMe status %#x, cause %d\n", (unsigned)i, (int)status,
               completion.status, (int)completion.cause);
}

static void must(cudaError_t error, const char *what)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(error));
    exit(1);
}

int main(int argc, char **argv)
{
    size_t count = count_wanted(argc, argv);
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("skipped: no GPU");
        return 77;
    }
    peal_device_options device_options = {sizeof device_options};
    device_options.gpu = peal_cuda();
    peal_queue_options queue_options = {sizeof queue_options};
    queue_options.flags = PEAL_QUEUE_GPU;
    peal_device *device;
    peal_queue *queue;
    peal_buffer records;
    must(peal_device_open(argv[1], &device_options, &device), argv[1]);
    must(peal_queue_create(device, &queue_options, &queue), "making a queue");
    must(peal_buffer_alloc(device, count * RECORD, &records), "allocating records");

    uint64_t *offsets = choose_offsets(device, count), *offsets_on_gpu;
    must(cudaMalloc(&offsets_on_gpu, count * sizeof *offsets), "allocating offsets");
    must(cudaMemcpy(offsets_on_gpu, offsets, count * sizeof *offsets, cudaMemcpyDefault),
         "copying offsets");

    double start = seconds_now();
    gather<<<(unsigned)(count + 255) / 256, 256>>>(peal_queue_on_gpu(queue), offsets_on_gpu,
                                                   records);
    must(cudaGetLastError(), "starting the kernel");
    must(cudaDeviceSynchronize(), "running the kernel");

    int status = report(argv[1], offsets, records, seconds_now() - start);
    must(peal_device_close(device), "closing");
    cudaFree(offsets_on_gpu);
    free(offsets);
    return status;
}
