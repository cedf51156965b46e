/* Draws the accesses and their operands from the seed. */
#include "input.h"

enum {
    HOT_PE = 0,
    HOT_TENTHS = 9,
    MAX_REAL_BITS = 40
};

enum stream {
    STREAM_ROUTES,
    STREAM_OFFSETS,
    STREAM_OPERANDS,
    STREAMS
};

/* The output function of the SplitMix64 generator. */
static inline uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static inline uint64_t random_bits(uint64_t seed, enum stream stream, int sender, size_t position)
{
    return mix(mix(mix(seed) + (uint64_t)sender * STREAMS + stream) +
               (position + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

static inline uint64_t below(uint64_t bound, uint64_t bits)
{
    return (uint64_t)((__uint128_t)bits * bound >> 64);
}

static inline unsigned bit_length(uint64_t number)
{
    return 64 - (unsigned)__builtin_clzll(number);
}

struct part input_part(const struct input *input, int pe)
{
    uint64_t number = (uint64_t)pe, words = input->words, eighth = words / 8;
    if (input->layout == LAYOUT_PACKED)
        return (struct part){number << packed_shift(words), 1, words};
    if (input->layout == LAYOUT_CYCLIC)
        return (struct part){number, (uint64_t)input->pes, words};
    if (input->layout == LAYOUT_UNEVEN && pe % 2 == 1)
        return (struct part){number * words + eighth, 1, words - eighth};
    if (input->layout == LAYOUT_UNEVEN && pe + 1 < input->pes)
        return (struct part){number * words, 1, words + eighth};
    return (struct part){number * words, 1, words};
}

uint64_t input_offset(uint64_t seed, int sender, size_t position, uint64_t bound, bool skewed)
{
    uint64_t bits = random_bits(seed, STREAM_OFFSETS, sender, position);
    if (!skewed)
        return below(bound, bits);
    /* Any octave alike, any rank in it alike, and then kept with a chance of octave / rank. */
    for (;; bits = mix(bits + 1)) {
        uint64_t octave = UINT64_C(1) << below(bit_length(bound), bits);
        uint64_t rank = octave | (bits & (octave - 1));
        if (rank <= bound && below(rank, mix(~bits)) < octave)
            return rank * 2654435761U % bound; /* a prime, so that no two ranks meet */
    }
}

/* Where the accesses at one position go: all to the hot PE, or each `shift` PEs further on. */
struct route {
    bool hot;
    int shift;
};

static inline struct route route_at(const struct input *input, size_t position)
{
    uint64_t bits = random_bits(input->seed, STREAM_ROUTES, 0, position);
    int64_t pes = input->pes, chance = (uint32_t)bits;
    /* The hot PE also gets its share of the other positions, which counts towards its tenths. */
    bool hot = input->hot_pe && chance * 10 * (pes - 1) < (HOT_TENTHS * pes - 10) * 0x100000000;
    return (struct route){hot, (int)below((uint64_t)pes, bits)};
}

static inline int wrapped(int pe, int pes)
{
    return pe < pes ? pe : pe - pes;
}

void input_indices(const struct input *input, int sender, uint64_t *indices)
{
    for (size_t i = 0; i < input->count; i++) {
        struct route route = route_at(input, i);
        struct part part =
            input_part(input, route.hot ? HOT_PE : wrapped(sender + route.shift, input->pes));
        size_t bound = part.words - input->block + 1;
        indices[i] = part_index(part, input_offset(input->seed, sender, i, bound, input->zipf));
    }
}

/* The widest operands whose sum on the busiest word stays below 2^52 units, even if that word
 * gets twice its share of the accesses and a thousand more. */
static unsigned real_bits(const struct input *input)
{
    uint64_t arrivals = input->count * (input->hot_pe ? (uint64_t)input->pes : 1);
    /* Zipf's law gives the first of n words less than 1 / ln n of the accesses. */
    uint64_t one_in = input->zipf ? (bit_length(input->words) - 1) * 2 / 3 : input->words * 7 / 8;
    unsigned bits = 52 - bit_length(2 * arrivals / one_in + 1000);
    return bits < MAX_REAL_BITS ? bits : MAX_REAL_BITS;
}

static inline int64_t operand_at(const struct input *input, unsigned width, int sender, size_t i)
{
    if (input->operands < OPERANDS_SMALL)
        return input->operands == OPERANDS_CONSTANT ? ADDEND : input->operands == OPERANDS_ONE;
    uint64_t bits = random_bits(input->seed, STREAM_OPERANDS, sender, i);
    if (input->operands == OPERANDS_REAL)
        return real_word((int64_t)(bits >> (64 - width) | 1));
    return (int64_t)(input->operands == OPERANDS_SMALL ? 1 + below(251, bits) : bits);
}

void input_operands(const struct input *input, int sender, int64_t *operands)
{
    unsigned width = real_bits(input);
    for (size_t i = 0; i < input->count; i++)
        operands[i] = operand_at(input, width, sender, i);
}

struct arrivals arrivals_at(const struct input *input, int pe)
{
    return (struct arrivals){.input = input,
                             .pe = pe,
                             .bound = input_part(input, pe).words - input->block + 1,
                             .real_bits = real_bits(input)};
}

bool arrivals_next(struct arrivals *at)
{
    const struct input *input = at->input;
    at->sender++;
    while (at->senders_left == 0) {
        if (at->next_position == input->count)
            return false;
        at->position = at->next_position++;
        struct route route = route_at(input, at->position);
        at->sender = route.hot ? 0 : wrapped(at->pe + input->pes - route.shift, input->pes);
        at->senders_left = !route.hot ? 1 : at->pe == HOT_PE ? input->pes : 0;
    }
    at->senders_left--;
    at->offset = input_offset(input->seed, at->sender, at->position, at->bound, input->zipf);
    at->operand = operand_at(input, at->real_bits, at->sender, at->position);
    return true;
}
