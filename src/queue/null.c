/* The controller that does nothing, to measure the queue itself. */
#include <stdlib.h>

#include "queue/emulator.h"

struct null_engine {
    struct io_engine engine;
    struct io_list begun;
};

static void begin(struct io_engine *engine, struct io_command *command)
{
    io_list_push(&((struct null_engine *)engine)->begun, command);
}

static struct io_command *advance(struct io_engine *engine)
{
    struct null_engine *null = (struct null_engine *)engine;
    struct io_command *finished = null->begun.first;
    null->begun.first = NULL;
    return finished;
}

static void destroy(struct io_engine *engine)
{
    free(engine);
}

static peal_status start(peal_queue *queue)
{
    struct null_engine *null = malloc(sizeof *null);
    if (!null)
        return PEAL_ERR_MEMORY;
    *null = (struct null_engine){.engine = {begin, advance, destroy, .fd = -1}};
    return emulator_start(queue, &null->engine);
}

static peal_status open_null(peal_device *device, const char *name,
                             const peal_device_options *options)
{
    (void)name, (void)options;
    device->info.capacity = UINT64_C(1) << 40;
    return PEAL_OK;
}

const struct controller null_controller = {
    .open = open_null, .start = start, .stop = emulator_stop};
