#include "core/farewell.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/signals.h"
#include "base/wait.h"
#include "core/message.h"
#include "transport/hosts.h"

#define PATIENCE (300 * MILLISECOND)

static atomic_int answers;

static void *flush_all(void *unused)
{
    (void)fflush(stdout);
    (void)fflush(NULL);
    return unused;
}

void farewell_flush(void)
{
    pthread_t thread;
    sigset_t signals = signals_block();
    int error = pthread_create(&thread, NULL, flush_all, NULL);
    signals_restore(&signals);
    if (error)
        return;
    for (uint64_t start = clock_now(); clock_now() - start < PATIENCE; usleep(100))
        if (pthread_tryjoin_np(thread, NULL) == 0)
            return;
    pthread_detach(thread);
}

static void handle_farewell(struct buffer *message)
{
    farewell_flush();
    message_send(message->pe, MESSAGE_FLUSHED, message);
}

static void handle_flushed(struct buffer *message)
{
    answers++;
    buffer_put(message);
}

void farewell_open(void)
{
    message_handle(MESSAGE_FAREWELL, handle_farewell);
    message_handle(MESSAGE_FLUSHED, handle_flushed);
}

void farewell_announce(void)
{
    uint64_t deadline = clock_now() + PATIENCE;
    for (int pe = 0; pe < hosts.n_pes && clock_now() < deadline; pe++)
        if (pe != hosts.pe)
            message_send(pe, MESSAGE_FAREWELL, buffer_get(0));
    struct waiter waiter = {.what = "the job's exit", .on_memory = true};
    while (answers < hosts.n_pes - 1 && clock_now() < deadline)
        wait_step(&waiter);
}
