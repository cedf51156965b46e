/* Finishing the writes of devices that are still open when the process exits. Nothing of the
 * program's is freed or stopped, since other threads may still be at work. */
#include <stdlib.h>
#include <unistd.h>

#include "base/exit.h"
#include "base/log.h"
#include "queue/explain.h"
#include "queue/finish.h"

#define LOCK_TIMEOUT (5 * SECOND)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the list */
static peal_device *devices;
static int exit_status;

static void note_status(int status, void *unused)
{
    (void)unused;
    exit_status = status;
}

/* The devices are the parent's, and so may be the lock. */
static void forget_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    devices = NULL;
}

static bool finish_devices(void);

static void register_handlers(void)
{
    exit_set_saver(finish_devices);
    on_exit(note_status, NULL);
    pthread_atfork(NULL, NULL, forget_in_child);
}

void exit_remember(peal_device *device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
    pthread_mutex_lock(&lock);
    device->next = devices;
    devices = device;
    pthread_mutex_unlock(&lock);
}

void exit_forget(peal_device *device)
{
    pthread_mutex_lock(&lock);
    peal_device **link = &devices;
    while (*link && *link != device)
        link = &(*link)->next;
    if (*link)
        *link = device->next;
    pthread_mutex_unlock(&lock);
}

/* A signal handler may have called exit while its thread held the lock. */
static bool lock_at_exit(pthread_mutex_t *mutex)
{
    struct timespec deadline = clock_timespec(clock_read(CLOCK_REALTIME) + LOCK_TIMEOUT);
    if (pthread_mutex_timedlock(mutex, &deadline) == 0)
        return true;
    log_line("exit: writes may be lost, since a call on a device has not returned");
    return false;
}

/* A flush on any queue covers the device. If every usable queue is full of requests, it makes a new
 * queue, since the owners of those requests may still end them. */
static bool flush(peal_device *device)
{
    peal_status status = PEAL_ERR_FULL;
    peal_queue *queue;
    uint64_t timeout_ns = 0;
    for (queue = device->queues; queue && status == PEAL_ERR_FULL; queue = queue->next) {
        timeout_ns = size_max(timeout_ns, queue->flush_ns);
        if (!queue->on_gpu && !queue->takes_no_flush)
            status = finish_with_flush(queue);
    }
    if (status == PEAL_ERR_FULL &&
        pair_add(device, &(peal_queue_options){.depth = 1}, &queue) == PEAL_OK) {
        queue->flush_ns = timeout_ns;
        status = finish_with_flush(queue);
        if (status != PEAL_ERR_TIMEOUT)
            pair_remove(queue); /* or another thread's close would find a queue left over */
    }
    if (status == PEAL_ERR_FULL)
        log_line("exit: %s: writes may not be durable: no queue has room for a flush",
                 device->name);
    return status == PEAL_OK;
}

static bool finish_device(peal_device *device)
{
    bool failed = false, used = false;
    for (peal_queue *queue = device->queues; queue; queue = queue->next) {
        if (queue->on_gpu) { /* CUDA may not be called once main has returned */
            log_line("exit: %s: a GPU's writes may be lost; close the device first", device->name);
            failed = true;
            continue;
        }
        /* A signal handler that calls exit may have stopped this queue halfway through a command.
         * The other queues' writes, and its own earlier ones, can still be saved. */
        if (finish_commands(queue) != PEAL_CAUSE_NONE)
            failed = queue->takes_no_flush = true;
        failed |= finish_finds_failure(queue, false);
        used |= PEALQ_LOAD(&queue->state.commands, relaxed) != 0;
    }
    return (!used || flush(device)) && !failed;
}

static bool finish_devices(void)
{
    explain_routine = "exit";
    if (!lock_at_exit(&lock))
        return false;
    bool finished = true;
    for (peal_device *device = devices; device; device = device->next) {
        bool locked = lock_at_exit(&device->lock);
        finished &= locked && finish_device(device);
        if (locked)
            pthread_mutex_unlock(&device->lock);
    }
    pthread_mutex_unlock(&lock);
    return finished;
}

/* The priority puts it after the program's exit handlers and destructors, and after the job's last
 * handlers, any of which may write. */
__attribute__((destructor(101))) static void finish_at_exit(void)
{
    if (finish_devices() || exit_status != 0)
        return;
    exit_flush_streams();
    _exit(EXIT_FAILURE);
}
