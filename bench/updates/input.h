/* The random accesses of the updates suite, as pure functions that the MPI baseline shares.
 *
 * Access i of PE p goes to PE (p + shift(i)) % pes, at a word drawn from the seed, p and i. So for
 * each i exactly one access arrives at each PE, and an owner can list what it must have received
 * in time that does not grow with the job. With a hot PE, most i instead send every PE's access
 * to PE 0. */
#ifndef BENCH_UPDATES_INPUT_H
#define BENCH_UPDATES_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How an index names a word of the table. */
enum layout {
    LAYOUT_BLOCK,
    LAYOUT_CYCLIC,
    LAYOUT_UNEVEN, /* blocks, in turn an eighth longer and an eighth shorter than the mean */
    LAYOUT_PACKED, /* pe << shift | offset, for the calls that take the two apart */
};

enum operands {
    OPERANDS_NONE,
    OPERANDS_ONE,
    OPERANDS_CONSTANT, /* ADDEND */
    OPERANDS_SMALL,    /* 1 to 251 */
    OPERANDS_WIDE,     /* any 64 bits */
    OPERANDS_REAL,     /* doubles of up to 40 significant bits, for a table of doubles */
};

enum {
    ADDEND = 3 /* not 1, so that an add cannot pass for an increment */
};

struct input {
    int pes;
    uint64_t seed;
    size_t words; /* of the table on each PE; in an uneven layout, their mean */
    size_t count; /* accesses by each PE */
    size_t block; /* words in each access */
    enum layout layout;
    enum operands operands;
    bool zipf;   /* the offsets on each PE follow Zipf's law */
    bool hot_pe; /* nine accesses in ten go to PE 0 */
};

/* One PE's part of the table: the word at an offset has the index first + offset * step. */
struct part {
    uint64_t first, step;
    size_t words;
};

struct part input_part(const struct input *input, int pe);

static inline uint64_t part_index(struct part part, uint64_t offset)
{
    return part.first + offset * part.step;
}

/* The bits that an offset takes in the packed layout. `words` is at least 2. */
static inline unsigned packed_shift(size_t words)
{
    return 64 - (unsigned)__builtin_clzll(words - 1);
}

/* Each fills an array with an item for each access of `sender`. A double is stored as its bits. */
void input_indices(const struct input *input, int sender, uint64_t *indices);
void input_operands(const struct input *input, int sender, int64_t *operands);

/* A random offset below `bound`. If skewed, the kth commonest is drawn 1/k as often as the first,
 * and the common ones lie scattered. */
uint64_t input_offset(uint64_t seed, int sender, size_t position, uint64_t bound, bool skewed);

/* Walks through the accesses that land on one PE. */
struct arrivals {
    int sender;
    size_t position; /* among the sender's accesses */
    uint64_t offset;
    int64_t operand;

    const struct input *input;
    int pe, senders_left;
    size_t next_position, bound;
    unsigned real_bits;
};

struct arrivals arrivals_at(const struct input *input, int pe);

/* Sets the first four fields to the next access, or returns false after the last. */
bool arrivals_next(struct arrivals *arrivals);

/* Never negative, even after every small operand has been added to it. */
static inline int64_t initial_word(uint64_t index)
{
    return (int64_t)((index + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 2);
}

union word {
    int64_t bits;
    double real;
};

/* Every double here is a whole number of units of 2^-20, and no sum reaches 2^53 of them. So the
 * sums are exact, in whatever order they are taken. */
static inline int64_t real_word(int64_t units)
{
    return (union word){.real = (double)units * 0x1p-20}.bits;
}

#endif
