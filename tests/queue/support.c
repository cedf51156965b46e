#include "support.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACK (256 * 1024)
#define WINDOW 3

static uint64_t pattern_word(uint64_t offset, uint64_t version)
{
    return hash_mix(version, offset);
}

void disk_fill(void *data, uint64_t offset, size_t size, uint64_t version)
{
    for (size_t i = 0; i < size / 8; i++)
        ((uint64_t *)data)[i] = pattern_word(offset + 8 * i, version);
}

bool disk_holds(const void *data, uint64_t offset, size_t size, uint64_t version)
{
    for (size_t i = 0; i < size / 8; i++)
        if (((const uint64_t *)data)[i] != pattern_word(offset + 8 * i, version))
            return false;
    return true;
}

peal_device_info device_info(const peal_device *device)
{
    peal_device_info info = {.size = sizeof info};
    assert_ok(peal_device_describe(device, &info));
    return info;
}

peal_queue_counts count(peal_queue *queue)
{
    peal_queue_counts counts = {.size = sizeof counts};
    assert_ok(peal_queue_count(queue, &counts));
    return counts;
}

peal_buffer new_buffer(peal_device *device, size_t size)
{
    peal_buffer buffer;
    assert_ok(peal_buffer_alloc(device, size, &buffer));
    return buffer;
}

peal_queue *new_queue(peal_device *device, uint32_t depth, int64_t timeout_ns)
{
    peal_queue_options options = {sizeof options, .depth = depth, .timeout_ns = timeout_ns};
    peal_queue *queue;
    assert_ok(peal_queue_create(device, &options, &queue));
    return queue;
}

void sleep_briefly(void)
{
    static unsigned sleeps;
    assert_true(++sleeps < 60000);
    nanosleep(&(struct timespec){0, MILLISECOND}, NULL);
}

int in_child(void (*body)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        body();
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED)
        skip();
    return status;
}

struct member {
    struct group *group;
    pthread_t thread;
};

struct group {
    const char *(*body)(void *shared, unsigned number);
    void *shared;
    unsigned threads;
    pthread_barrier_t start;
    struct member members[];
};

static void *run_member(void *argument)
{
    struct member *member = argument;
    struct group *group = member->group;
    pthread_barrier_wait(&group->start);
    return (void *)group->body(group->shared, member - group->members);
}

struct group *group_start(unsigned threads, const char *(*body)(void *shared, unsigned number),
                          void *shared)
{
    struct group *group = calloc(1, sizeof *group + threads * sizeof *group->members);
    if (!group)
        abort();
    *group = (struct group){body, shared, .threads = threads};
    pthread_barrier_init(&group->start, NULL, threads);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, STACK);
    for (struct member *member = group->members; member < group->members + threads; member++) {
        member->group = group;
        assert_int_equal(pthread_create(&member->thread, &small, run_member, member), 0);
    }
    pthread_attr_destroy(&small);
    return group;
}

void group_join(struct group *group)
{
    const char *fault = NULL;
    for (unsigned i = 0; i < group->threads; i++) {
        void *result = NULL;
        assert_int_equal(pthread_join(group->members[i].thread, &result), 0);
        fault = fault ? fault : result;
    }
    free(group);
    if (fault)
        fail_msg("%s", fault);
}

struct run {
    const struct traffic *traffic;
    peal_device_info info;
    peal_buffer buffer;
    _Atomic uint64_t commands;
};

/* Requests `commands` together, ends them last first, and stores each one's NVMe status. */
static const char *run_together(peal_queue *queue, const peal_command *commands, uint32_t *statuses)
{
    peal_queue_request requests[WINDOW];
    for (unsigned ended = 0; ended < WINDOW;) {
        unsigned sent = ended;
        peal_status status = PEAL_OK;
        while (sent < WINDOW &&
               (status = peal_queue_submit(queue, &commands[sent], &requests[sent])) == PEAL_OK)
            sent++;
        if (status != PEAL_OK && status != PEAL_ERR_FULL)
            return "a submission was refused";
        bool blocking = sent == ended;
        sent += blocking;
        for (unsigned i = sent; i-- > ended;) {
            peal_completion completion;
            status = blocking ? peal_queue_execute(queue, &commands[i], &completion)
                              : peal_queue_test(queue, &requests[i], &completion);
            if (status == PEAL_PENDING)
                status = peal_queue_wait(queue, &requests[i], &completion);
            if (status != (completion.status ? PEAL_ERR_DEVICE : PEAL_OK))
                return peal_completion_string(&completion);
            statuses[i] = completion.status;
        }
        ended = sent;
    }
    return NULL;
}

static const char *drive(void *shared, unsigned number)
{
    struct run *run = shared;
    const struct traffic *traffic = run->traffic;
    uint64_t block = run->info.block_size, share = traffic->blocks * block, seed = number * 1000003;
    for (uint64_t version = 1; version <= traffic->rounds; version++) {
        peal_queue *queue = traffic->queues[random_next(&seed) % traffic->n_queues];
        uint64_t blocks = 1 + random_next(&seed) % traffic->blocks, size = blocks * block;
        uint64_t offset =
            number * share + random_next(&seed) % (traffic->blocks - blocks + 1) * block;
        peal_buffer part = peal_buffer_part(run->buffer, offset + number * block, size);
        disk_fill(part.data, offset, size, version);
        if (peal_queue_write(queue, offset, part, NULL) != PEAL_OK)
            return "a write failed";
        memset(part.data, 0, size);

        peal_buffer spare =
            peal_buffer_part(run->buffer, (number + 1) * (share + block) - block, block);
        const peal_command commands[WINDOW] = {
            {PEAL_COMMAND_READ, version % 2 ? PEAL_SUBMIT_MORE : 0, offset, part},
            {PEAL_COMMAND_READ, 0, run->info.capacity, spare},
            {version % 8 ? PEAL_COMMAND_READ : PEAL_COMMAND_FLUSH, 0, offset, spare}};
        uint32_t statuses[WINDOW] = {0};
        const char *fault = run_together(queue, commands, statuses);
        if (fault)
            return fault;
        if (statuses[0] || statuses[1] != PEAL_NVME_OUT_OF_RANGE || statuses[2])
            return "a command has another's status";
        if (!disk_holds(part.data, offset, size, version) ||
            (version % 8 && !disk_holds(spare.data, offset, block, version)))
            return "a read has other data than was written";
        run->commands += 1 + WINDOW;
    }
    return NULL;
}

uint64_t run_traffic(const struct traffic *traffic)
{
    struct run run = {traffic, .info = device_info(traffic->device)};
    size_t share = (size_t)(traffic->blocks + 1) * run.info.block_size;
    run.buffer = new_buffer(traffic->device, traffic->threads * share);
    uint64_t sent = 0, completed = 0;
    for (unsigned i = 0; i < traffic->n_queues; i++) {
        sent -= count(traffic->queues[i]).commands;
        completed -= count(traffic->queues[i]).completions;
    }
    group_join(group_start(traffic->threads, drive, &run));
    for (unsigned i = 0; i < traffic->n_queues; i++) {
        while (traffic->queues[i]->state.head_combining) /* a controller may still be reaping */
            sleep_briefly();
        peal_queue_counts counts = count(traffic->queues[i]);
        sent += counts.commands;
        completed += counts.completions;
        assert_int_equal(counts.strays, 0);
    }
    assert_int_equal(sent, run.commands);
    assert_int_equal(completed, run.commands);
    assert_ok(peal_buffer_free(traffic->device, run.buffer));
    return run.commands;
}
