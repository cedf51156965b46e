/* The queue under GPU threads, against a file. Exits with 77 if there is no GPU. */
#include <peal/queue_cuda.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "../harness/check.h"

static const unsigned THREADS = 8192, PER_BLOCK = 128, RECORD = 4096, WORDS = RECORD / 8;

__managed__ unsigned faults;

__device__ static void expect(bool holds)
{
    if (!holds)
        atomicAdd(&faults, 1);
}

__device__ static unsigned number(void)
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

/* The lanes of a warp take different queues, different calls and different paths. */
__global__ void write_and_read(peal_gpu_queue *even, peal_gpu_queue *odd, peal_buffer buffer,
                               uint64_t version)
{
    peal_gpu_queue *queue = number() % 2 ? odd : even;
    uint64_t offset = (uint64_t)number() * RECORD;
    peal_buffer part = peal_buffer_part(buffer, offset, RECORD);
    uint64_t *words = static_cast<uint64_t *>(part.data);
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = version << 40 | (offset + i);
    expect(peal_gpu_write(queue, offset, part, nullptr) == PEAL_OK);
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = 0;

    peal_completion completion;
    if (number() % 5 == 0) {
        expect(peal_gpu_read(queue, buffer.size, part, &completion) == PEAL_ERR_DEVICE);
        expect(completion.status == PEAL_NVME_OUT_OF_RANGE);
    }
    if (number() % 1024 == 0)
        expect(peal_gpu_flush(queue, nullptr) == PEAL_OK);

    peal_command command = {PEAL_COMMAND_READ, number() % 2 ? PEAL_SUBMIT_MORE : 0U, offset, part};
    peal_queue_request request;
    peal_status status = number() % 3 ? peal_gpu_submit(queue, &command, &request) : PEAL_ERR_FULL;
    if (status == PEAL_ERR_FULL)
        status = peal_gpu_execute(queue, &command, nullptr);
    else if (status == PEAL_OK &&
             (status = peal_gpu_test(queue, &request, nullptr)) == PEAL_PENDING)
        status = peal_gpu_wait(queue, &request, nullptr);
    expect(status == PEAL_OK);
    for (unsigned i = 0; i < WORDS; i++)
        expect(words[i] == (version << 40 | (offset + i)));
}

__global__ void flush(peal_gpu_queue *queue, peal_status wanted, peal_cause cause)
{
    peal_completion completion;
    expect(peal_gpu_flush(queue, &completion) == wanted && completion.cause == cause);
}

static void finish_kernel(void)
{
    CHECK(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
    CHECK(faults == 0);
}

static peal_device *open_device(const char *name, peal_controller controller)
{
    peal_device_options options = {sizeof options, controller, PEAL_DEVICE_WRITE, peal_cuda()};
    peal_device *device;
    CHECK(peal_device_open(name, &options, &device) == PEAL_OK);
    return device;
}

__global__ void choose_tickets(peal_gpu_queue *queue, bool shared)
{
    reinterpret_cast<pealq *>(queue)->warp_tickets = shared;
}

static peal_queue *new_queue(peal_device *device, uint32_t depth, bool shared, int64_t timeout_ns)
{
    peal_queue_options options = {sizeof options, depth, PEAL_QUEUE_GPU, timeout_ns};
    peal_queue *queue;
    CHECK(peal_queue_create(device, &options, &queue) == PEAL_OK);
    choose_tickets<<<1, 1>>>(peal_queue_on_gpu(queue), shared);
    finish_kernel();
    return queue;
}

static peal_queue_counts count(peal_queue *queue)
{
    peal_queue_counts counts = {sizeof counts};
    CHECK(peal_queue_count(queue, &counts) == PEAL_OK);
    CHECK(counts.commands == counts.completions && counts.strays == 0);
    return counts;
}

static void test_file(void)
{
    char path[] = "queue-XXXXXX";
    int fd = mkstemp(path);
    CHECK(fd >= 0 && ftruncate(fd, (off_t)THREADS * RECORD) == 0);
    peal_device *device = open_device(path, PEAL_CONTROLLER_FILE);
    unlink(path);
    peal_buffer buffer;
    CHECK(peal_buffer_alloc(device, (size_t)THREADS * RECORD, &buffer) == PEAL_OK);
    for (uint64_t version = 1; version <= 2; version++) {
        peal_queue *even = new_queue(device, 2, version == 2, 0);
        peal_queue *odd = new_queue(device, 1023, version == 2, 0);
        CHECK(peal_queue_flush(even, nullptr) == PEAL_ERR_STATE);
        write_and_read<<<THREADS / PER_BLOCK, PER_BLOCK>>>(peal_queue_on_gpu(even),
                                                           peal_queue_on_gpu(odd), buffer, version);
        finish_kernel();
        CHECK(count(even).commands + count(odd).commands ==
              2 * THREADS + (THREADS + 4) / 5 + THREADS / 1024);
        for (uint64_t offset = 0, word; offset < buffer.size; offset += RECORD)
            CHECK(pread(fd, &word, 8, (off_t)offset) == 8 && word == (version << 40 | offset));
    }
    CHECK(peal_device_close(device) == PEAL_OK);
    close(fd);
}

static double seconds_now(void)
{
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

/* More blocks than fit the GPU at once. The rates say whether to share tickets. */
static void test_many_threads(bool shared)
{
    const unsigned blocks = 4096;
    peal_device *device = open_device(nullptr, PEAL_CONTROLLER_NULL);
    peal_queue *queue = new_queue(device, 4095, shared, 0);
    double start = seconds_now();
    flush<<<blocks, PER_BLOCK>>>(peal_queue_on_gpu(queue), PEAL_OK, PEAL_CAUSE_NONE);
    finish_kernel();
    double seconds = seconds_now() - start;
    peal_queue_counts counts = count(queue);
    CHECK(counts.commands == blocks * PER_BLOCK);
    printf("%s tickets: %.0f commands a second, %.1f a doorbell\n", shared ? "shared" : "single",
           counts.commands / seconds, (double)counts.commands / counts.doorbells);
    CHECK(peal_device_close(device) == PEAL_OK);
}

/* The doorbell is just an address: with another one, the controller hears nothing. */
__device__ static pealq_register *doorbell;

__global__ void cut_doorbell(peal_gpu_queue *queue, peal_buffer elsewhere)
{
    doorbell = reinterpret_cast<pealq *>(queue)->tail_doorbell;
    reinterpret_cast<pealq *>(queue)->tail_doorbell = static_cast<pealq_register *>(elsewhere.data);
}

__global__ void mend_doorbell(peal_gpu_queue *queue, peal_buffer elsewhere)
{
    reinterpret_cast<pealq *>(queue)->tail_doorbell = doorbell;
    doorbell->store(static_cast<pealq_register *>(elsewhere.data)->load());
}

static void test_stopped_controller(void)
{
    peal_device *device = open_device(nullptr, PEAL_CONTROLLER_NULL);
    peal_gpu_queue *queue = peal_queue_on_gpu(new_queue(device, 8, false, 200000000));
    peal_buffer elsewhere;
    CHECK(peal_buffer_alloc(device, RECORD, &elsewhere) == PEAL_OK);
    cut_doorbell<<<1, 1>>>(queue, elsewhere);
    flush<<<THREADS / PER_BLOCK, PER_BLOCK>>>(queue, PEAL_ERR_TIMEOUT, PEAL_CAUSE_SILENT);
    mend_doorbell<<<1, 1>>>(queue, elsewhere);
    finish_kernel();
    CHECK(peal_device_close(device) == PEAL_OK);
}

__global__ void write_and_leave(peal_gpu_queue *queue, peal_buffer buffer)
{
    peal_command command = {PEAL_COMMAND_WRITE, PEAL_SUBMIT_MORE, (uint64_t)number() * RECORD,
                            buffer};
    peal_queue_request request;
    expect(peal_gpu_submit(queue, &command, &request) == PEAL_OK);
}

static void test_closing(void)
{
    char path[] = "queue-XXXXXX";
    int fd = mkstemp(path);
    CHECK(fd >= 0 && ftruncate(fd, PER_BLOCK * RECORD) == 0);
    peal_device *device = open_device(path, PEAL_CONTROLLER_FILE);
    unlink(path);
    peal_buffer buffer;
    CHECK(peal_buffer_alloc(device, RECORD, &buffer) == PEAL_OK);
    *static_cast<uint64_t *>(buffer.data) = 7;
    peal_gpu_queue *queue = peal_queue_on_gpu(new_queue(device, PER_BLOCK, false, 0));
    write_and_leave<<<1, PER_BLOCK>>>(queue, buffer);
    CHECK(peal_device_close(device) == PEAL_OK);
    finish_kernel();
    for (uint64_t i = 0, word; i < PER_BLOCK; i++)
        CHECK(pread(fd, &word, 8, (off_t)(i * RECORD)) == 8 && word == 7);
    close(fd);
}

int main(void)
{
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("skipped: no GPU; the test was compiled and linked");
        return 77;
    }
    test_file();
    test_many_threads(false);
    test_many_threads(true);
    test_stopped_controller();
    test_closing();
    return 0;
}
