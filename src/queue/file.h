/* The file controller, as its two engines see it. */
#ifndef PEAL_QUEUE_FILE_H
#define PEAL_QUEUE_FILE_H

#include "queue/emulator.h"

struct file {
    int fd;
    uint64_t size;

    /* Linux reports lost writes to only one sync, so a concurrent one could falsely succeed. Hence
     * one sync runs at a time, and serves every flush that came before it began. The atomics are
     * sequentially consistent, and read without the lock. The error is stored before `syncs_ended`
     * rises, so a flush that sees its sync ended sees the error. */
    pthread_mutex_t sync_lock;
    _Atomic uint64_t syncs_begun, syncs_ended;
    atomic_int sync_error;
};

enum flush_step {
    FLUSH_WAITS, /* for another's sync; only if it may not block */
    FLUSH_SYNCS, /* this thread must sync the file, and call file_apply_result */
    FLUSH_IS_DONE
};

void file_receive_flush(const struct file *file, struct io_command *command);
enum flush_step file_step_flush(struct file *file, struct io_command *command, bool may_block);

/* Takes the result of one attempt at the rest of a command: bytes, or minus errno. False if it
 * needs another. */
bool file_apply_result(struct file *file, struct io_command *command, int64_t result);

/* Each is NULL on failure, with errno set. */
struct io_engine *uring_create(struct file *file, uint32_t depth);
struct io_engine *workers_create(struct file *file, peal_queue *queue);

#endif
