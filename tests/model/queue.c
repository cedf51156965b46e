/* The queue's protocol, its back-off and the emulated controller: each command runs once, its own
 * data and result reach its owner, and nobody sleeps for something that has come. */
#include <stdlib.h>

#include "base/clock.h"
#include "model.h"
#include "queue/emulator.h"
#include "queue/poller.h"

#define BLOCK 512
#define MAX_COMMANDS 4

struct load {
    uint32_t depth;
    unsigned threads, commands; /* for each thread */
    void (*client)(const void *first);
    int64_t timeout_ns;
    bool is_hardware;
};

static const struct load *load;
static peal_queue *queue;
static peal_buffer buffer; /* a block for each command */
static bool has_run[MAX_COMMANDS];

/* ---- An engine that finishes the newest order first ---- */

static struct io_command *begun;

/* Returns the result. */
static uint32_t run(const struct pealq_sqe *sqe)
{
    uint32_t number = sqe->words[0];
    REQUIRE(number < MAX_COMMANDS && !has_run[number]);
    has_run[number] = true;
    return *(uint32_t *)sqe->prp1 = number + 1;
}

static void begin(struct io_engine *engine, struct io_command *command)
{
    (void)engine;
    command->result = run(&command->sqe);
    command->next = begun;
    begun = command;
}

static struct io_command *advance(struct io_engine *engine)
{
    (void)engine;
    struct io_command *finished = begun;
    begun = NULL;
    return finished;
}

/* ---- A device, which polls its doorbell and wakes nobody ---- */

static void play_device(const void *unused)
{
    (void)unused;
    const struct pealq *state = &queue->state;
    for (uint32_t count = 0; count < load->threads * load->commands; count++) {
        uint32_t slot = count % state->slots, phase = !(count & state->slots);
        while (atomic_load_explicit(state->tail_doorbell, memory_order_acquire) == slot)
            nanosleep(&(struct timespec){0, MICROSECOND}, NULL);
        struct pealq_sqe sqe = state->sq[slot].sqe;
        state->cq[slot].result = run(&sqe);
        atomic_store_explicit(&state->cq[slot].last, sqe.id | phase << 16, memory_order_release);
    }
}

static peal_status start(peal_queue *made)
{
    static struct io_engine engine = {.begin = begin, .advance = advance, .fd = -1};
    if (!load->is_hardware)
        return emulator_start(made, &engine);
    made->state.tail_doorbell = &made->registers[0];
    made->state.head_doorbell = &made->registers[1];
    model_add_daemon(play_device, NULL);
    return poller_start(made);
}

static peal_status open_device(peal_device *device, const char *name,
                               const peal_device_options *options)
{
    (void)name, (void)options;
    device->info.capacity = MAX_COMMANDS * BLOCK;
    return PEAL_OK;
}

/* ---- Clients, each of which is given the number of its first command ---- */

static peal_command command_for(size_t number)
{
    return pealq_command(PEAL_COMMAND_READ, number * BLOCK,
                         peal_buffer_part(buffer, number * BLOCK, BLOCK));
}

static uint32_t *data_of(size_t number)
{
    return command_for(number).buffer.data;
}

static void require_answer(size_t number, peal_status status, const peal_completion *completion)
{
    REQUIRE(status == PEAL_OK);
    REQUIRE(completion->result == number + 1 && *data_of(number) == number + 1);
}

static void execute_each(const void *first)
{
    for (size_t number = (uintptr_t)first; number < (uintptr_t)first + load->commands; number++) {
        peal_command command = command_for(number);
        peal_completion completion;
        *data_of(number) = 0;
        require_answer(number, pealq_execute(&queue->state, &command, &completion), &completion);
    }
}

/* The first thread leaves its doorbell to others, and ends without waiting. The second's command
 * must not be stranded behind that one. */
static void defer_or_execute(const void *first)
{
    if (first) {
        execute_each(first);
        return;
    }
    peal_command command = command_for(0);
    command.flags = PEAL_SUBMIT_MORE;
    peal_queue_request request;
    REQUIRE(pealq_submit(&queue->state, &command, &request) == PEAL_OK);
}

/* A command may time out at any point. Its memory is the program's again once the queue says so. */
static void execute_impatiently(const void *first)
{
    for (size_t number = (uintptr_t)first; number < (uintptr_t)first + load->commands; number++) {
        peal_command command = command_for(number);
        peal_completion completion;
        peal_status status = pealq_execute(&queue->state, &command, &completion);
        if (status != PEAL_ERR_TIMEOUT)
            require_answer(number, status, &completion);
        else if (!pealq_is_quarantined(&queue->state, &command))
            *data_of(number) = 0;
    }
}

static void require_nothing_left(const void *unused)
{
    (void)unused;
    REQUIRE(queue->state.strays == 0);
    if (load->client == execute_each)
        REQUIRE(queue->state.vacant[0] == (1U << load->depth) - 1);
}

static void set_up(const void *argument)
{
    static const struct controller controller = {.open = open_device, .start = start};
    load = argument;
    peal_device *device;
    REQUIRE(device_open(&controller, "a model", &(peal_device_options){0}, &device) == PEAL_OK);
    REQUIRE(peal_buffer_alloc(device, MAX_COMMANDS * BLOCK, &buffer) == PEAL_OK);
    peal_queue_options options = {
        .size = sizeof options, .depth = load->depth, .timeout_ns = load->timeout_ns};
    REQUIRE(peal_queue_create(device, &options, &queue) == PEAL_OK);
    for (size_t thread = 0; thread < load->threads; thread++) {
        const void *first = (void *)(thread * load->commands);
        if (thread == 0 || load->client == defer_or_execute)
            model_add_thread(load->client, first);
        else
            model_add_symmetric(first);
    }
    model_add_last(require_nothing_left, NULL);
}

void check_queue(void)
{
    model_check(&(struct model){"one command", set_up,
                                &(struct load){1, 1, 1, .client = execute_each}, 4,
                                .mutations = MUTATIONS(WEAKEN(sleep_until_work, SEQ_CST))});
    model_check(&(struct model){
        "one thread goes round the rings", set_up, &(struct load){1, 1, 3, .client = execute_each},
        2,
        .mutations = MUTATIONS(
            WEAKEN(pealq_ring, RELEASE), WEAKEN(sqes_waiting, ACQUIRE), WEAKEN(post, RELEASE),
            WEAKEN(pealq_move_head, ACQUIRE), WEAKEN(pealq_deliver, ACQ_REL),
            WEAKEN(pealq_wake_controller, SEQ_CST), WEAKEN(backoff_serve_sleepers, SEQ_CST),
            WEAKEN(event_count_notify, SEQ_CST))});
    model_check(&(struct model){"two threads share the doorbells", set_up,
                                &(struct load){2, 2, 1, .client = execute_each}, 1,
                                .mutations = MUTATIONS(WEAKEN(pealq_poll_record, ACQUIRE),
                                                       WEAKEN(pealq_fill_slot, RELEASE),
                                                       WEAKEN(pealq_move_tail, ACQUIRE),
                                                       WEAKEN(pealq_combine_enter, ACQ_REL),
                                                       WEAKEN(pealq_combine_leave, ACQ_REL))});
    model_check(&(struct model){"two threads share one identifier", set_up,
                                &(struct load){1, 2, 1, .client = execute_each}, 2,
                                .mutations = MUTATIONS(WEAKEN(pealq_claim, ACQUIRE),
                                                       WEAKEN(pealq_wake_for_room, SEQ_CST))});
    model_check(&(struct model){"three threads share one identifier", set_up,
                                &(struct load){1, 3, 1, .client = execute_each}, 1,
                                .mutations = NULL});
    model_check(&(struct model){"a doorbell left to others", set_up,
                                &(struct load){2, 2, 1, .client = defer_or_execute}, 1,
                                .mutations = MUTATIONS(WEAKEN(pealq_finish_slot, ACQ_REL),
                                                       WEAKEN(pealq_take_ticket, ACQ_REL))});
    model_check(&(struct model){
        "commands time out", set_up,
        &(struct load){1, 1, 2, .client = execute_impatiently, .timeout_ns = MICROSECOND}, 2,
        .mutations = NULL});
    model_check(&(struct model){
        "two threads time out", set_up,
        &(struct load){2, 2, 1, .client = execute_impatiently, .timeout_ns = MICROSECOND}, 2,
        .mutations = MUTATIONS(WEAKEN(pealq_is_quarantined, ACQUIRE))});
    model_check(
        &(struct model){"a device and its poller", set_up,
                        &(struct load){1, 1, 1, .client = execute_each, .is_hardware = true}, 2,
                        .mutations = MUTATIONS(WEAKEN(event_count_notify, SEQ_CST))});
}
