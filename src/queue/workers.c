/* Carries out a file's orders with pread and pwrite. Each call blocks, so keeping many in flight
 * takes as many threads; they start as they are needed. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "queue/file.h"

#define MAX_WORKERS 64

struct workers {
    struct engine engine;
    struct file *file;
    peal_queue *queue;
    _Atomic(struct order *) finished;
    unsigned in_hand, count; /* orders and threads; the emulator's own */
    pthread_t threads[MAX_WORKERS];

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    struct order *first, **end;
    bool leaving;
};

static int64_t attempt(int fd, const struct order *order)
{
    off_t offset = (off_t)(order->offset + order->done);
    ssize_t result;
    if (order->entry.opcode == PEAL_COMMAND_READ)
        result = pread(fd, order->data + order->done, order->size - order->done, offset);
    else if (order->entry.opcode == PEAL_COMMAND_WRITE)
        result = pwrite(fd, order->data + order->done, order->size - order->done, offset);
    else
        result = fdatasync(fd);
    return result < 0 ? -errno : result;
}

/* NULL when it is time to leave. */
static struct order *take(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    while (!workers->first && !workers->leaving)
        pthread_cond_wait(&workers->changed, &workers->lock);
    struct order *order = workers->first;
    if (order) {
        workers->first = order->next;
        if (!workers->first)
            workers->end = &workers->first;
    }
    pthread_mutex_unlock(&workers->lock);
    return order;
}

static void carry_out(struct file *file, struct order *order)
{
    if (order->entry.opcode == PEAL_COMMAND_FLUSH &&
        file_step_flush(file, order, true) == FLUSH_IS_SETTLED)
        return;
    while (!file_settle(file, order, attempt(file->fd, order)))
        continue;
}

static void *work(void *argument)
{
    struct workers *workers = argument;
    for (struct order *order; (order = take(workers));) {
        carry_out(workers->file, order);
        struct order *others = workers->finished;
        do
            order->next = others;
        while (!atomic_compare_exchange_weak(&workers->finished, &others, order));
        pealq_wake_controller(&workers->queue->state);
    }
    return NULL;
}

static bool hire(struct workers *workers)
{
    bool hired = thread_start(&workers->threads[workers->count], work, workers) == PEAL_OK;
    workers->count += hired;
    return hired;
}

static void begin(struct engine *engine, struct order *order)
{
    struct workers *workers = (struct workers *)engine;
    if (order->entry.opcode == PEAL_COMMAND_FLUSH)
        file_receive_flush(workers->file, order);
    pthread_mutex_lock(&workers->lock);
    *workers->end = order;
    workers->end = &order->next;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->changed);
    if (++workers->in_hand > workers->count && workers->count < MAX_WORKERS)
        hire(workers);
}

static struct order *advance(struct engine *engine)
{
    struct workers *workers = (struct workers *)engine;
    struct order *finished = workers->finished ? atomic_exchange(&workers->finished, NULL) : NULL;
    for (const struct order *order = finished; order; order = order->next)
        workers->in_hand--;
    return finished;
}

static void destroy(struct engine *engine)
{
    struct workers *workers = (struct workers *)engine;
    pthread_mutex_lock(&workers->lock);
    workers->leaving = true;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->changed);
    for (unsigned i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

struct engine *workers_create(struct file *file, peal_queue *queue)
{
    struct workers *workers = calloc(1, sizeof *workers);
    if (!workers)
        return NULL;
    workers->engine = (struct engine){begin, advance, destroy, .fd = -1};
    workers->file = file;
    workers->queue = queue;
    workers->end = &workers->first;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    if (hire(workers))
        return &workers->engine;
    destroy(&workers->engine);
    return NULL;
}
