/* Controllers for the tests: one that reorders and delays, and one that the test plays itself. */
#include "support.h"

_Atomic uint64_t shuffler_fetched, shuffler_served, shuffler_reordered;
atomic_bool shuffler_stopped;

struct shuffler {
    struct io_engine engine;
    char *disk;
    uint64_t seed, asleep_until;
    uint32_t held;
    struct io_command *commands[];
};

/* Follows the entry's pointers as a device would, a page at a time. */
static void transfer(char *disk, const struct io_command *command)
{
    const uint64_t *next = NULL;
    uint64_t address = command->sqe.prp1;
    for (size_t done = 0; done < command->size;) {
        size_t size = size_min(PEALQ_PAGE - address % PEALQ_PAGE, command->size - done);
        if (command->sqe.opcode == PEAL_COMMAND_READ)
            memcpy((void *)address, disk + command->offset + done, size);
        else
            memcpy(disk + command->offset + done, (void *)address, size);
        done += size;
        if (!next && command->size - done > PEALQ_PAGE)
            next = (const uint64_t *)command->sqe.prp2;
        if (done < command->size)
            address = next ? *next++ : command->sqe.prp2;
    }
}

static void shuffler_begin(struct io_engine *engine, struct io_command *command)
{
    struct shuffler *shuffler = (struct shuffler *)engine;
    for (uint32_t i = 0; i < shuffler->held; i++)
        if (shuffler->commands[i]->sqe.id == command->sqe.id)
            abort(); /* an identifier is in flight twice */
    shuffler->commands[shuffler->held++] = command;
    shuffler_fetched++;
}

/* Now and then it pauses for long enough that waiters fall asleep. */
static struct io_command *shuffler_advance(struct io_engine *engine)
{
    struct shuffler *shuffler = (struct shuffler *)engine;
    struct io_command *finished = NULL;
    while (shuffler->held && !shuffler_stopped && clock_now() >= shuffler->asleep_until &&
           random_next(&shuffler->seed) % 4) {
        uint32_t chosen = random_next(&shuffler->seed) % shuffler->held;
        struct io_command *command = shuffler->commands[chosen];
        for (uint32_t i = chosen; i + 1 < shuffler->held; i++)
            shuffler->commands[i] = shuffler->commands[i + 1];
        shuffler->held--;
        transfer(shuffler->disk, command);
        command->next = finished;
        finished = command;
        shuffler_served++;
        shuffler_reordered += chosen > 0;
        if (random_next(&shuffler->seed) % 128 == 0)
            shuffler->asleep_until = clock_now() + random_next(&shuffler->seed) % MILLISECOND;
    }
    engine->polled = shuffler->held;
    return finished;
}

static void shuffler_destroy(struct io_engine *engine)
{
    free(engine);
}

static peal_status shuffler_start(peal_queue *queue)
{
    struct shuffler *shuffler = calloc(1, sizeof *shuffler + queue->state.depth * sizeof(void *));
    if (!shuffler)
        return PEAL_ERR_MEMORY;
    shuffler->engine =
        (struct io_engine){shuffler_begin, shuffler_advance, shuffler_destroy, .fd = -1};
    shuffler->disk = queue->device->own;
    shuffler->seed = (uint64_t)queue->id << 32;
    return emulator_start(queue, &shuffler->engine);
}

static peal_status open_any(peal_device *device, const char *name,
                            const peal_device_options *options)
{
    (void)name, (void)options;
    device->info.capacity = 1 << 20;
    return PEAL_OK;
}

static peal_status close_any(peal_device *device)
{
    free(device->own);
    return PEAL_OK;
}

static peal_device *open_controller(const struct controller *controller, const peal_gpu *gpu)
{
    peal_device_options options = {sizeof options, .flags = PEAL_DEVICE_WRITE, .gpu = gpu,
                                   .gpu_ordinal = 3};
    peal_device *device;
    assert_ok(device_open(controller, "a test's device", &options, &device));
    return device;
}

peal_device *open_shuffler(size_t size, uint32_t max_transfer, const peal_gpu *gpu)
{
    static const struct controller shuffler = {open_any, close_any, shuffler_start, emulator_stop,
                                               .needs_lists = true};
    peal_device *device = open_controller(&shuffler, gpu);
    device->info.capacity = size;
    device->info.max_transfer = max_transfer;
    device->own = malloc(size);
    if (!device->own)
        abort();
    disk_fill(device->own, 0, size, 0);
    shuffler_fetched = 0;
    shuffler_served = 0;
    shuffler_reordered = 0;
    return device;
}

enum manual_register {
    TAIL,
    HEAD,
    STATUS,
    FETCHED,
    POSTED
};

static peal_status manual_start(peal_queue *queue)
{
    queue->state.tail_doorbell = &queue->registers[TAIL];
    queue->state.head_doorbell = &queue->registers[HEAD];
    queue->state.controller_status = &queue->registers[STATUS];
    queue->registers[STATUS] = PEALQ_READY;
    return PEAL_OK;
}

static peal_status manual_stop(peal_queue *queue)
{
    (void)queue;
    return PEAL_OK;
}

peal_device *open_manual(const peal_gpu *gpu)
{
    static const struct controller manual = {open_any, close_any, manual_start, .stop = manual_stop,
                                             .aborts = true};
    return open_controller(&manual, gpu);
}

void manual_reset(peal_device *device)
{
    for (peal_queue *queue = device->queues; queue; queue = queue->next)
        queue->registers[STATUS] = 0;
}

uint32_t manual_waiting(peal_queue *queue)
{
    return (queue->registers[TAIL] - queue->registers[FETCHED]) % queue->state.slots;
}

struct pealq_sqe manual_fetch(peal_queue *queue)
{
    assert_true(manual_waiting(queue));
    return queue->state.sq[queue->registers[FETCHED]++ % queue->state.slots].sqe;
}

void manual_post(peal_queue *queue, uint32_t id, uint32_t status, uint32_t result)
{
    uint32_t slots = queue->state.slots, position = queue->registers[POSTED]++;
    assert_int_not_equal((position + 1) % slots, queue->registers[HEAD]);
    struct pealq_cqe *cqe = &queue->state.cq[position % slots];
    cqe->result = result;
    cqe->last = id | (position / slots % 2 == 0) << 16 | status << 17;
}
