/* The file controller, as its two engines see it. */
#ifndef PEAL_QUEUE_FILE_H
#define PEAL_QUEUE_FILE_H

#include "queue/emulator.h"

struct file {
    int fd;
    uint64_t size;

    /* Linux reports lost writes to one sync only, so another beside it could succeed and be
     * believed. Hence a file's syncs take turns, and each serves all flushes that came before it.
     */
    pthread_mutex_t sync_lock;
    _Atomic uint64_t syncs_begun, syncs_ended;
    atomic_int sync_error;
};

enum flush_step {
    FLUSH_WAITS, /* for another's sync; only if it is not `may_block` */
    FLUSH_SYNCS, /* this thread must sync the file, and call file_settle */
    FLUSH_IS_SETTLED
};

void file_receive_flush(const struct file *file, struct io_command *command);
enum flush_step file_step_flush(struct file *file, struct io_command *command, bool may_block);

/* Takes the result of one attempt at the rest of an order: bytes, or minus errno. False if it
 * needs another. */
bool file_settle(struct file *file, struct io_command *command, int64_t result);

/* Each is NULL on failure, with errno set. */
struct io_engine *uring_create(struct file *file, uint32_t depth);
struct io_engine *workers_create(struct file *file, peal_queue *queue);

#endif
