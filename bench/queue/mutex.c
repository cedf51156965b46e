/* The same work through a mutex and condition variables. Each caller has a condition variable of
 * its own, nobody is signalled with the lock held or without need, and the controller takes and
 * completes all waiting commands at once. */
#ifndef BENCH_PORTABLE

#include "job.h"
#include "options.h"
#include "rounds.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>

struct command {
    uint64_t caller, beyond, rest[6]; /* 64 bytes */
};

struct caller {
    alignas(64) pthread_cond_t answered;
    bool done, failed;
};

struct locked_queue {
    pthread_mutex_t lock;
    pthread_cond_t work, room;
    unsigned depth, in_flight, waiting, room_waiters;
    bool controller_idle, closing;
    struct command *filling, *draining; /* `depth` each; the controller swaps them */
    struct caller callers[BENCH_MAX_THREADS];
};

static void *control(void *argument)
{
    struct locked_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (!queue->closing) {
        if (!queue->waiting) {
            queue->controller_idle = true;
            pthread_cond_wait(&queue->work, &queue->lock);
            continue;
        }
        struct command *batch = queue->filling;
        unsigned count = queue->waiting;
        queue->filling = queue->draining;
        queue->draining = batch;
        queue->waiting = 0;
        for (unsigned i = 0; i < count; i++) {
            queue->callers[batch[i].caller].failed = batch[i].beyond;
            queue->callers[batch[i].caller].done = true;
        }
        pthread_mutex_unlock(&queue->lock);
        for (unsigned i = 0; i < count; i++)
            pthread_cond_signal(&queue->callers[batch[i].caller].answered);
        pthread_mutex_lock(&queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

/* Returns whether the command failed. */
static bool execute(struct locked_queue *queue, const struct command *command)
{
    struct caller *caller = &queue->callers[command->caller];
    pthread_mutex_lock(&queue->lock);
    while (queue->in_flight == queue->depth) {
        queue->room_waiters++;
        pthread_cond_wait(&queue->room, &queue->lock);
        queue->room_waiters--;
    }
    queue->in_flight++;
    queue->filling[queue->waiting++] = *command;
    caller->done = false;
    if (queue->controller_idle) {
        queue->controller_idle = false;
        pthread_mutex_unlock(&queue->lock);
        pthread_cond_signal(&queue->work);
        pthread_mutex_lock(&queue->lock);
    }
    while (!caller->done)
        pthread_cond_wait(&caller->answered, &queue->lock);
    queue->in_flight--;
    bool failed = caller->failed, wanted = queue->room_waiters;
    pthread_mutex_unlock(&queue->lock);
    if (wanted)
        pthread_cond_signal(&queue->room);
    return failed;
}

static void issue(struct bench_queue_thread *thread)
{
    do {
        bool beyond = (thread->commands++ + thread->number) % 16 == 0;
        struct command command = {.caller = thread->number, .beyond = beyond};
        thread->wrong += execute(thread->shared, &command) != beyond;
    } while (!*thread->stop);
}

struct bench_sample bench_queue_mutex(const struct bench_queue_load *load)
{
    static struct locked_queue queue;
    struct command *commands = calloc(2 * (size_t)load->depth, sizeof *commands);
    queue = (struct locked_queue){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                                  PTHREAD_COND_INITIALIZER, .depth = load->depth};
    for (unsigned i = 0; i < load->threads; i++)
        pthread_cond_init(&queue.callers[i].answered, NULL);
    if (!commands)
        bench_fail("out of memory");
    queue.filling = commands;
    queue.draining = commands + load->depth;
    pthread_t controller;
    if (pthread_create(&controller, NULL, control, &queue) != 0)
        bench_fail("cannot start a thread");

    uint64_t issued;
    struct bench_sample sample = bench_queue_round(load, issue, &queue, &issued);
    pthread_mutex_lock(&queue.lock);
    queue.closing = true;
    pthread_mutex_unlock(&queue.lock);
    pthread_cond_signal(&queue.work);
    pthread_join(controller, NULL);
    free(commands);
    return sample;
}

#endif
