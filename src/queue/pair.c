/* Laying out a queue pair, in the host's memory or a GPU's, and looking into it from the host. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/options.h"
#include "queue/explain.h"

#define DEFAULT_DEPTH 255U
#define DEFAULT_TIMEOUT (30 * SECOND)
#define MAX_TIMEOUT (UINT64_C(1) << 62) /* over a century; deadlines do not overflow */

static size_t sequences_offset(const struct pealq *state)
{
    return state->depth * sizeof(struct pealq_record);
}

static size_t vacant_offset(const struct pealq *state)
{
    return sequences_offset(state) + round_up(state->slots * sizeof(pealq_atomic32), CACHE_LINE);
}

static size_t tables_size(const struct pealq *state)
{
    return vacant_offset(state) +
           round_up((state->depth + 31) / 32 * sizeof(pealq_atomic32), CACHE_LINE);
}

static void place_tables(struct pealq *state, char *tables)
{
    state->records = (struct pealq_record *)tables;
    state->sequences = (pealq_atomic32 *)(tables + sequences_offset(state));
    state->vacant = (pealq_atomic32 *)(tables + vacant_offset(state));
}

/* The counters start two laps before they wrap, so that any bug in wrapping shows early. */
static peal_status make_tables(peal_queue *queue)
{
    struct pealq *state = &queue->state;
    queue->tables = aligned_alloc(CACHE_LINE, tables_size(state));
    if (!queue->tables)
        return PEAL_ERR_MEMORY;
    memset(queue->tables, 0, tables_size(state));
    place_tables(state, queue->tables);
    uint32_t start = 0 - 2 * state->slots;
    atomic_init(&state->tickets, start);
    atomic_init(&state->tail, start);
    atomic_init(&state->head, start);
    for (uint32_t slot = 0; slot < state->slots; slot++)
        atomic_init(&state->sequences[slot], start + slot - state->slots);
    for (uint32_t id = 0; id < state->depth; id += 32)
        atomic_init(&state->vacant[id / 32], ~0U >> (32 - size_min(32, state->depth - id)));
    return PEAL_OK;
}

static peal_status make_rings(peal_queue *queue, bool pinned)
{
    struct pealq *state = &queue->state;
    size_t cq = round_up(state->slots * sizeof(struct pealq_sqe), PEALQ_PAGE);
    size_t registers = cq + round_up(state->slots * sizeof(struct pealq_cqe), PEALQ_PAGE);
    size_t lists = registers + PEALQ_PAGE;
    size_t size = lists + (size_t)state->depth * state->list_length * sizeof *state->lists;
    peal_status status = dma_create(queue->device, size, pinned, &queue->rings);
    if (status != PEAL_OK)
        return status;
    char *start = queue->rings->start;
    state->sq = (union pealq_slot *)start;
    state->cq = (struct pealq_cqe *)(start + cq);
    queue->registers = (pealq_register *)(start + registers);
    if (state->list_length) {
        state->lists = (uint64_t *)(start + lists);
        state->lists_bus = queue->rings->bus + lists;
    }
    return PEAL_OK;
}

peal_status pair_create(peal_device *device, const peal_queue_options *options, peal_queue **made)
{
    peal_queue *queue = aligned_alloc(CACHE_LINE, sizeof *queue);
    if (!queue)
        return PEAL_ERR_MEMORY;
    memset(queue, 0, sizeof *queue);
    queue->device = device;
    struct pealq *state = &queue->state;
    state->version = PEALQ_VERSION;
    state->device = device->serial;
    state->timeout_ns = options->timeout_ns ? size_min((uint64_t)options->timeout_ns, MAX_TIMEOUT)
                                            : DEFAULT_TIMEOUT;
    /* A short time-out is chosen for latency, and must not make a close lose or doubt writes. A
     * flush may have gigabytes of the page cache to write. */
    queue->finish_ns = state->timeout_ns + SECOND;
    queue->flush_ns = size_max(state->timeout_ns, DEFAULT_TIMEOUT);
    state->depth = options->depth;
    state->slots = 2U << (31 - __builtin_clz(options->depth));
    state->namespace_id = device->namespace_id;
    state->block_shift = (uint8_t)__builtin_ctz(device->info.block_size);
    state->max_transfer = device->info.max_transfer;
    state->list_length = device->controller->needs_lists ? state->max_transfer / PEALQ_PAGE : 0;
    state->writable = device->info.flags & PEAL_DEVICE_WRITE;

    bool for_gpu = options->flags & PEAL_QUEUE_GPU;
    peal_status status = make_tables(queue);
    if (status == PEAL_OK)
        status = make_rings(queue, for_gpu);
    if (status == PEAL_OK && for_gpu) {
        queue->on_gpu =
            device->gpu.allocate(device->gpu_ordinal, sizeof *state + tables_size(state));
        status = queue->on_gpu ? PEAL_OK : PEAL_ERR_MEMORY;
    }
    if (status == PEAL_OK)
        *made = queue;
    else
        pair_destroy(queue);
    return status;
}

void pair_destroy(peal_queue *queue)
{
    peal_device *device = queue->device;
    if (queue->on_gpu)
        device->gpu.release(device->gpu_ordinal, queue->on_gpu);
    if (queue->rings)
        dma_destroy(device, queue->rings);
    free(queue->tables);
    free(queue);
}

static bool gpu_copy(const peal_queue *queue, void *target, const void *source, size_t size)
{
    return queue->device->gpu.copy(queue->device->gpu_ordinal, target, source, size);
}

static char *tables_on_gpu(const peal_queue *queue)
{
    return (char *)(queue->on_gpu + 1);
}

static pealq_register *register_on_gpu(const peal_queue *queue, pealq_register *address)
{
    return (pealq_register *)((uintptr_t)address + queue->gpu_register_offset);
}

static bool upload(peal_queue *queue)
{
    struct pealq copy = queue->state;
    place_tables(&copy, tables_on_gpu(queue));
    copy.tail_doorbell = register_on_gpu(queue, copy.tail_doorbell);
    copy.head_doorbell = register_on_gpu(queue, copy.head_doorbell);
    copy.controller_status = register_on_gpu(queue, copy.controller_status);
    return gpu_copy(queue, queue->on_gpu, &copy, sizeof copy) &&
           gpu_copy(queue, tables_on_gpu(queue), queue->tables, tables_size(&copy));
}

/* Only the counters are replaced, since the controller's thread reads the rest of the state.
 * Relaxed: no other thread uses them now. */
static bool download(peal_queue *queue)
{
    struct pealq copy, *state = &queue->state;
    if (!gpu_copy(queue, &copy, queue->on_gpu, sizeof copy) ||
        !gpu_copy(queue, queue->tables, tables_on_gpu(queue), tables_size(state)))
        return false;
    PEALQ_STORE(&state->abandoned, PEALQ_LOAD(&copy.abandoned, relaxed), relaxed);
    PEALQ_STORE(&state->tickets, PEALQ_LOAD(&copy.tickets, relaxed), relaxed);
    PEALQ_STORE(&state->tail, PEALQ_LOAD(&copy.tail, relaxed), relaxed);
    PEALQ_STORE(&state->head, PEALQ_LOAD(&copy.head, relaxed), relaxed);
    PEALQ_STORE(&state->commands, PEALQ_LOAD(&copy.commands, relaxed), relaxed);
    PEALQ_STORE(&state->late_failures, PEALQ_LOAD(&copy.late_failures, relaxed), relaxed);
    return true;
}

bool pair_take_back(peal_queue *queue)
{
    peal_device *device = queue->device;
    struct pealq_waiter waiter = pealq_begin_wait(clock_now(), 0);
    explain_sleep(device, AWAITED_KERNELS, &waiter);
    bool idle = device->gpu.synchronize(device->gpu_ordinal);
    wait_outside_end();
    pthread_mutex_lock(&device->lock); /* pair_touches uses the tables too */
    bool taken = queue->taken_back = idle && download(queue);
    pthread_mutex_unlock(&device->lock);
    return taken;
}

/* The device's list is in order of identifiers. Returns where the lowest unused one belongs. */
static peal_queue **find_gap(peal_device *device, uint32_t *id)
{
    peal_queue **link = &device->queues;
    for (*id = 1; *link && (*link)->id == *id; ++*id)
        link = &(*link)->next;
    return link;
}

peal_status pair_add(peal_device *device, const peal_queue_options *options, peal_queue **added)
{
    uint32_t id;
    peal_queue *queue, **link = find_gap(device, &id);
    if (id > device->info.max_queues || options->depth > device->info.max_depth)
        return PEAL_ERR_LIMIT;
    peal_status status = pair_create(device, options, &queue);
    if (status != PEAL_OK)
        return status;
    queue->id = (uint16_t)id;
    status = device->controller->start(queue);
    if (status != PEAL_OK) {
        pair_destroy(queue);
        return status;
    }
    queue->next = *link;
    *link = queue;
    if (queue->on_gpu && !upload(queue)) {
        pair_remove(queue);
        return PEAL_ERR_DEVICE;
    }
    *added = queue;
    return PEAL_OK;
}

OPTIONS_END_WITH(peal_queue_options, timeout_ns);

peal_status peal_queue_create(peal_device *device, const peal_queue_options *given,
                              peal_queue **queue)
{
    explain_routine = __func__;
    peal_queue_options options;
    if (!device || !queue || !options_read(&options, sizeof options, given) ||
        options.flags > PEAL_QUEUE_GPU || options.timeout_ns < 0 ||
        (options.flags & PEAL_QUEUE_GPU && !device->gpu.version))
        return PEAL_ERR_ARGUMENT;
    if (!options.depth)
        options.depth = (uint32_t)size_min(DEFAULT_DEPTH, device->info.max_depth);
    pthread_mutex_lock(&device->lock);
    peal_status status = pair_add(device, &options, queue);
    pthread_mutex_unlock(&device->lock);
    return status;
}

peal_status pair_remove(peal_queue *queue)
{
    peal_status status = queue->device->controller->stop(queue);
    if (status != PEAL_OK)
        return status;
    peal_queue **link = &queue->device->queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    pair_destroy(queue);
    return PEAL_OK;
}

peal_gpu_queue *peal_queue_on_gpu(const peal_queue *queue)
{
    return queue ? (peal_gpu_queue *)queue->on_gpu : NULL;
}

/* Only kernels reap, and none may be running, so this looks for late CQEs itself. It reads the head
 * after the records. A command is abandoned only once the head has passed its identifier's earlier
 * CQEs, so a CQE beyond the head is this command's or a later one's. */
static bool download_records(peal_queue *queue)
{
    struct pealq *state = &queue->state;
    struct pealq_record *records = queue->tables;
    if (!gpu_copy(queue, records, tables_on_gpu(queue), sequences_offset(state)) ||
        !gpu_copy(queue, &state->head, &queue->on_gpu->head, sizeof state->head))
        return false;
    for (uint32_t id = 0; id < state->depth; id++)
        if (pealq_stage(PEALQ_LOAD(&records[id].state, relaxed)) == PEALQ_ABANDONED &&
            pealq_has_cqe(state, id))
            PEALQ_STORE(&records[id].state, PEALQ_VACANT, relaxed);
    return true;
}

bool pair_touches(peal_queue *queue, uint64_t begin, uint64_t end)
{
    struct pealq *state = &queue->state;
    bool on_cpu = !queue->on_gpu || queue->taken_back;
    if (on_cpu)
        pealq_reap(state);
    else if (!download_records(queue))
        return true;
    bool touches = pealq_touches(queue->tables, state->depth, begin, end, 0, false);
    /* A command that deferred its doorbell would otherwise hold the range for ever. */
    if (touches && on_cpu)
        pealq_publish(state);
    return touches;
}

peal_status peal_queue_count(peal_queue *queue, peal_queue_counts *counts)
{
    if (!queue || !counts)
        return PEAL_ERR_ARGUMENT;
    struct pealq copy, *state = queue->on_gpu ? &copy : &queue->state;
    if (queue->on_gpu && !gpu_copy(queue, &copy, queue->on_gpu, sizeof copy))
        return PEAL_ERR_DEVICE;
    peal_queue_counts own = {.commands = PEALQ_LOAD(&state->commands, relaxed),
                             .doorbells = PEALQ_LOAD(&state->doorbells, relaxed),
                             .completions = PEALQ_LOAD(&state->completions, relaxed),
                             .strays = PEALQ_LOAD(&state->strays, relaxed)};
    return options_write(counts, &own, OPTIONS_END(peal_queue_counts, strays)) ? PEAL_OK
                                                                               : PEAL_ERR_ARGUMENT;
}
