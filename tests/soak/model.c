/* Draws the scripts, and runs them in sequence with plain loads and stores. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "soak.h"

static uint64_t (*model)[SPACES][WORDS]; /* for each PE */

uint64_t mix(uint64_t a, uint64_t b)
{
    uint64_t x = (a + 1) * 0x9e3779b97f4a7c15U + b;
    x = (x ^ x >> 31) * 0xd6e8feb86659fd93U;
    x = (x ^ x >> 29) * 0xd6e8feb86659fd93U;
    return x ^ x >> 32;
}

uint64_t checksum(const uint64_t *words, uint64_t count)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < count; i++)
        sum = sum * 0x100000001b3U + words[i];
    return sum;
}

static peal_op shared_op(enum space space, uint64_t word)
{
    static const peal_op ops[] = {PEAL_ADD, PEAL_XOR, PEAL_MAX};
    return space == HABU_ARRAY ? PEAL_ADD : ops[word % 3];
}

uint64_t many_index(const struct step *step, uint64_t i)
{
    uint64_t bits = mix(step->value, i);
    return bits % soak.n_pes * WORDS + SHARED + (bits >> 32) % (SHARED_WORDS / 3) * 3;
}

/* What an actor draws from. */
struct dice {
    uint64_t state, next_result;
    int pe, thread;
};

static uint64_t roll(struct dice *dice, uint64_t sides)
{
    return (dice->state = mix(dice->state, 0)) % sides;
}

static void draw_one_sided(struct dice *dice, struct step *step)
{
    static const enum action actions[] = {PUT,    PUT,    PUT,    GET,    GET,    EXCHANGE,
                                          UPDATE, UPDATE, UPDATE, UPDATE, TICKET, LOCKED_ADD};
    static const peal_op exchanges[] = {PEAL_SWAP, PEAL_COMPARE_SWAP, PEAL_ADD, PEAL_AND};
    step->action = actions[roll(dice, sizeof actions / sizeof *actions)];
    if (step->action == LOCKED_ADD) {
        step->space = roll(dice, 2) ? HEAP : GLOBALS;
        step->word = LOCKED;
    } else if (step->action == TICKET) {
        step->word = TICKETS;
        step->op = PEAL_ADD;
        step->value = 1;
    } else if (step->action != UPDATE) {
        bool bulk = roll(dice, 8) == 0;
        uint64_t room = bulk ? BULK_WORDS : OWN_WORDS;
        if (bulk) /* each thread's bulk words are lent to one PE */
            step->pe = (dice->pe + dice->thread + soak.phase) % soak.n_pes;
        step->count = step->action == EXCHANGE || roll(dice, 3) == 0 ? 1 : 1 + roll(dice, room);
        step->word = (bulk ? BULK + dice->thread * BULK_WORDS
                           : OWNED + (dice->pe * MAX_THREADS + dice->thread) * OWN_WORDS) +
                     roll(dice, room - step->count + 1);
        step->op = exchanges[roll(dice, 4)];
    }
}

static void draw_aggregated(struct dice *dice, struct step *step)
{
    static const enum action actions[] = {UPDATE, UPDATE, MANY, CHAIN, COPY};
    step->action = actions[roll(dice, sizeof actions / sizeof *actions)];
    if (step->action == MANY) {
        step->count = 1 + roll(dice, MAX_MANY);
    } else if (step->action == CHAIN) {
        step->word -= step->word % 3;
        step->count = roll(dice, 20);
    } else if (step->action == COPY) {
        step->count = roll(dice, 2) ? 1 : 1 + roll(dice, OWN_WORDS);
        step->word = CONSTANTS + roll(dice, OWN_WORDS - step->count + 1);
        step->result = BULK + dice->thread * BULK_WORDS + dice->next_result;
        dice->next_result += step->count;
    }
}

static struct step draw(struct dice *dice)
{
    struct step step = {.count = 1};
    step.space = (enum space)roll(dice, SPACES);
    step.pe = roll(dice, 4) ? (int)roll(dice, soak.n_pes) : soak.phase % soak.n_pes;
    step.word = SHARED + roll(dice, SHARED_WORDS);
    step.value = roll(dice, UINT64_MAX);
    step.variant = roll(dice, UINT64_MAX);
    step.op = shared_op(step.space, step.word);
    (step.space < ARRAY ? draw_one_sided : draw_aggregated)(dice, &step);
    return step;
}

uint64_t combine(peal_op op, uint64_t old, uint64_t value)
{
    switch (op) {
    case PEAL_ADD:
        return old + value;
    case PEAL_XOR:
        return old ^ value;
    case PEAL_AND:
        return old & value;
    case PEAL_MAX:
        return old > value ? old : value;
    default: /* a compare-and-swap is given the value that it will find */
        return value;
    }
}

static void apply(int pe, struct step *step)
{
    uint64_t *words = &model[step->pe][step->space][step->word];
    step->expected = step->action == GET ? checksum(words, step->count) : *words;
    if (step->action == PUT)
        for (uint64_t i = 0; i < step->count; i++)
            words[i] = step->value + i;
    else if (step->action == MANY)
        for (uint64_t i = 0; i < step->count; i++)
            model[many_index(step, i) / WORDS][step->space][many_index(step, i) % WORDS] += i;
    else if (step->action == CHAIN)
        for (uint64_t i = 0; i <= step->count; i++)
            model[(step->pe + i) % soak.n_pes][step->space][step->word] += step->value;
    else if (step->action == COPY)
        memcpy(&model[pe][step->space][step->result], words, step->count * sizeof *words);
    else if (step->action != GET)
        *words = combine(step->action == LOCKED_ADD ? PEAL_ADD : step->op, *words, step->value);
}

uint64_t model_run_phase(struct actor *actors)
{
    uint64_t ticket_sum = 0;
    for (int actor = 0; actor < soak.n_pes * soak.n_threads; actor++) {
        struct dice dice = {.state = mix(mix(soak.seed, soak.phase), actor),
                            .pe = actor / soak.n_threads,
                            .thread = actor % soak.n_threads};
        for (int i = 0; i < STEPS; i++) {
            struct step step = draw(&dice);
            apply(dice.pe, &step);
            ticket_sum += step.action == TICKET ? step.expected : 0;
            if (dice.pe == soak.me)
                actors[dice.thread].script[i] = step;
        }
    }
    return ticket_sum;
}

void model_open(void)
{
    model = calloc(soak.n_pes, sizeof *model);
    if (!model)
        FAIL("no memory for the model");
    for (int space = 0; space < SPACES; space++) {
        for (int pe = 0; pe < soak.n_pes; pe++)
            for (int word = CONSTANTS; word < CONSTANTS + OWN_WORDS; word++)
                model[pe][space][word] = mix(pe * SPACES + space, word);
        memcpy(soak.memory[space], model[soak.me][space], sizeof **model);
    }
}

void model_compare(void)
{
    for (int space = 0; space < SPACES; space++)
        for (int word = 0; word < WORDS; word++)
            if (soak.memory[space][word] != model[soak.me][space][word])
                FAIL("word %d of space %d is %#" PRIx64 ", but %#" PRIx64 " in the model", word,
                     space, soak.memory[space][word], model[soak.me][space][word]);
}

void model_close(void)
{
    free(model);
}
