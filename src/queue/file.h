/* The file controller, as its two engines see it. */
#ifndef PEAL_QUEUE_FILE_H
#define PEAL_QUEUE_FILE_H

#include "queue/emulator.h"

struct file {
    int fd;
    uint64_t size;
    atomic_int flush_error;
};

/* Takes the result of one attempt at the rest of an order: bytes, or minus errno. False if it
 * needs another. */
bool file_settle(struct file *file, struct order *order, int64_t result);

/* Each is NULL on failure, with errno set. */
struct engine *uring_create(struct file *file, uint32_t depth);
struct engine *workers_create(struct file *file, peal_queue *queue);

#endif
