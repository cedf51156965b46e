/* Command queues: any number of threads share one NVMe-style queue pair to a file or an NVMe
 * controller. They need no job. peal/queue_cuda.h has the calls for GPU threads.
 *
 * Any thread may make any call, but nothing may be in use while it is destroyed or closed. A forked
 * child cannot use its parent's devices. Besides the errors named, each call fails with
 * PEAL_ERR_ARGUMENT.
 *
 * A struct that starts with `size` can grow, and Peal touches nothing past that size. An option
 * that it leaves out has its default. A library older than the program refuses an option that it
 * lacks unless that is 0, and gives 0 for a result that it lacks. */
#ifndef PEAL_QUEUE_H
#define PEAL_QUEUE_H

#include <peal.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An open file or NVMe namespace, with its buffers and queues. */
typedef struct peal_device peal_device;

/* A queue pair: a submission queue and its completion queue. */
typedef struct peal_queue peal_queue;

/* How the library reaches a GPU. peal_cuda() gives one. */
typedef struct peal_gpu peal_gpu;

/* A queue as kernels name it. peal_queue_on_gpu gives one. */
typedef struct peal_gpu_queue peal_gpu_queue;

/* ---- Devices ---- */

/* What carries out a device's commands. */
typedef enum peal_controller {
    PEAL_CONTROLLER_FILE = 0, /* the name is the path of a file or block device */
    PEAL_CONTROLLER_NVME = 1, /* the name is a PCI address bound to vfio-pci: "0000:01:00.0" */
    PEAL_CONTROLLER_NULL = 2  /* completes commands and moves no data; the name is not used */
} peal_controller;

/* A device's flags. */
enum {
    PEAL_DEVICE_WRITE = 1,   /* without it, the device is read-only */
    PEAL_DEVICE_CACHED = 2,  /* a file: through the page cache, not O_DIRECT */
    PEAL_DEVICE_NO_URING = 4 /* a file: pread and pwrite, not io_uring */
};

/* Set `size` to sizeof(peal_device_options), so that the struct can grow, and zero the rest. */
typedef struct peal_device_options {
    size_t size;
    peal_controller controller;
    uint32_t flags;
    const peal_gpu *gpu;   /* pins the device's buffers for a GPU, and allows GPU queues */
    int gpu_ordinal;       /* which GPU */
    uint32_t namespace_id; /* of an NVMe controller; 0 is the first active one */
} peal_device_options;

/* Set `size` to sizeof(peal_device_info). */
typedef struct peal_device_info {
    size_t size;
    uint64_t capacity;     /* in bytes. A file's last block may be partial, and reads as padded */
    uint32_t block_size;   /* offsets and sizes are multiples of it */
    uint32_t max_transfer; /* bytes in one command */
    uint32_t max_depth, max_queues;
    uint32_t flags; /* those in effect, asked for or not */
} peal_device_info;

/* `options` may be NULL. Fails with PEAL_ERR_SYSTEM, PEAL_ERR_DENIED, PEAL_ERR_IN_USE,
 * PEAL_ERR_UNSUPPORTED, PEAL_ERR_MEMORY, PEAL_ERR_TIMEOUT, PEAL_ERR_DEVICE, PEAL_ERR_SETTING, or
 * PEAL_ERR_PROTOCOL if the GPU code was compiled for another version. NVMe also says why on
 * standard error. */
peal_status peal_device_open(const char *name, const peal_device_options *options,
                             peal_device **device);

/* Fills in `info`, whose `size` the caller has set. */
peal_status peal_device_describe(const peal_device *device, peal_device_info *info);

/* Destroys the device's queues as peal_queue_destroy does, shuts it down and frees its buffers.
 * After PEAL_ERR_DEVICE it is closed, but a command, a flush or the shutdown has failed. After
 * PEAL_ERR_TIMEOUT it is still open: use none of its queues, and close it again later.
 *
 * Exit finishes and flushes the writes of a device that is still open. If that fails, a process
 * that would have exited with status 0 says why and exits with 1. */
peal_status peal_device_close(peal_device *device);

/* ---- Buffers: the memory that a device can reach ---- */

/* A buffer or a part of one. Copy it freely, to a kernel too. */
typedef struct peal_buffer {
    void *data;
    size_t size;
    uint64_t opaque[4];
} peal_buffer;

/* Zeroed, and aligned to a page. Fails with PEAL_ERR_MEMORY or PEAL_ERR_UNSUPPORTED. */
peal_status peal_buffer_alloc(peal_device *device, size_t size, peal_buffer *buffer);

#ifdef __CUDACC__
#define PEALQ_ANYWHERE __host__ __device__
#else
#define PEALQ_ANYWHERE
#endif

/* For kernels too. A command refuses a part that does not lie within the allocation. */
static inline PEALQ_ANYWHERE peal_buffer peal_buffer_part(peal_buffer peal_of, size_t peal_offset,
                                                          size_t peal_size)
{
    peal_of.data = (void *)((uintptr_t)peal_of.data + peal_offset);
    peal_of.size = peal_size;
    return peal_of;
}

#undef PEALQ_ANYWHERE

/* PEAL_PENDING while the device may still touch the part, as after a time-out; then PEAL_OK. */
peal_status peal_buffer_test(peal_device *device, peal_buffer part);

/* Fails with PEAL_ERR_IN_USE while the device may still touch it, or with PEAL_ERR_ADDRESS. */
peal_status peal_buffer_free(peal_device *device, peal_buffer buffer);

/* ---- Queue pairs ---- */

/* A queue's flags. */
enum {
    PEAL_QUEUE_GPU = 1 /* for GPU threads, and not for CPU threads */
};

/* Set `size` to sizeof(peal_queue_options) and zero what is not used. */
typedef struct peal_queue_options {
    size_t size;
    uint32_t depth; /* commands in flight; 0 is 255, or the device's max_depth if less */
    uint32_t flags;
    int64_t timeout_ns; /* for each command; 0 is 30 s, and none is negative */
} peal_queue_options;

/* `options` may be NULL. Fails with PEAL_ERR_LIMIT (max_depth, max_queues), PEAL_ERR_MEMORY,
 * PEAL_ERR_SYSTEM, PEAL_ERR_UNSUPPORTED, PEAL_ERR_TIMEOUT or PEAL_ERR_DEVICE. */
peal_status peal_queue_create(peal_device *device, const peal_queue_options *options,
                              peal_queue **queue);

/* Finishes every command that was submitted, ends its request, and makes the writes durable.
 * Afterwards the device touches none of their buffers. A failure is explained on standard error:
 * - PEAL_ERR_DEVICE: the queue is destroyed, but a command that nobody had ended has failed or was
 *   aborted, or the flush has failed.
 * - PEAL_ERR_TIMEOUT: the kernel keeps a command. Use the queue only to repeat this call. */
peal_status peal_queue_destroy(peal_queue *queue);

/* What to pass to a kernel; NULL unless the queue was made with PEAL_QUEUE_GPU. */
peal_gpu_queue *peal_queue_on_gpu(const peal_queue *queue);

/* Set `size` to sizeof(peal_queue_counts). */
typedef struct peal_queue_counts {
    size_t size;
    uint64_t commands, doorbells; /* given to the controller */
    uint64_t completions;         /* taken from it */
    uint64_t strays;              /* those that matched no command in flight, and were ignored */
} peal_queue_counts;

/* Counts since the queue was made. Fails with PEAL_ERR_DEVICE if the GPU cannot be read. */
peal_status peal_queue_count(peal_queue *queue, peal_queue_counts *counts);

/* ---- Commands ----
 *
 * Commands in flight run in any order. A call that starts one fails with PEAL_ERR_ALIGNMENT (the
 * offset, size or address is not a multiple of the block size; 4096 is enough for an address),
 * PEAL_ERR_ADDRESS (not in a buffer of this device), PEAL_ERR_DENIED (a write to a read-only
 * device), PEAL_ERR_IN_USE (a timed-out command still holds the memory, or may still write the
 * blocks that this one would) or PEAL_ERR_STATE (a GPU's queue). A call that ends one fails with
 * PEAL_ERR_DEVICE or PEAL_ERR_TIMEOUT, and says more in `completion`, which may be NULL. */

/* What a command does. */
typedef enum peal_opcode {
    PEAL_COMMAND_FLUSH = 0, /* makes durable the writes that have completed, on any queue */
    PEAL_COMMAND_WRITE = 1,
    PEAL_COMMAND_READ = 2
} peal_opcode;

/* A command's flags. */
enum {
    PEAL_SUBMIT_MORE = 1 /* the doorbell may wait for a later command, or this one's wait or test */
};

/* One read, write or flush. */
typedef struct peal_command {
    peal_opcode opcode;
    uint32_t flags;
    uint64_t offset;    /* on the device, in bytes */
    peal_buffer buffer; /* all of it is transferred. A flush uses neither this nor the offset */
} peal_command;

/* NVMe's status code type times 256, plus its status code. A controller may give others. */
enum {
    PEAL_NVME_INTERNAL_ERROR = 0x006,
    PEAL_NVME_WRITE_PROTECTED = 0x020,
    PEAL_NVME_OUT_OF_RANGE = 0x080,
    PEAL_NVME_CAPACITY_EXCEEDED = 0x081,
    PEAL_NVME_WRITE_FAULT = 0x280,
    PEAL_NVME_READ_ERROR = 0x281
};

/* Why a call timed out. */
typedef enum peal_cause {
    PEAL_CAUSE_NONE = 0,
    PEAL_CAUSE_SILENT = 1, /* the controller has been given commands and does not answer */
    PEAL_CAUSE_FAILED = 2, /* it reports a fatal error, or has been reset */
    PEAL_CAUSE_GONE = 3,   /* it has left the bus */
    PEAL_CAUSE_UNSENT = 4, /* a thread ahead in the queue has not finished its slot */
    PEAL_CAUSE_UNENDED = 5 /* finished requests that nobody waits for fill the queue */
} peal_cause;

/* How a command ended. peal_completion_string puts it in words. */
typedef struct peal_completion {
    uint32_t status; /* 0, or an NVMe status */
    uint32_t result; /* the completion's first word; from a file, errno or 0 */
    peal_cause cause;
} peal_completion;

/* A few words on the cause or the status. Never NULL. */
const char *peal_completion_string(const peal_completion *completion);

/* Waits for room in the queue, then for the command. One over max_transfer runs in pieces, and
 * stops at the first that fails. */
peal_status peal_queue_execute(peal_queue *queue, const peal_command *command,
                               peal_completion *completion);

/* The same, for all of `buffer`. */
peal_status peal_queue_read(peal_queue *queue, uint64_t offset, peal_buffer buffer,
                            peal_completion *completion);
peal_status peal_queue_write(peal_queue *queue, uint64_t offset, peal_buffer buffer,
                             peal_completion *completion);
peal_status peal_queue_flush(peal_queue *queue, peal_completion *completion);

/* A submitted command. It counts against the depth until one thread, any one, ends it. */
typedef struct peal_queue_request {
    uint64_t opaque[4];
} peal_queue_request;

/* Never waits, since threads that hold requests and wait for room could deadlock. PEAL_ERR_FULL
 * says that there is none, or that other threads wait for it: end a request of your own, or with
 * none use peal_queue_execute. Also fails with PEAL_ERR_LIMIT (max_transfer). */
peal_status peal_queue_submit(peal_queue *queue, const peal_command *command,
                              peal_queue_request *request);

/* peal_queue_test returns PEAL_PENDING while the command is in flight and its time is not up.
 * Any other result ends the request. Both fail with PEAL_ERR_HANDLE if it had ended before. */
peal_status peal_queue_test(peal_queue *queue, peal_queue_request *request,
                            peal_completion *completion);
peal_status peal_queue_wait(peal_queue *queue, peal_queue_request *request,
                            peal_completion *completion);

#ifdef __cplusplus
}
#endif

#endif
