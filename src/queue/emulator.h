/* The controller's side of a queue pair, emulated by a host thread. An I/O engine does the work. */
#ifndef PEAL_QUEUE_EMULATOR_H
#define PEAL_QUEUE_EMULATOR_H

#include "queue/device.h"

/* A fetched command that has passed the checks. */
struct io_command {
    struct pealq_sqe sqe;
    char *data; /* these three describe what is still to be transferred */
    uint64_t offset;
    size_t size;
    uint64_t syncs_before;   /* for a file's flush: the syncs begun before it came */
    uint32_t status, result; /* 0 unless the engine sets them */
    struct io_command *next;
};

/* First in, first out; empty when zeroed. */
struct io_list {
    struct io_command *first, *last;
};

static inline void io_list_push(struct io_list *list, struct io_command *command)
{
    command->next = NULL;
    *(list->first ? &list->last->next : &list->first) = command;
    list->last = command;
}

/* Called by the emulator's thread only, but for `destroy`. */
struct io_engine {
    void (*begin)(struct io_engine *engine, struct io_command *command);
    /* Starts what has begun, without waiting. Returns a list of the commands that have finished. */
    struct io_command *(*advance)(struct io_engine *engine);
    void (*destroy)(struct io_engine *engine); /* with no command pending */
    int fd;      /* readable when a command has finished; or -1, and see pealq_wake_controller */
    bool polled; /* it needs a call of `advance` soon, whatever happens */
};

/* Takes the engine, even if it fails. */
peal_status emulator_start(peal_queue *queue, struct io_engine *engine);
peal_status emulator_stop(peal_queue *queue);

#endif
