/* Carries out a file's commands with pread and pwrite. Each call blocks, so keeping many in flight
 * takes as many threads; they start as they are needed. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "queue/file.h"

#define MAX_WORKERS 64

struct workers {
    struct io_engine engine;
    struct file *file;
    peal_queue *queue;
    /* A lock-free stack. Release in `work` pairs with acquire in `advance`. */
    _Atomic(struct io_command *) finished;
    unsigned pending, count; /* commands and threads; only the emulator's thread uses them */
    pthread_t threads[MAX_WORKERS];

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    struct io_list waiting;
    bool stopping;
};

static int64_t attempt(int fd, const struct io_command *command)
{
    ssize_t result;
    if (command->sqe.opcode == PEAL_COMMAND_READ)
        result = pread(fd, command->data, command->size, (off_t)command->offset);
    else if (command->sqe.opcode == PEAL_COMMAND_WRITE)
        result = pwrite(fd, command->data, command->size, (off_t)command->offset);
    else
        result = fdatasync(fd);
    return result < 0 ? -errno : result;
}

/* NULL when the worker is to stop. */
static struct io_command *take(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    while (!workers->waiting.first && !workers->stopping)
        pthread_cond_wait(&workers->changed, &workers->lock);
    struct io_command *command = workers->waiting.first;
    if (command)
        workers->waiting.first = command->next;
    pthread_mutex_unlock(&workers->lock);
    return command;
}

static void carry_out(struct file *file, struct io_command *command)
{
    if (command->sqe.opcode == PEAL_COMMAND_FLUSH &&
        file_step_flush(file, command, true) == FLUSH_IS_DONE)
        return;
    while (!file_apply_result(file, command, attempt(file->fd, command)))
        continue;
}

static void *work(void *argument)
{
    struct workers *workers = argument;
    for (struct io_command *command; (command = take(workers));) {
        carry_out(workers->file, command);
        struct io_command *others = PEALQ_LOAD(&workers->finished, relaxed);
        do
            command->next = others;
        while (!atomic_compare_exchange_weak_explicit(&workers->finished, &others, command,
                                                      memory_order_release, memory_order_relaxed));
        pealq_wake_controller(&workers->queue->state);
    }
    return NULL;
}

static bool start_worker(struct workers *workers)
{
    bool started = queue_thread_start(&workers->threads[workers->count], work, workers) == PEAL_OK;
    workers->count += started;
    return started;
}

static void begin(struct io_engine *engine, struct io_command *command)
{
    struct workers *workers = (struct workers *)engine;
    if (command->sqe.opcode == PEAL_COMMAND_FLUSH)
        file_receive_flush(workers->file, command);
    pthread_mutex_lock(&workers->lock);
    io_list_push(&workers->waiting, command);
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->changed);
    if (++workers->pending > workers->count && workers->count < MAX_WORKERS)
        start_worker(workers);
}

static struct io_command *advance(struct io_engine *engine)
{
    struct workers *workers = (struct workers *)engine;
    struct io_command *finished = PEALQ_LOAD(&workers->finished, relaxed)
                                      ? PEALQ_APPLY(exchange, &workers->finished, NULL, acquire)
                                      : NULL;
    for (const struct io_command *command = finished; command; command = command->next)
        workers->pending--;
    return finished;
}

static void destroy(struct io_engine *engine)
{
    struct workers *workers = (struct workers *)engine;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->changed);
    for (unsigned i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

struct io_engine *workers_create(struct file *file, peal_queue *queue)
{
    struct workers *workers = calloc(1, sizeof *workers);
    if (!workers)
        return NULL;
    workers->engine = (struct io_engine){begin, advance, destroy, .fd = -1};
    workers->file = file;
    workers->queue = queue;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    if (start_worker(workers))
        return &workers->engine;
    destroy(&workers->engine);
    return NULL;
}
