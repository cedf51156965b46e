/* Every step looks only at the bits in which its records' keys differ from the least of them.
 * Records that do not fit the cache are split by their most significant digit. Those that do are
 * sorted by their first two digits, the lesser first, which are long enough that few keys share
 * both. Such keys are then put in order where they lie. */
#include "container/radix.h"

#include "base/hash.h"
#include "container/result_memory.h"

#define MAX_INSERTED 20
#define CACHE_BYTES ((size_t)384 << 10) /* of records, and as many spare */
#define SPLIT_BITS 8
#define SPLIT_DIGITS ((1 << SPLIT_BITS) + 2)
#define SPAN_SAMPLES 64
#define SPAN_OUTLIERS 1 /* at each end */
#define MAX_DIGIT_BITS 10
/* Two digits have this many bits more than the number of records has. */
#define EXTRA_BITS 4

/* Calls an inline function with the width as a constant, after its other arguments. */
#define WITH_WIDTH(width, function, ...)       \
    ((width) == 4   ? function(__VA_ARGS__, 4) \
     : (width) == 8 ? function(__VA_ARGS__, 8) \
                    : function(__VA_ARGS__, WIDE_RECORD))

/* The keys are from `low` to less than low + 2^bits. */
struct span {
    uint64_t low;
    unsigned bits;
};

static void sort(char *records, char *spare, size_t count, size_t width);

bool work_array_reserve(struct work_array *array, size_t size)
{
    if (size <= array->size)
        return true;
    /* Cached records are few, so room for them all spares growing again and again. */
    size = size <= CACHE_BYTES ? size_min(2 * size, CACHE_BYTES) : size + size / 8;
    result_memory_put(array->memory);
    array->memory = result_memory_get(size, 1);
    array->size = array->memory ? size : 0;
    return array->memory;
}

/* The first index from `from` on whose key is less than the one before, or `count`. */
ALWAYS_INLINE size_t find_descent(const char *records, size_t from, size_t count, size_t width)
{
    for (; from + 4 <= count; from += 4) {
        const char *at = records + (from - 1) * width;
        uint64_t a = record_key(at, 0, width), b = record_key(at, 1, width);
        uint64_t c = record_key(at, 2, width), d = record_key(at, 3, width);
        if (b < a || c < b || d < c || record_key(at, 4, width) < d)
            break;
    }
    while (from < count && record_key(records, from, width) >= record_key(records, from - 1, width))
        from++;
    return from;
}

bool radix_is_sorted(const char *records, size_t count, size_t width)
{
    return WITH_WIDTH(width, find_descent, records, 1, count) >= count;
}

ALWAYS_INLINE void insertion_sort(char *records, size_t count, size_t width)
{
    for (size_t i = 1; i < count; i++) {
        char held[WIDE_RECORD];
        memcpy(held, records + i * width, width);
        size_t at = i;
        for (; at && record_key(records, at - 1, width) > record_key(held, 0, width); at--)
            memcpy(records + at * width, records + (at - 1) * width, width);
        memcpy(records + at * width, held, width);
    }
}

/* Works from both ends, so that a comparison need not wait for the one before. */
ALWAYS_INLINE struct span find_span(const char *records, size_t count, size_t width)
{
    uint64_t low[2] = {UINT64_MAX, UINT64_MAX}, high[2] = {0, 0};
    size_t half = count / 2;
    for (size_t i = 0; i < count - half; i++) {
        uint64_t a = record_key(records, i, width), b = record_key(records, half + i, width);
        low[0] = size_min(low[0], a);
        high[0] = size_max(high[0], a);
        low[1] = size_min(low[1], b);
        high[1] = size_max(high[1], b);
    }
    uint64_t least = size_min(low[0], low[1]);
    return (struct span){least, bit_length(size_max(high[0], high[1]) - least)};
}

/* The span of most of the keys, by a sample. A long tail would leave nearly all in one digit. */
ALWAYS_INLINE struct span estimate_span(const char *records, size_t count, size_t width)
{
    uint64_t keys[SPAN_SAMPLES];
    for (size_t i = 0; i < SPAN_SAMPLES; i++)
        keys[i] = record_key(records, hash_mix(count, i) % count, width);
    insertion_sort((char *)keys, SPAN_SAMPLES, sizeof *keys);
    return (struct span){keys[SPAN_OUTLIERS],
                         bit_length(keys[SPAN_SAMPLES - 1 - SPAN_OUTLIERS] - keys[SPAN_OUTLIERS])};
}

/* The first and last digits are for keys outside the span. */
ALWAYS_INLINE size_t split_digit(uint64_t key, uint64_t low, unsigned shift)
{
    return (size_min((key - low) >> shift, 1 << SPLIT_BITS) + 1) & -(size_t)(key >= low);
}

ALWAYS_INLINE void count_digits(const char *records, size_t count, uint64_t low, unsigned shift,
                                size_t *counts, size_t width)
{
    memset(counts, 0, SPLIT_DIGITS * sizeof *counts);
    for (size_t i = 0; i < count; i++)
        counts[split_digit(record_key(records, i, width), low, shift)]++;
}

/* Each part has at most half the records, or SPLIT_BITS fewer bits, which bounds the recursion. */
ALWAYS_INLINE void split(char *records, char *spare, size_t count, size_t width)
{
    size_t next[SPLIT_DIGITS];
    struct span span = estimate_span(records, count, width);
    unsigned shift;
    for (;; span = find_span(records, count, width)) {
        shift = span.bits > SPLIT_BITS ? span.bits - SPLIT_BITS : 0;
        count_digits(records, count, span.low, shift, next, width);
        if (size_max(next[0], next[SPLIT_DIGITS - 1]) <= count / 2)
            break;
    }
    for (size_t digit = 0, start = 0; digit < SPLIT_DIGITS; digit++) {
        start += next[digit];
        next[digit] = start - next[digit];
    }
    for (size_t i = 0; i < count; i++) {
        size_t digit = split_digit(record_key(records, i, width), span.low, shift);
        char *to = spare + next[digit]++ * width;
        __builtin_prefetch(to + CACHE_LINE, 1);
        memcpy(to, records + i * width, width);
    }
    for (size_t digit = 0, start = 0; digit < SPLIT_DIGITS; start = next[digit++]) {
        char *part =
            memcpy(records + start * width, spare + start * width, (next[digit] - start) * width);
        sort(part, spare + start * width, next[digit] - start, width);
    }
}

/* Turns counts into the index at which each digit starts. */
static void sum_up(uint32_t *counts, size_t n_digits)
{
    uint32_t start = 0;
    for (size_t digit = 0; digit < n_digits; digit++) {
        start += counts[digit];
        counts[digit] = start - counts[digit];
    }
}

ALWAYS_INLINE void distribute(char *to, const char *from, size_t count, uint32_t *next,
                              uint64_t low, unsigned shift, size_t mask, size_t width)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        size_t at = next[(record_key(from, i, width) - low) >> shift & mask]++;
        memcpy(to + at * width, from + i * width, width);
    }
}

/* Sorts by the bits of the span from `shift` up. */
ALWAYS_INLINE void sort_prefixes(char *records, char *spare, size_t count, struct span span,
                                 unsigned shift, size_t width)
{
    uint32_t lesser[1 << MAX_DIGIT_BITS], greater[1 << MAX_DIGIT_BITS];
    unsigned bits = span.bits - shift, lesser_bits = bits <= MAX_DIGIT_BITS ? 0 : bits / 2;
    size_t n_lesser = (size_t)1 << lesser_bits, n_greater = (size_t)1 << (bits - lesser_bits);
    memset(greater, 0, n_greater * sizeof *greater);
    if (lesser_bits) {
        memset(lesser, 0, n_lesser * sizeof *lesser);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            uint64_t prefix = (record_key(records, i, width) - span.low) >> shift;
            lesser[prefix & (n_lesser - 1)]++;
            greater[prefix >> lesser_bits]++;
        }
        sum_up(lesser, n_lesser);
        distribute(spare, records, count, lesser, span.low, shift, n_lesser - 1, width);
    } else {
        for (size_t i = 0; i < count; i++)
            greater[(record_key(records, i, width) - span.low) >> shift]++;
        memcpy(spare, records, count * width);
    }
    sum_up(greater, n_greater);
    distribute(records, spare, count, greater, span.low, shift + lesser_bits, SIZE_MAX, width);
}

/* Not inline, so that its counters are not on the stack at each level of the recursion. */
static NOINLINE void sort_by_prefix(char *records, char *spare, size_t count, struct span span,
                                    unsigned shift, size_t width)
{
    WITH_WIDTH(width, sort_prefixes, records, spare, count, span, shift);
}

/* Sorts each run of keys that have equal prefixes and are out of order. */
ALWAYS_INLINE void sort_runs(char *records, char *spare, size_t count, uint64_t low, unsigned shift,
                             size_t width)
{
    for (size_t end = 1; (end = find_descent(records, end, count, width)) < count;) {
        uint64_t prefix = (record_key(records, end, width) - low) >> shift;
        size_t start = end - 1;
        while (start && (record_key(records, start - 1, width) - low) >> shift == prefix)
            start--;
        do
            end++;
        while (end < count && (record_key(records, end, width) - low) >> shift == prefix);
        if (end - start <= MAX_INSERTED)
            insertion_sort(records + start * width, end - start, width);
        else
            sort(records + start * width, spare, end - start, width);
    }
}

ALWAYS_INLINE void sort_any(char *records, char *spare, size_t count, size_t width)
{
    if (count <= MAX_INSERTED) {
        insertion_sort(records, count, width);
        return;
    }
    if (radix_is_sorted(records, count, width))
        return;
    if (count * width > CACHE_BYTES) {
        split(records, spare, count, width);
        return;
    }
    struct span span = find_span(records, count, width);
    unsigned prefix_bits = (unsigned)size_min(bit_length(count) + EXTRA_BITS, 2 * MAX_DIGIT_BITS);
    unsigned shift = span.bits > prefix_bits ? span.bits - prefix_bits : 0;
    sort_by_prefix(records, spare, count, span, shift, width);
    if (shift)
        sort_runs(records, spare, count, span.low, shift, width);
}

static void sort(char *records, char *spare, size_t count, size_t width)
{
    WITH_WIDTH(width, sort_any, records, spare, count);
}

bool radix_sort(char *records, size_t count, size_t width, struct work_array *spare)
{
    if (radix_is_sorted(records, count, width))
        return true;
    if (!work_array_reserve(spare, count * width))
        return false;
    sort(records, spare->memory, count, width);
    return true;
}
