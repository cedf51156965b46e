/* Each check undoes what the pass should have done, so that any word which is then not back at
 * its initial value is wrong. */
#include "model.h"

#include "job.h"

#include <shmem.h>
#include <stdlib.h>

#define UNSET INT64_MIN

unsigned model_uses(enum effect effect)
{
    if (effect == EFFECT_ADD)
        return 0;
    return USES_VALUES | (effect == EFFECT_FETCH_ADD || effect_probes(effect) ? USES_SCRATCH : 0);
}

void model_prepare(const struct workload *load, enum effect effect)
{
    int64_t *values = load->values;
    size_t count = load->input.count, block = load->input.block;
    if (effect == EFFECT_PUT || effect == EFFECT_PUT_SIGNAL) {
        for (size_t i = 0; i < count; i++)
            for (size_t word = 0; word < block; word++)
                values[i * block + word] = put_word(load->indices[i] + word);
    } else if (effect != EFFECT_ADD) {
        for (size_t i = 0; i < count * block; i++)
            values[i] = UNSET;
    }
}

static uint64_t check_gets(const struct workload *load)
{
    uint64_t wrong = 0;
    size_t block = load->input.block;
    for (size_t i = 0; i < load->input.count; i++)
        for (size_t word = 0; word < block; word++)
            wrong += load->values[i * block + word] != initial_word(load->indices[i] + word);
    return wrong;
}

static uint64_t undo_puts(const struct workload *load)
{
    const struct table *table = &load->table;
    size_t block = load->input.block;
    uint64_t *written = calloc(table->part.words / 64 + 1, sizeof *written), wrong = 0;
    if (!written)
        bench_fail("no memory to check the puts");
    for (struct arrivals at = arrivals_at(&load->input, load->pe); arrivals_next(&at);)
        for (uint64_t offset = at.offset; offset < at.offset + block; offset++)
            written[offset / 64] |= UINT64_C(1) << offset % 64;
    for (size_t group = 0; group <= table->part.words / 64; group++) {
        for (uint64_t bits = written[group]; bits; bits &= bits - 1) {
            size_t offset = group * 64 + (size_t)__builtin_ctzll(bits);
            wrong += table->words[offset] != put_word(part_index(table->part, offset));
            table->words[offset] = initial_word(part_index(table->part, offset));
        }
    }
    free(written);
    return wrong;
}

static uint64_t undo_signals(const struct workload *load)
{
    uint64_t wrong = 0;
    for (struct arrivals at = arrivals_at(&load->input, load->pe); arrivals_next(&at);)
        load->signals[(size_t)at.sender * SIGNAL_STRIDE]--;
    for (size_t i = 0; i < (size_t)load->input.pes * SIGNAL_STRIDE; i++) {
        wrong += load->signals[i] != 0;
        load->signals[i] = 0;
    }
    return wrong;
}

struct fetch_add {
    uint64_t gain; /* what it fetched, less the word's initial value */
    uint64_t offset : 56, operand : 8;
};

static struct fetch_add *alloc_fetch_adds(size_t count)
{
    struct fetch_add *adds = calloc(count + 1, sizeof *adds);
    if (!adds)
        bench_fail("no memory to check %zu fetched values", count);
    return adds;
}

/* Collective. Lists the fetch-adds that arrived here, with what their senders fetched. */
static struct fetch_add *collect_fetch_adds(const struct workload *load, size_t *count)
{
    const struct input *input = &load->input;
    for (size_t i = 0; i < input->count; i++)
        load->scratch[i] =
            (int64_t)((uint64_t)load->values[i] - (uint64_t)initial_word(load->indices[i]));
    shmem_barrier_all();

    size_t senders = input->hot_pe && load->pe == 0 ? (size_t)input->pes : 1;
    struct fetch_add *adds = alloc_fetch_adds(senders * input->count), *add = adds;
    for (struct arrivals at = arrivals_at(input, load->pe); arrivals_next(&at); add++) {
        add->offset = at.offset & ((UINT64_C(1) << 56) - 1);
        add->operand = (uint8_t)at.operand;
        shmem_getmem_nbi(&add->gain, &load->scratch[at.position], sizeof add->gain, at.sender);
    }
    shmem_barrier_all();
    *count = (size_t)(add - adds);
    return adds;
}

/* A radix sort, since most gains have one or two digits. Takes over `adds`. */
static struct fetch_add *sort_by_gain(struct fetch_add *adds, size_t count)
{
    enum {
        DIGIT_BITS = 12,
        DIGITS = 1 << DIGIT_BITS
    };
    uint64_t bits_used = 0;
    for (size_t i = 0; i < count; i++)
        bits_used |= adds[i].gain;
    for (unsigned low = 0; low < 64 && bits_used >> low; low += DIGIT_BITS) {
        struct fetch_add *sorted = alloc_fetch_adds(count);
        size_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(adds[i].gain >> low) % DIGITS + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            sorted[starts[(adds[i].gain >> low) % DIGITS]++] = adds[i];
        free(adds);
        adds = sorted;
    }
    return adds;
}

/* Racing fetch-adds may run in any order, and what they fetched says which it was. The owner
 * sorts by those values and replays the adds backwards; each must find its own. */
static uint64_t undo_fetch_adds(const struct workload *load)
{
    size_t count;
    struct fetch_add *adds = collect_fetch_adds(load, &count);
    adds = sort_by_gain(adds, count);
    uint64_t wrong = 0;
    for (size_t left = count; left > 0; left--) {
        struct fetch_add add = adds[left - 1];
        uint64_t before = (uint64_t)load->table.words[add.offset] - add.operand;
        load->table.words[add.offset] = (int64_t)before;
        wrong +=
            before - add.gain != (uint64_t)initial_word(part_index(load->table.part, add.offset));
    }
    free(adds);
    return wrong;
}

/* The index at which a search finds key i, or -1 if it comes to a vacant word first. */
static int64_t look_up(const struct workload *load, size_t i)
{
    uint64_t index = load->indices[i];
    for (size_t tries = (size_t)load->input.pes * load->input.words; tries > 0; tries--) {
        int64_t word =
            shmem_int64_g(&load->table.words[index & load->mask], (int)(index >> load->shift));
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
    for (size_t i = 0; i < load->input.count; i++) {
        found[i] = look_up(load, i);
        wrong += found[i] < 0 || (replied && load->values[i] != found[i]);
    }
    shmem_barrier_all();
    for (size_t i = 0; i < load->input.count; i++) {
        uint64_t index = (uint64_t)found[i];
        if (found[i] >= 0)
            shmem_int64_p(&load->table.words[index & load->mask], initial_word(index),
                          (int)(index >> load->shift));
    }
    shmem_barrier_all();
    return wrong;
}

uint64_t model_check(const struct workload *load, enum effect effect)
{
    uint64_t wrong = 0;
    switch (effect) {
    case EFFECT_ADD:
        return table_check_adds(&load->table, &load->input, load->pe);
    case EFFECT_FETCH_ADD:
        wrong = undo_fetch_adds(load);
        break;
    case EFFECT_PROBE:
    case EFFECT_PROBE_REPLY:
        wrong = undo_probes(load, effect == EFFECT_PROBE_REPLY);
        break;
    case EFFECT_GET:
        wrong = check_gets(load);
        break;
    case EFFECT_PUT:
        wrong = undo_puts(load);
        break;
    case EFFECT_PUT_SIGNAL:
        wrong = undo_puts(load) + undo_signals(load);
        break;
    }
    return wrong + table_restore(&load->table);
}
