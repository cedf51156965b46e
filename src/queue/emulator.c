#include "queue/emulator.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/descriptor.h"
#include "queue/backoff.h"
#include "queue/explain.h"

#define SPIN_TIME (12 * MICROSECOND) /* longer than a context switch between callers */
#define MAX_SLEEP (500 * MICROSECOND)

enum {
    INVALID_OPCODE = 0x001,
    INVALID_FIELD = 0x002
};

struct emulator {
    peal_queue *queue;
    struct io_engine *engine;
    atomic_bool stopping; /* relaxed: the write to `wake_fd` that follows orders it */
    uint64_t blocks;
    uint32_t fetched, posted; /* counts since the start */
    uint32_t room;   /* completion slots known to be free, and not reserved for a command */
    unsigned misses; /* idle periods since spinning last found work */
    struct io_command *unused;
    struct io_command commands[];
};

static uint32_t decode(const struct emulator *emulator, struct io_command *command)
{
    const struct pealq *state = &emulator->queue->state;
    const struct pealq_sqe *sqe = &command->sqe;
    if (sqe->opcode == PEAL_COMMAND_FLUSH)
        return 0;
    if (sqe->opcode > PEAL_COMMAND_READ)
        return INVALID_OPCODE;
    uint64_t block = sqe->words[0] | (uint64_t)sqe->words[1] << 32;
    uint64_t count = (sqe->words[2] & 0xffff) + 1;
    command->data = (char *)(uintptr_t)sqe->prp1;
    command->offset = block << state->block_shift;
    command->size = count << state->block_shift;
    if (command->size > state->max_transfer)
        return INVALID_FIELD;
    if (block > emulator->blocks || count > emulator->blocks - block)
        return PEAL_NVME_OUT_OF_RANGE;
    return sqe->opcode == PEAL_COMMAND_WRITE && !state->writable ? PEAL_NVME_WRITE_PROTECTED : 0;
}

static void post(struct emulator *emulator, struct io_command *command)
{
    const struct pealq *state = &emulator->queue->state;
    struct pealq_cqe *cqe = &state->cq[emulator->posted & (state->slots - 1)];
    uint32_t phase = (emulator->posted++ & state->slots) == 0;
    cqe->result = command->result;
    cqe->submission_head = (uint16_t)(emulator->fetched & (state->slots - 1));
    cqe->queue_id = emulator->queue->id;
    /* Release pairs with pealq_move_head. */
    atomic_store_explicit(&cqe->last, command->sqe.id | phase << 16 | command->status << 17,
                          memory_order_release);
    command->next = emulator->unused;
    emulator->unused = command;
}

/* Acquire pairs with pealq_ring, here and below. */
static uint32_t sqes_waiting(const struct emulator *emulator)
{
    const struct pealq *state = &emulator->queue->state;
    uint32_t tail = atomic_load_explicit(state->tail_doorbell, memory_order_acquire);
    return PEALQ_LOAD(&emulator->stopping, relaxed)
               ? 0
               : (tail - emulator->fetched) & (state->slots - 1);
}

/* A command is fetched only when its completion is sure of a slot. */
static bool has_room(struct emulator *emulator)
{
    const struct pealq *state = &emulator->queue->state;
    if (!emulator->room) {
        uint32_t head = atomic_load_explicit(state->head_doorbell, memory_order_acquire);
        emulator->room = (head - 1 - emulator->fetched) & (state->slots - 1);
    }
    return emulator->room && emulator->unused;
}

static void fetch(struct emulator *emulator)
{
    const struct pealq *state = &emulator->queue->state;
    struct io_command *command = emulator->unused;
    emulator->unused = command->next;
    emulator->room--;
    *command = (struct io_command){.sqe = state->sq[emulator->fetched++ & (state->slots - 1)].sqe};
    command->status = decode(emulator, command);
    if (command->status)
        post(emulator, command);
    else
        emulator->engine->begin(emulator->engine, command);
}

/* True if anything happened. */
static bool work(struct emulator *emulator)
{
    uint32_t fetched = emulator->fetched, posted = emulator->posted;
    for (uint32_t left = sqes_waiting(emulator); left && has_room(emulator); left--)
        fetch(emulator);
    for (struct io_command *command = emulator->engine->advance(emulator->engine), *next; command;
         command = next) {
        next = command->next;
        post(emulator, command);
    }
    if (emulator->posted != posted)
        backoff_serve_sleepers(emulator->queue);
    return emulator->fetched != fetched || emulator->posted != posted;
}

static bool is_finished(const struct emulator *emulator)
{
    return PEALQ_LOAD(&emulator->stopping, relaxed) && emulator->posted == emulator->fetched;
}

/* Neither a GPU's doorbell nor a head doorbell wakes this thread. If it depends on one, it sleeps
 * for only an eighth of its idle time so far. True if it found work instead of sleeping. */
static bool sleep_until_work(struct emulator *emulator, uint64_t idle_ns)
{
    peal_queue *queue = emulator->queue;
    PEALQ_STORE(&queue->emulator_asleep, true, relaxed);
    atomic_thread_fence(memory_order_seq_cst); /* pairs with pealq_wake_controller */
    bool worked = work(emulator);
    if (!worked && !is_finished(emulator)) {
        struct timespec interval = {0, (long)size_min(idle_ns / 8, MAX_SLEEP)};
        bool polls = queue->on_gpu || emulator->engine->polled || sqes_waiting(emulator);
        struct pollfd fds[] = {{queue->wake_fd, POLLIN, 0}, {emulator->engine->fd, POLLIN, 0}};
        eventfd_t count;
        if (ppoll(fds, COUNT_OF(fds), polls ? &interval : NULL, NULL) > 0 && fds[0].revents)
            eventfd_read(queue->wake_fd, &count);
    }
    PEALQ_STORE(&queue->emulator_asleep, false, relaxed);
    return worked;
}

/* A fruitless spin takes the core from the threads that would bring work, so after a few misses
 * only every 16th idle period spins. */
static bool spin_for_work(struct emulator *emulator, uint64_t since)
{
    const struct pealq *state = &emulator->queue->state;
    if (++emulator->misses > 4 && emulator->misses % 16)
        return false;
    do {
        __builtin_prefetch(&state->sq[emulator->fetched & (state->slots - 1)]);
        cpu_relax();
        if (work(emulator)) {
            emulator->misses = 0;
            return true;
        }
    } while (clock_now() - since < SPIN_TIME);
    return false;
}

static void wait_for_work(struct emulator *emulator)
{
    struct pealq_waiter idle = pealq_begin_wait(clock_now(), 0);
    if (spin_for_work(emulator, idle.since))
        return;
    for (bool worked = false; !worked && !is_finished(emulator); worked |= work(emulator)) {
        idle.now = clock_now();
        atomic_store_explicit(&emulator->queue->emulator_yielded, true, memory_order_relaxed);
        worked = !backoff_yield(&idle, NULL) && sleep_until_work(emulator, idle.now - idle.since);
        atomic_store_explicit(&emulator->queue->emulator_yielded, false, memory_order_relaxed);
    }
}

static void *serve(void *argument)
{
    struct emulator *emulator = argument;
    prctl(PR_SET_TIMERSLACK, MICROSECOND);
    while (!is_finished(emulator))
        if (!work(emulator))
            wait_for_work(emulator);
    return NULL;
}

static void discard(peal_queue *queue, struct io_engine *engine)
{
    engine->destroy(engine);
    descriptor_close(queue->wake_fd);
    free(queue->own);
}

peal_status emulator_start(peal_queue *queue, struct io_engine *engine)
{
    struct pealq *state = &queue->state;
    struct emulator *emulator =
        calloc(1, sizeof *emulator + state->depth * sizeof *emulator->commands);
    queue->own = emulator;
    queue->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (!emulator || queue->wake_fd < 0) {
        int error = emulator ? errno : ENOMEM;
        discard(queue, engine);
        return status_of_errno(error);
    }
    const peal_device_info *info = &queue->device->info;
    emulator->queue = queue;
    emulator->engine = engine;
    emulator->blocks = (info->capacity + info->block_size - 1) / info->block_size;
    for (uint32_t i = 0; i < state->depth; i++) {
        emulator->commands[i].next = emulator->unused;
        emulator->unused = &emulator->commands[i];
    }
    const size_t stride = 2 * CACHE_LINE / sizeof(pealq_register);
    state->tail_doorbell = queue->registers;
    state->head_doorbell = queue->registers + stride;
    state->controller_status = queue->registers + 2 * stride;
    PEALQ_STORE(state->controller_status, PEALQ_READY, relaxed);

    peal_status status = queue_thread_start(&queue->thread, serve, emulator);
    if (status != PEAL_OK)
        discard(queue, engine);
    return status;
}

/* It has commands left only if the queue could not be finished. */
peal_status emulator_stop(peal_queue *queue)
{
    struct emulator *emulator = queue->own;
    PEALQ_STORE(&emulator->stopping, true, relaxed);
    PEALQ_STORE(queue->state.controller_status, 0, relaxed);
    eventfd_write(queue->wake_fd, 1);

    struct pealq_waiter waiter = pealq_begin_wait(clock_now(), 0);
    for (bool joined = false; !joined; waiter.now = clock_now()) {
        if (waiter.now - waiter.since >= queue->state.timeout_ns + SECOND)
            return PEAL_ERR_TIMEOUT;
        explain_sleep(queue->device, AWAITED_COMPLETION, &waiter);
        struct timespec soon = clock_timespec(clock_read(CLOCK_REALTIME) + SECOND);
        joined = pthread_timedjoin_np(queue->thread, NULL, &soon) == 0;
        wait_outside_end();
    }
    discard(queue, emulator->engine);
    return PEAL_OK;
}
