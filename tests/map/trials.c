/* Random maps and calls, against the model. In each round a key gets one kind of operation, so the
 * result does not depend on their order, and every PE replays all PEs' calls in its model. */
#include <stdlib.h>
#include <string.h>

#include "model.h"

#define UNTOUCHED 0xa5

typedef struct trial {
    model model;
    peal_map map;
    peal_map_op ops[8];
    size_t n_ops;
    int n_contexts;
    size_t n_calls; /* for each context and round */
    size_t min_count,
        max_count; /* a call has the first many keys, and up to the second many more */
    uint64_t round_seed, expected;
} trial;

/* The keys of one call, in memory that ends with them. */
typedef struct call {
    peal_map_op op;
    bool is_bulk;
    size_t count, *numbers;
    unsigned char *keys, *values;
    uint64_t *offsets;
    uint8_t *found;
} call;

static uint64_t draw(uint64_t *state, uint64_t bound)
{
    return (*state = random_at(*state, 0)) % bound;
}

static call call_of(const trial *self, uint64_t state)
{
    const model *keys = &self->model;
    size_t kind = draw(&state, self->n_ops), count = draw(&state, self->max_count);
    call result = {self->ops[(kind + self->round_seed) % self->n_ops],
                   .is_bulk = draw(&state, 3) != 0};
    result.count = self->min_count + (draw(&state, 4) ? count : count % 4);
    result.is_bulk |= self->min_count != 0;
    size_t choices = (keys->n_keys - kind - 1) / self->n_ops + 1;
    if (draw(&state, 4) == 0)
        choices = 1 + choices % 5; /* so that equal keys lie close together */
    result.numbers = zeroed(result.count + 1, sizeof(size_t));
    result.offsets = zeroed(result.count + 1, sizeof(uint64_t));
    result.values = zeroed(result.count * keys->value_size + 1, 1);
    result.found = zeroed(result.count + 1, 1);
    result.offsets[0] = keys->key_size == PEAL_VARIABLE_SIZE ? draw(&state, 3) : 0;
    for (size_t i = 0; i < result.count; i++) {
        size_t number = result.numbers[i] = kind + draw(&state, choices) * self->n_ops;
        result.offsets[i + 1] = result.offsets[i] + model_key_size(keys, number);
        bool is_put = result.op == PEAL_MAP_PUT || result.op == PEAL_MAP_PUT_IF_ABSENT;
        model_draw_value(keys, random_at(is_put ? self->round_seed : state + i, number),
                         result.values + i * keys->value_size);
    }
    return result;
}

static void gather_keys(const model *keys, call *self)
{
    self->keys = zeroed(self->offsets[self->count] ? self->offsets[self->count] : 1, 1);
    for (size_t i = 0; i < self->count; i++)
        memcpy(self->keys + self->offsets[i], keys->keys + keys->offsets[self->numbers[i]],
               model_key_size(keys, self->numbers[i]));
}

static void call_free(call *self)
{
    free(self->numbers);
    free(self->keys);
    free(self->values);
    free(self->offsets);
    free(self->found);
}

static uint64_t call_seed(const trial *self, int pe, int context, size_t number)
{
    return random_at(random_at(self->round_seed, (uint64_t)pe * MAX_THREADS + context), number);
}

static const uint64_t *offsets_of(const trial *self, const call *one)
{
    return self->model.key_size == PEAL_VARIABLE_SIZE ? one->offsets : NULL;
}

static void update(const trial *self, int context, call *one)
{
    size_t size = self->model.value_size;
    bool has_operands = size && one->op != PEAL_MAP_INC && one->op != PEAL_MAP_ERASE;
    gather_keys(&self->model, one);
    if (one->is_bulk)
        CHECK_OK(peal_map_update_many(context, self->map, one->op, one->keys, offsets_of(self, one),
                                      one->count, has_operands ? one->values : NULL));
    for (size_t i = 0; i < one->count && !one->is_bulk; i++)
        CHECK_OK(peal_map_update(context, self->map, one->op, one->keys + one->offsets[i],
                                 one->offsets[i + 1] - one->offsets[i],
                                 has_operands ? one->values + i * size : NULL));
}

static void find(const trial *self, int context, call *one)
{
    size_t size = self->model.value_size;
    gather_keys(&self->model, one);
    memset(one->values, UNTOUCHED, one->count * size);
    memset(one->found, UNTOUCHED, one->count);
    if (one->is_bulk)
        CHECK_OK(peal_map_find_many(context, self->map, one->keys, offsets_of(self, one),
                                    one->count, size ? one->values : NULL, one->found));
    for (size_t i = 0; i < one->count && !one->is_bulk; i++)
        CHECK_OK(peal_map_find(context, self->map, one->keys + one->offsets[i],
                               one->offsets[i + 1] - one->offsets[i],
                               size ? one->values + i * size : NULL, one->found + i));
}

static void check_found(const model *expected, const call *one)
{
    size_t size = expected->value_size;
    for (size_t i = 0; i < one->count; i++) {
        size_t number = one->numbers[i];
        CHECK_EQUAL(one->found[i], expected->is_present[number]);
        for (size_t byte = 0; byte < size; byte++)
            CHECK_EQUAL(one->values[i * size + byte],
                        one->found[i] ? expected->values[number * size + byte] : UNTOUCHED);
    }
}

static void run_context(int context, void *argument)
{
    const trial *self = argument;
    call *calls = zeroed(self->n_calls, sizeof *calls);
    for (size_t i = 0; i < self->n_calls; i++) {
        call one = call_of(self, call_seed(self, me, context, i));
        update(self, context, &one);
        call_free(&one);
    }
    CHECK_OK(peal_context_barrier(context));
    for (size_t i = 0; i < self->n_calls; i++) {
        calls[i] = call_of(self, call_seed(self, pe_after(me, 1), context, i + self->n_calls / 2));
        find(self, context, &calls[i]);
    }
    CHECK_OK(peal_context_barrier(context));
    for (size_t i = 0; i < self->n_calls; i++) {
        check_found(&self->model, &calls[i]);
        call_free(&calls[i]);
    }
    free(calls);
}

static void replay(trial *self, int pe, int context)
{
    for (size_t number = 0; number < self->n_calls; number++) {
        call one = call_of(self, call_seed(self, pe, context, number));
        for (size_t i = 0; i < one.count; i++)
            model_update(&self->model, one.op, one.numbers[i],
                         one.values + i * self->model.value_size);
        call_free(&one);
    }
}

static void choose_ops(trial *self)
{
    static const peal_map_op ops[] = {PEAL_MAP_PUT,     PEAL_MAP_PUT_IF_ABSENT, PEAL_MAP_ADD,
                                      PEAL_MAP_INC,     PEAL_MAP_MIN,           PEAL_MAP_MAX,
                                      PEAL_MAP_COMBINE, PEAL_MAP_ERASE};
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        peal_map_op op = ops[i];
        bool needs_numbers = op >= PEAL_MAP_ADD && op <= PEAL_MAP_MAX;
        bool is_floating = self->model.value_type >= PEAL_DOUBLE;
        if (needs_numbers ? self->model.value_type != PEAL_BYTES
                          : op != PEAL_MAP_COMBINE || (self->model.value_size && !is_floating))
            self->ops[self->n_ops++] = op;
    }
}

static void run_trial(trial *self, uint64_t state, int rounds, int max_contexts)
{
    model *shape = &self->model;
    shape->seed = random_at(state, 1);
    model_open(shape);
    choose_ops(self);
    self->map = map_of((peal_map_options){.key_size = shape->key_size,
                                          .value_type = shape->value_type,
                                          .value_size = shape->value_size,
                                          .expected = self->expected || draw(&state, 3)
                                                          ? self->expected
                                                          : draw(&state, 2 * shape->n_keys),
                                          .combine = shape->value_size ? model_combine : NULL,
                                          .user = shape});
    for (int round = 0; round < rounds; round++) {
        describe("seed %#lx, %zu keys of %zd bytes, values of type %d and %zu bytes, round %d",
                 shape->seed, shape->n_keys, shape->key_size, shape->value_type, shape->value_size,
                 round);
        self->round_seed = draw(&state, UINT32_MAX);
        self->n_contexts = 1 + (int)draw(&state, (uint64_t)max_contexts);
        CHECK_OK(peal_contexts_set(self->n_contexts));
        if (draw(&state, 8) == 0) {
            CHECK_OK(peal_map_clear(self->map));
            memset(shape->is_present, 0, shape->n_keys);
        }
        for (int pe = 0; pe < n_pes; pe++)
            for (int context = 0; context < self->n_contexts; context++)
                replay(self, pe, context);
        run_threads(self->n_contexts, run_context, self);
        size_t ks[] = {0, 1, 1 + draw(&state, 20), 1 + draw(&state, shape->n_keys), SIZE_MAX};
        model_check(shape, self->map, ks[draw(&state, shape->n_keys < 10000 ? COUNT_OF(ks) : 2)]);
    }
    CHECK_OK(peal_map_destroy(self->map));
    CHECK_OK(peal_contexts_set(1));
    model_close(shape);
}

static uint64_t first_state(void)
{
    const char *seed = getenv("TEST_SEED");
    return random_at(seed ? strtoull(seed, NULL, 0) : 1, (uint64_t)n_pes);
}

static void run_trials(size_t count, int max_contexts)
{
    static const size_t key_sizes[] = {8, PEAL_VARIABLE_SIZE, 4, 16, 8, PEAL_VARIABLE_SIZE, 1,  25,
                                       8, PEAL_VARIABLE_SIZE, 7, 9,  2, PEAL_MAX_KEY,       100};
    static const size_t value_sizes[] = {0, 0, 1, 3, 8, 12, 24, 200, PEAL_MAX_VALUE};
    static const size_t lengths[] = {5, 12, 30, 70, 300};
    uint64_t state = first_state() + (uint64_t)max_contexts;
    for (size_t i = 0; i < count; i++) {
        peal_type type = draw(&state, 3) ? PEAL_INT32 + draw(&state, 6) : PEAL_BYTES;
        bool is_wide = type == PEAL_INT64 || type == PEAL_UINT64 || type == PEAL_DOUBLE;
        size_t value_size = type == PEAL_BYTES ? value_sizes[draw(&state, COUNT_OF(value_sizes))]
                                               : (size_t)4 << is_wide;
        size_t key_size = key_sizes[i % COUNT_OF(key_sizes)];
        size_t scale = key_size == PEAL_MAX_KEY || value_size == PEAL_MAX_VALUE ? 1 : 40;
        trial one = {{.n_keys = 80 + draw(&state, 60 * scale),
                      .key_size = key_size,
                      .max_length = lengths[draw(&state, COUNT_OF(lengths))],
                      .value_type = type,
                      .value_size = value_size},
                     .n_calls = 8,
                     .max_count = 2 + draw(&state, 20 * scale)};
        run_trial(&one, draw(&state, UINT64_MAX), 3, max_contexts);
    }
}

static void random_trials(void)
{
    run_trials(n_pes < 3 ? 45 : 15, 1);
}

static void random_trials_on_threads(void)
{
    run_trials(15, 3);
}

/* Enough keys for tables to split, in calls of many batches. */
static void large_trials(void)
{
    const model shapes[] = {
        {.n_keys = 200000, .key_size = 8, .value_type = PEAL_UINT64, .value_size = 8},
        {.n_keys = 200000, .key_size = 8, .value_type = PEAL_INT32, .value_size = 4},
        {.n_keys = 200000, .key_size = 8},
        {.n_keys = 100000, .key_size = 20, .value_type = PEAL_DOUBLE, .value_size = 8},
        {.n_keys = 150000, .key_size = PEAL_VARIABLE_SIZE, .max_length = 6, .value_size = 16},
        {.n_keys = 50000, .key_size = PEAL_VARIABLE_SIZE, .max_length = 150, .value_size = 50},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        trial one = {shapes[i], .n_calls = 10, .max_count = shapes[i].n_keys / 8};
        run_trial(&one, first_state() + i, 2, 2);
    }
}

/* A hint makes the tables large enough for their updates to go through bins, though they have few
 * keys. There are enough updates to fill the bins. */
static void binned_trials(void)
{
    const model shapes[] = {
        {.n_keys = 200000, .key_size = 8, .value_type = PEAL_INT64, .value_size = 8},
        {.n_keys = 60000, .key_size = 13, .value_size = 11},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        trial one = {shapes[i], .n_calls = 8, .max_count = 250000, .expected = 1300000 * n_pes};
        run_trial(&one, first_state() + i, 1, 1);
    }
}

/* Calls that are long enough for the sender to combine their updates, of each type. */
static void combined_trials(void)
{
    const model shapes[] = {
        {.n_keys = 900, .key_size = 8, .value_type = PEAL_INT32, .value_size = 4},
        {.n_keys = 9000, .key_size = 8, .value_type = PEAL_DOUBLE, .value_size = 8},
        {.n_keys = 900, .key_size = 8},
        {.n_keys = 900, .key_size = 3, .value_type = PEAL_UINT32, .value_size = 4},
        {.n_keys = 900, .key_size = 24, .value_type = PEAL_FLOAT, .value_size = 4},
        {.n_keys = 3000, PEAL_VARIABLE_SIZE, 40, .value_type = PEAL_INT64, .value_size = 8},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        trial one = {shapes[i], .n_calls = 8, .min_count = 33000, .max_count = 1000};
        run_trial(&one, first_state() + i, 1, 1);
    }
}

const test_case trial_cases[] = {{"random_trials", random_trials}, {0}};
const test_case trial_thread_cases[] = {{"random_trials", random_trials_on_threads}, {0}};
const test_case large_cases[] = {{"large_trials", large_trials},
                                 {"binned_trials", binned_trials},
                                 {"combined_trials", combined_trials},
                                 {0}};
