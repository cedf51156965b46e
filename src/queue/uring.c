/* Carries out a file's commands through io_uring. */
#include <errno.h>

#include "queue/file.h"

#ifdef PEAL_HAVE_LIBURING

#include <liburing.h>
#include <stdlib.h>

/* The kernel holds a batch back until all of it is prepared, and the disk idles meanwhile. */
#define BATCH 4

struct uring {
    struct io_engine engine;
    struct file *file;
    struct io_uring ring;
    struct io_list flushes; /* those that wait for the sync lock, oldest first */
};

/* The ring has an entry for every command, so it is never full. */
static void attempt(struct uring *uring, struct io_command *command)
{
    struct io_uring_sqe *sqe = io_uring_get_sqe(&uring->ring);
    int fd = uring->file->fd;
    if (command->sqe.opcode == PEAL_COMMAND_READ)
        io_uring_prep_read(sqe, fd, command->data, (unsigned)command->size, command->offset);
    else if (command->sqe.opcode == PEAL_COMMAND_WRITE)
        io_uring_prep_write(sqe, fd, command->data, (unsigned)command->size, command->offset);
    else
        io_uring_prep_fsync(sqe, fd, IORING_FSYNC_DATASYNC);
    io_uring_sqe_set_data(sqe, command);
    if (io_uring_sq_ready(&uring->ring) >= BATCH)
        io_uring_submit(&uring->ring);
}

static void begin(struct io_engine *engine, struct io_command *command)
{
    struct uring *uring = (struct uring *)engine;
    if (command->sqe.opcode != PEAL_COMMAND_FLUSH) {
        attempt(uring, command);
        return;
    }
    file_receive_flush(uring->file, command);
    io_list_push(&uring->flushes, command);
}

static void step_flushes(struct uring *uring, struct io_list *finished)
{
    for (struct io_command *command; (command = uring->flushes.first);) {
        enum flush_step step = file_step_flush(uring->file, command, false);
        if (step == FLUSH_WAITS)
            break;
        uring->flushes.first = command->next;
        if (step == FLUSH_SYNCS) {
            attempt(uring, command);
            io_uring_submit(&uring->ring);
        } else {
            io_list_push(finished, command);
        }
    }
}

static struct io_command *advance(struct io_engine *engine)
{
    struct uring *uring = (struct uring *)engine;
    if (io_uring_sq_ready(&uring->ring))
        io_uring_submit(&uring->ring);

    struct io_list finished = {0};
    for (struct io_uring_cqe *result; io_uring_peek_cqe(&uring->ring, &result) == 0;) {
        struct io_command *command = io_uring_cqe_get_data(result);
        if (file_apply_result(uring->file, command, result->res))
            io_list_push(&finished, command);
        else
            attempt(uring, command);
        io_uring_cqe_seen(&uring->ring, result);
    }
    step_flushes(uring, &finished);
    /* Poll while entries are unsubmitted, or while flushes wait for a sync that may be another
     * queue's. */
    engine->polled = io_uring_sq_ready(&uring->ring) || uring->flushes.first;
    return finished.first;
}

static void destroy(struct io_engine *engine)
{
    io_uring_queue_exit(&((struct uring *)engine)->ring);
    free(engine);
}

static int set_up(struct io_uring *ring, uint32_t depth)
{
#ifdef IORING_SETUP_COOP_TASKRUN
    /* Since Linux 5.19, completions need not interrupt a thread that polls for them. */
    if (io_uring_queue_init(depth, ring, IORING_SETUP_COOP_TASKRUN | IORING_SETUP_TASKRUN_FLAG) ==
        0)
        return 0;
#endif
    return io_uring_queue_init(depth, ring, 0);
}

/* A sandbox may allow the set-up and forbid the rest, and Linux before 5.6 has no plain reads. */
static bool is_usable(struct io_uring *ring)
{
    if (!(ring->features & IORING_FEAT_RW_CUR_POS))
        return false;
    struct io_uring_cqe *result;
    io_uring_prep_nop(io_uring_get_sqe(ring));
    if (io_uring_submit(ring) != 1 || io_uring_wait_cqe(ring, &result) != 0)
        return false;
    io_uring_cqe_seen(ring, result);
    return true;
}

struct io_engine *uring_create(struct file *file, uint32_t depth)
{
    struct uring *uring = calloc(1, sizeof *uring);
    if (!uring)
        return NULL;
    int error = set_up(&uring->ring, depth);
    if (!error && !is_usable(&uring->ring)) {
        io_uring_queue_exit(&uring->ring);
        error = -ENOSYS;
    }
    if (error) {
        free(uring);
        errno = -error;
        return NULL;
    }
    uring->engine = (struct io_engine){begin, advance, destroy, .fd = uring->ring.ring_fd};
    uring->file = file;
    return &uring->engine;
}

#else

struct io_engine *uring_create(struct file *file, uint32_t depth)
{
    (void)file, (void)depth;
    errno = ENOSYS;
    return NULL;
}

#endif
