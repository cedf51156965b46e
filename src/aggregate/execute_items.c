#include "aggregate/execute_items.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "aggregate/stage.h"
#include "base/log.h"
#include "base/memory.h"
#include "progress/progress.h"

/* Kept runs leave each PE so much memory and address space, for its messages above all. */
#define RESERVE ((size_t)16 << 20)
/* Asking the kernel is slow, so it is asked once for so many bytes. */
#define ALLOWANCE ((size_t)4 << 20)

/* Only the visiting thread uses this. */
static struct {
    size_t allowance;
    bool is_refused;
} keeping;

bool items_relay(struct context *context, const struct records *run)
{
    struct pieces pieces = pieces_of(run, true);
    bool varies = pieces.item_size == ITEM_SIZE_VARIES;
    while (pieces_next(&pieces)) {
        uint32_t endpoint = pieces.row << engine.column_bits | context->column;
        if (endpoint >= engine.n_endpoints)
            return false;
        item_copy(stage_items(context, endpoint, run->key | KEY_FORWARDED, (uint32_t)*run->first,
                              pieces.size, varies),
                  pieces.bytes, pieces.size);
    }
    return pieces.next == pieces.end;
}

void items_begin_keeping(void)
{
    keeping.allowance = BUFFER_MAX; /* so that a visit that keeps little never asks */
    keeping.is_refused = false;
}

/* malloc cannot tell: it succeeds past a cgroup's limit, and under RLIMIT_AS it would leave nothing
 * for the buffers of messages. */
static bool has_memory_to_spare(void)
{
    size_t size = RESERVE + ALLOWANCE;
    if (memory_available() / size_max((size_t)topology()->machine_pes, 1) < size)
        return false;
    void *trial = memory_map_private(size);
    return trial && munmap(trial, size) == 0;
}

static bool may_keep(size_t size)
{
    if (size > keeping.allowance) {
        keeping.is_refused = keeping.is_refused || !has_memory_to_spare();
        if (keeping.is_refused)
            return false;
        keeping.allowance = ALLOWANCE;
    }
    keeping.allowance -= size;
    return true;
}

/* The copy has the form of a batch, so that it is counted like one if the program exits. It comes
 * from malloc because buffer_get cannot fail, and there is no bound on how many are kept. */
static COLD void keep(struct context *context, const struct records *run)
{
    size_t run_size = sizeof(struct run) + run->stride * sizeof *run->first;
    size_t size = sizeof(struct batch_header) + run_size;
    struct buffer *copy = may_keep(sizeof *copy + size) ? malloc(sizeof *copy + size) : NULL;
    if (!copy) {
        container_note_loss(context->number, items_key_handle(run->key));
        return;
    }
    *copy = (struct buffer){.size = (uint32_t)size};
    *header_of(copy) = (struct batch_header){.kind = BATCH_DIRECT};
    memcpy(header_of(copy) + 1, (const struct run *)run->first - 1, run_size);
    buffer_queue_push(&context->kept, copy);
}

bool items_execute(struct context *context, const struct records *run)
{
    const struct container *container = items_container(run);
    if (UNLIKELY(engine.visited == container->handle)) {
        keep(context, run);
        return true;
    }
    struct item_run items = {.context = context->number,
                             .source = (uint32_t)*run->first,
                             .tag = items_key_tag(run->key),
                             .count = *run->first >> 32,
                             .items = (unsigned char *)(run->first + 1),
                             .size = run->payload_size};
    return container->type->handle_run(container->state, &items);
}

bool items_execute_kept(struct context *context)
{
    struct buffer *copy = buffer_queue_pop(&context->kept);
    if (!copy)
        return false;
    struct batch_reader reader = runs_of(copy);
    struct records run;
    context->depth = 1;
    progress_set_in_handler(true);
    if (!batch_next(&reader, &run) || !items_execute(context, &run))
        log_fatal("rejected a malformed batch: its container refused the items");
    progress_set_in_handler(false);
    free(copy);
    return true;
}
