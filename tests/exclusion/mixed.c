/* Aggregated additions and direct atomics on the same few words, through public calls: none may be
 * lost. One thread of each PE aggregates for as long as the atomics go on. */
#include <habu.h>
#include <shmem.h>
#include <stdatomic.h>

#include "routes.h"

enum {
    HOT = 4, /* words of each PE that are updated, spread over its part */
    BLOCK = 256 * HOT,
    ATOMICS = 200, /* on each hot word, in each phase */
    SMALL = 64,
    LARGE = 16 * MIB / sizeof(uint64_t)
};

typedef enum form {
    FORM_SINGLE,
    FORM_HABU,
    FORM_BULK,
    FORM_BULK_LARGE,
    FORM_COUNT
} form;

struct trial {
    form how;
    target area;
    size_t count;
    peal_array array;
    habu_mem_t memory;
    atomic_bool atomics_done;
    int64_t blocks; /* that this PE has aggregated */
};

static size_t hot_word(const struct trial *self, size_t which)
{
    return which % HOT * (self->count - 1) / (HOT - 1);
}

/* Adds 1 to each of the next PE's hot words, BLOCK / HOT times. */
static void aggregate_block(struct trial *self)
{
    int pe = pe_after(me, 1);
    uint64_t indices[BLOCK], ones[BLOCK];
    for (size_t i = 0; i < BLOCK; i++) {
        size_t word = hot_word(self, i);
        indices[i] = (uint64_t)pe * self->count + word;
        ones[i] = 1;
        if (self->how == FORM_SINGLE)
            CHECK_OK(peal_update(0, peal_at(self->array, pe, word), PEAL_ADD, &ones[i]));
        else if (self->how == FORM_HABU)
            habu_op(self->memory, (int64_t)word, pe, HABU_INC, NULL, 0);
    }
    if (self->how >= FORM_BULK)
        CHECK_OK(peal_update_many(0, self->array, indices, BLOCK, PEAL_ADD, ones));
    CHECK(peal_context_poll(0) >= PEAL_OK);
    self->blocks++;
}

static void add_directly(const struct trial *self, int pe)
{
    for (size_t which = 0; which < HOT; which++)
        target_add(&self->area, pe, hot_word(self, which), ATOMICS);
}

static void on_two_threads(int thread, void *argument)
{
    struct trial *self = argument;
    if (thread == 1) {
        add_directly(self, me);
        self->atomics_done = true;
        return;
    }
    do
        aggregate_block(self);
    while (!self->atomics_done);
}

/* Even phases have the atomics on a thread that comes and goes. In odd ones the aggregating thread
 * makes them itself, so its claims last until the barrier. */
static void run_phase(struct trial *self, int phase)
{
    if (phase % 2 == 0) {
        self->atomics_done = false;
        run_threads(2, on_two_threads, self);
    } else {
        for (int i = 0; i < 16; i++) {
            aggregate_block(self);
            if (i == 4 + me % 4)
                add_directly(self, pe_after(me, 1));
        }
    }
    CHECK_OK(peal_context_barrier(0));
    CHECK_OK(peal_barrier());
    int64_t expected =
        sum_over_pes(self->blocks) * (BLOCK / HOT) + (int64_t)n_pes * (phase + 1) * ATOMICS;
    for (size_t which = 0; which < HOT; which++)
        CHECK_EQUAL(sum_over_pes((int64_t)self->area.words[hot_word(self, which)]), expected);
}

static void run_trial(form how, route way)
{
    describe("form %d, route %d", how, way);
    struct trial self = {.how = how, .count = how == FORM_BULK_LARGE ? LARGE : SMALL};
    self.area = target_open(way, self.count);
    peal_array_options options = {.size = sizeof options, .type = PEAL_UINT64};
    if (how == FORM_HABU)
        self.memory = habu_register_memory(self.area.words, sizeof(uint64_t), (int64_t)self.count);
    else
        CHECK_OK(peal_array_register(self.area.words, self.count, &options, &self.array));
    for (int phase = 0; phase < 3; phase++)
        run_phase(&self, phase);
    if (how == FORM_HABU)
        habu_unregister_memory(self.memory);
    else
        CHECK_OK(peal_array_unregister(self.array));
    target_close(&self.area);
}

int main(void)
{
    int provided;
    CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
    habu_init(1);
    note_job();
    for (form how = 0; how < FORM_COUNT; how++)
        for (route way = 0; way < ROUTE_COUNT; way++)
            run_trial(how, way);
    shmem_finalize();
    return 0;
}
