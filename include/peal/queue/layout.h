/* Installed only for kernels to compile, and may change in any release. Include peal/queue_cuda.h.
 *
 * A queue pair's memory. The library lays it out, and kernels compiled elsewhere use it. */
#ifndef PEAL_QUEUE_LAYOUT_H
#define PEAL_QUEUE_LAYOUT_H

#include <peal/queue.h>
#include <peal/queue/atomics.h>

/* Raised whenever code compiled from this folder could not share a queue with the last release's:
 * for any change to this file's types or to what their fields mean. It is the first word of struct
 * pealq and of struct peal_gpu in every release. */
#define PEALQ_VERSION 2
#define PEALQ_PAGE 4096U

/* NVMe's submission queue entry (SQE). */
struct pealq_sqe {
    alignas(16) uint8_t opcode;
    uint8_t flags;
    uint16_t id;
    uint32_t namespace_id;
    uint64_t reserved, metadata;
    uint64_t prp1, prp2;
    uint32_t words[6]; /* command dwords 10 to 15 */
};

/* Written 16 bytes at a time, since each of a GPU's stores crosses the bus. */
union pealq_slot {
    struct pealq_sqe sqe;
    struct pealq_quarter {
        alignas(16) uint64_t low;
        uint64_t high;
    } quarters[4];
};

/* NVMe's completion queue entry (CQE). */
struct pealq_cqe {
    uint32_t result, reserved;
    uint16_t submission_head, queue_id;
    pealq_register last; /* identifier in bits 0 to 15, phase in bit 16, status from bit 17 */
};

static_assert(sizeof(struct pealq_sqe) == 64 && sizeof(struct pealq_cqe) == 16, "as in NVMe");

/* NVMe's controller status register. */
enum {
    PEALQ_READY = 1,
    PEALQ_FATAL = 2
};

/* A record's stage, in the low bits of its state. The other bits count its uses, so that a stale
 * request is recognized. */
enum {
    PEALQ_VACANT,
    PEALQ_IN_FLIGHT,
    PEALQ_SLEEPING,  /* in flight, and its owner must be woken */
    PEALQ_ABANDONED, /* in flight, and its owner has timed out */
    PEALQ_DONE,
    PEALQ_STAGE = 7
};

/* One for each command identifier. The thread that reaps a CQE leaves the result here for the
 * command's owner. */
struct pealq_record {
    alignas(64) pealq_atomic32 state;
    uint32_t ticket;
    pealq_atomic32 status;
    uint32_t result;
    pealq_atomic64 begin, end; /* the memory that the command touches */
    pealq_atomic64 action;     /* its offset on the device, a multiple of 512, plus its opcode */
};

/* The meaning of peal_buffer's opaque words, and of peal_queue_request's. */
enum {
    PEALQ_BUFFER_BEGIN,
    PEALQ_BUFFER_END,
    PEALQ_BUFFER_BUS, /* where the controller sees the beginning */
    PEALQ_BUFFER_DEVICE
};
enum {
    PEALQ_REQUEST_QUEUE,
    PEALQ_REQUEST_RECORD, /* its state in flight, times 2^32, plus its identifier */
    PEALQ_REQUEST_DEADLINE,
    PEALQ_REQUEST_EXTENDED
};

/* What a queue's threads share. For a GPU it is in device memory, as are `sequences`, `vacant` and
 * `records`. A ticket is a position in the submission queue. Tickets, the tail and the head run
 * freely and wrap at 2^32, which `slots` divides. */
struct pealq {
    uint32_t version;
    pealq_atomic32 abandoned; /* records in that stage */
    union pealq_slot *sq;
    struct pealq_cqe *cq;
    pealq_register *tail_doorbell, *head_doorbell, *controller_status;
    uint64_t *lists; /* a PRP list for each identifier; NULL if the controller needs none */
    uint64_t lists_bus;
    pealq_atomic32 *sequences; /* for each slot, the ticket that last filled it */
    pealq_atomic32 *vacant;    /* a bit for each identifier */
    struct pealq_record *records;
    uint64_t device, timeout_ns;
    uint32_t depth, slots; /* slots is a power of two above depth */
    uint32_t namespace_id, max_transfer, list_length;
    uint8_t block_shift;
    bool writable;
    bool warp_tickets; /* a warp shares one ticket operation; off until measured to be faster */

    alignas(64) pealq_atomic32 tickets;
    pealq_atomic32 tail_combining, tail;
    pealq_atomic64 commands, doorbells;

    alignas(64) pealq_atomic32 head_combining;
    pealq_atomic32 head;
    pealq_atomic64 completions, head_doorbells, strays;
    pealq_atomic64 late_failures; /* of writes and flushes that had timed out */
};

static_assert(sizeof(struct pealq) == 256 && sizeof(struct pealq_record) == 64,
              "in both languages");

/* How the library reaches a GPU without linking to its runtime. NULL or false is a failure. */
struct peal_gpu {
    uint32_t version;
    void *(*pin)(int ordinal, void *memory, size_t size, bool registers); /* the GPU's address */
    void (*unpin)(int ordinal, void *memory);
    void *(*allocate)(int ordinal, size_t size);
    void (*release)(int ordinal, void *memory);
    bool (*copy)(int ordinal, void *target, const void *source, size_t size);
    bool (*synchronize)(int ordinal); /* waits for every kernel that has been launched */
};

#endif
