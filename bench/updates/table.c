/* Checks a pass of adds against a copy that had them applied one by one, or by undoing them. */
#include "table.h"

#include "alloc.h"

#include <string.h>

enum {
    BATCH = 64,               /* adds whose words are prefetched together */
    MAX_WORDS_KEPT = 1 << 27, /* past 1 GiB, the copy's memory matters more than the time */
    SPARSE = 16               /* words for each access, past which undoing is cheaper */
};

static inline int64_t initial_at(struct table table, size_t offset)
{
    int64_t word = initial_word(part_index(table.part, offset));
    return table.real ? real_word(word >> 22) : word;
}

void table_fill(const struct table *filled)
{
    const struct table table = *filled;
    for (size_t i = 0; i < table.part.words; i++)
        table.words[i] = initial_at(table, i);
}

uint64_t table_restore(const struct table *restored)
{
    const struct table table = *restored;
    uint64_t wrong = 0;
    for (size_t i = 0; i < table.part.words; i++) {
        if (table.words[i] != initial_at(table, i)) {
            table.words[i] = initial_at(table, i);
            wrong++;
        }
    }
    return wrong;
}

/* Adds to `words` each operand that arrives at the PE, times a sign of 1 or -1. */
static void replay(int64_t *words, const struct input *input, int pe, int sign)
{
    struct arrivals at = arrivals_at(input, pe);
    for (size_t held = BATCH; held == BATCH;) {
        int64_t *targets[BATCH], operands[BATCH];
        for (held = 0; held < BATCH && arrivals_next(&at); held++) {
            targets[held] = &words[at.offset];
            operands[held] = at.operand;
            __builtin_prefetch(targets[held], 1);
        }
        for (size_t i = 0; i < held; i++) {
            union word word = {*targets[i]}, operand = {operands[i]};
            if (input->operands == OPERANDS_REAL)
                word.real += sign * operand.real;
            else
                word.bits =
                    (int64_t)((uint64_t)word.bits + (uint64_t)sign * (uint64_t)operand.bits);
            *targets[i] = word.bits;
        }
    }
}

void table_expect_adds(struct table *table, const struct input *input, int pe)
{
    size_t words = table->part.words;
    if (words > MAX_WORDS_KEPT || words / SPARSE > input->count)
        return;
    table->expected = bench_private_alloc(words * sizeof *table->words, NULL);
    memcpy(table->expected, table->words, words * sizeof *table->words);
    replay(table->expected, input, pe, 1);
}

void table_forget(struct table *table)
{
    if (table->expected)
        bench_private_free(table->expected, table->part.words * sizeof *table->words);
    table->expected = NULL;
}

uint64_t table_check_adds(const struct table *checked, const struct input *input, int pe)
{
    const struct table table = *checked;
    if (!table.expected) {
        replay(table.words, input, pe, -1);
        return table_restore(checked);
    }
    uint64_t wrong = 0;
    for (size_t i = 0; i < table.part.words; i++) {
        wrong += table.words[i] != table.expected[i];
        table.words[i] = initial_at(table, i);
    }
    return wrong;
}
