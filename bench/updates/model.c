/* Each check undoes what the pass should have done, so that any word which is then not back at
 * its initial value is wrong. */
#include "model.h"

#include "job.h"

#include <shmem.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    AHEAD = 32
};

#define UNSET INT64_MIN

void model_prepare(const struct workload *load, enum effect effect)
{
    int64_t *values = load->values;
    size_t count = load->count, block = load->block;
    if (effect == EFFECT_PUT || effect == EFFECT_PUT_SIGNAL) {
        for (size_t i = 0; i < count; i++)
            for (size_t word = 0; word < block; word++)
                values[i * block + word] = put_word(load->indices[i] + word);
        return;
    }
    for (size_t i = 0; i < count * block; i++)
        values[i] = UNSET;
}

void model_subtract(int64_t *table, const uint64_t *offsets, size_t count, int64_t amount)
{
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(&table[offsets[i + AHEAD]], 1);
        table[offsets[i]] = (int64_t)((uint64_t)table[offsets[i]] - (uint64_t)amount);
    }
}

uint64_t model_restore(int64_t *table, size_t words, uint64_t first)
{
    uint64_t wrong = 0;
    for (size_t i = 0; i < words; i++) {
        if (table[i] != initial_word(first + i)) {
            table[i] = initial_word(first + i);
            wrong++;
        }
    }
    return wrong;
}

static uint64_t check_gets(const struct workload *load)
{
    uint64_t wrong = 0;
    for (size_t i = 0; i < load->count; i++)
        for (size_t word = 0; word < load->block; word++)
            wrong += load->values[i * load->block + word] != initial_word(load->indices[i] + word);
    return wrong;
}

static uint64_t undo_puts(const struct workload *load)
{
    uint64_t wrong = 0, first = global_index(load, load->pe, 0);
    for (size_t i = 0; i < load->count; i++)
        for (uint64_t at = load->arrivals[i]; at < load->arrivals[i] + load->block; at++)
            wrong += load->table[at] != put_word(first + at);
    for (size_t i = 0; i < load->count; i++)
        for (uint64_t at = load->arrivals[i]; at < load->arrivals[i] + load->block; at++)
            load->table[at] = initial_word(first + at);
    return wrong;
}

static uint64_t undo_signals(const struct workload *load)
{
    uint64_t wrong = 0;
    for (size_t i = 0; i < load->count; i++)
        load->signals[(size_t)workload_sender(load, i) * SIGNAL_STRIDE]--;
    for (size_t i = 0; i < (size_t)load->pes * SIGNAL_STRIDE; i++) {
        wrong += load->signals[i] != 0;
        load->signals[i] = 0;
    }
    return wrong;
}

/* How many adds to its word came before arrival i, going by what it fetched; at most `count`. */
static size_t adds_before(const struct workload *load, size_t i)
{
    int64_t initial = initial_word(global_index(load, load->pe, load->arrivals[i]));
    uint64_t adds = ((uint64_t)load->scratch[i] - (uint64_t)initial) / ADDEND;
    return adds < load->count ? adds : load->count;
}

/* Racing fetch-adds may run in any order, and what they fetched says which it was. The owner
 * collects those values, sorts by them and replays the adds backwards; each must find its own. */
static uint64_t undo_fetch_adds(const struct workload *load)
{
    size_t count = load->count;
    for (size_t i = 0; i < count; i++)
        shmem_int64_p(&load->scratch[i], load->values[i], (int)(load->indices[i] >> load->shift));
    shmem_barrier_all();

    uint32_t *starts = calloc(count + 2, sizeof *starts);
    uint32_t *order = calloc(count + 1, sizeof *order);
    if (!starts || !order)
        bench_fail("no memory to check %zu fetched values", count);
    for (size_t i = 0; i < count; i++)
        starts[adds_before(load, i) + 1]++;
    for (size_t i = 0; i < count; i++)
        starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++)
        order[starts[adds_before(load, i)]++] = (uint32_t)i;

    uint64_t wrong = 0;
    for (size_t left = count; left > 0; left--) {
        size_t i = order[left - 1];
        int64_t *word = &load->table[load->arrivals[i]];
        *word = (int64_t)((uint64_t)*word - ADDEND);
        wrong += *word != load->scratch[i];
    }
    free(order);
    free(starts);
    return wrong;
}

/* The global index at which a search finds key i, or -1 if it comes to a vacant word first. */
static int64_t look_up(const struct workload *load, size_t i)
{
    uint64_t index = load->indices[i];
    for (size_t tries = (size_t)load->pes * load->words; tries > 0; tries--) {
        int64_t word = shmem_int64_g(&load->table[index & load->mask], (int)(index >> load->shift));
        if (word == probe_key(load, i))
            return (int64_t)index;
        if (word >= 0)
            break;
        index = probe_next(load, index);
    }
    return -1;
}

/* Which of two racing keys gets a word is open, but each must be found, once, where its reply
 * said. Removing the copy that was found leaves any other behind as a wrong word. */
static uint64_t undo_probes(const struct workload *load, bool replied)
{
    uint64_t wrong = 0;
    int64_t *found = load->scratch;
    for (size_t i = 0; i < load->count; i++) {
        found[i] = look_up(load, i);
        wrong += found[i] < 0 || (replied && load->values[i] != found[i]);
    }
    shmem_barrier_all();
    for (size_t i = 0; i < load->count; i++) {
        uint64_t index = (uint64_t)found[i];
        if (found[i] >= 0)
            shmem_int64_p(&load->table[index & load->mask], initial_word(index),
                          (int)(index >> load->shift));
    }
    shmem_barrier_all();
    return wrong;
}

static uint64_t undo(const struct workload *load, enum effect effect)
{
    switch (effect) {
    case EFFECT_ADD:
    case EFFECT_INC:
        model_subtract(load->table, load->arrivals, load->count, effect == EFFECT_ADD ? ADDEND : 1);
        return 0;
    case EFFECT_FETCH_ADD:
        return undo_fetch_adds(load);
    case EFFECT_PROBE:
    case EFFECT_PROBE_REPLY:
        return undo_probes(load, effect == EFFECT_PROBE_REPLY);
    case EFFECT_GET:
        return check_gets(load);
    case EFFECT_PUT:
        return undo_puts(load);
    case EFFECT_PUT_SIGNAL:
        return undo_puts(load) + undo_signals(load);
    }
    abort();
}

uint64_t model_check(const struct workload *load, enum effect effect)
{
    uint64_t wrong = undo(load, effect);
    return wrong + model_restore(load->table, load->words, global_index(load, load->pe, 0));
}
