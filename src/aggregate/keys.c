/* Turns a bulk call's global indices into the keys that it is sorted or combined by. The indices
 * have been checked, but one that has changed since is clamped to the array's last, so that its key
 * stays in range. */
#include "aggregate/distribution.h"
#include "aggregate/input.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum shape {
    EVEN_BLOCKS,
    UNEVEN_BLOCKS,
    CYCLES
};

/* Local copies of what the loops read, so that the compiler knows that no store changes them. */
struct finder {
    const struct array *array;
    const char *indices;
    struct key_plan plan;
    struct divisor divisor, share;
    uint64_t last, n_contexts, own;
};

static enum shape shape_of(const struct array *array)
{
    return array->distribution == PEAL_CYCLIC ? CYCLES
           : array->counts                    ? UNEVEN_BLOCKS
                                              : EVEN_BLOCKS;
}

ALWAYS_INLINE uint64_t key_of(const struct finder *finder, uint64_t index, enum shape shape)
{
    uint64_t endpoint, offset;
    if (shape == UNEVEN_BLOCKS) {
        endpoint = pe_of_uneven(finder->array, index);
        offset = index - (finder->array->ends[endpoint] - finder->array->counts[endpoint]);
    } else {
        uint64_t quotient = divide(index, finder->divisor);
        uint64_t remainder = index - quotient * finder->divisor.value;
        endpoint = shape == CYCLES ? remainder : quotient;
        offset = shape == CYCLES ? quotient : remainder;
    }
    if (finder->n_contexts > 1) {
        uint64_t context = divide(offset, finder->share);
        endpoint = endpoint * finder->n_contexts + context;
        offset -= context * finder->share.value;
    }
    const struct key_plan *plan = &finder->plan;
    uint64_t step = (uint64_t)plan->step << plan->shift;
    if (!plan->own_apart)
        return endpoint * step + offset;
    uint64_t base = plan->base + (endpoint - (endpoint > finder->own)) * step;
    return offset + base + ((plan->own_base - base) & -(uint64_t)(endpoint == finder->own));
}

ALWAYS_INLINE void find_keys(struct finder finder, size_t first, size_t count,
                             uint64_t *restrict keys, size_t size, enum shape shape)
{
    for (size_t i = first; i < count; i++)
        keys[i] = key_of(&finder, size_min(word_load(finder.indices + i * size, size), finder.last),
                         shape);
}

ALWAYS_INLINE void choose_shape(struct finder finder, size_t first, size_t count, uint64_t *keys,
                                size_t size)
{
    enum shape shape = shape_of(finder.array);
    if (shape == CYCLES)
        find_keys(finder, first, count, keys, size, CYCLES);
    else if (shape == UNEVEN_BLOCKS)
        find_keys(finder, first, count, keys, size, UNEVEN_BLOCKS);
    else
        find_keys(finder, first, count, keys, size, EVEN_BLOCKS);
}

#ifdef __x86_64__
/* The same, four at a time. Indices must be below 2^31, because AVX2 multiplies no wider numbers.
 * An uneven block is found by comparing the index with the end of every block. */
#define MAX_UNEVEN_PES 8
#define AVX2 __attribute__((target("avx2")))

AVX2 ALWAYS_INLINE __m256i all_of(uint64_t value)
{
    return _mm256_set1_epi64x((int64_t)value);
}

struct vector_divisor {
    __m256i value, multiplier, shift;
};

/* For 31-bit numbers, the top half of the multiplier, rounded up, is exact. */
AVX2 ALWAYS_INLINE struct vector_divisor vector_divisor_of(struct divisor divisor)
{
    return (struct vector_divisor){all_of(divisor.value),
                                   all_of(((divisor.multiplier - 1) >> 32) + 1),
                                   all_of(31 + divisor.shift)};
}

/* Returns the quotient, and leaves the remainder in *number. */
AVX2 ALWAYS_INLINE __m256i vector_divide(__m256i *number, struct vector_divisor divisor)
{
    __m256i quotient =
        _mm256_srlv_epi64(_mm256_mul_epu32(*number, divisor.multiplier), divisor.shift);
    *number -= _mm256_mul_epu32(quotient, divisor.value);
    return quotient;
}

AVX2 ALWAYS_INLINE void find_keys_avx2(struct finder finder, size_t count, uint64_t *restrict keys,
                                       size_t size, enum shape shape, bool divided)
{
    struct vector_divisor divisor = vector_divisor_of(finder.divisor),
                          share = vector_divisor_of(finder.share);
    const struct key_plan plan = finder.plan;
    __m256i lasts[MAX_UNEVEN_PES], counts[MAX_UNEVEN_PES];
    int n_bounds = shape == UNEVEN_BLOCKS ? topology()->n_pes - 1 : 0;
    for (int pe = 0; pe < n_bounds; pe++) {
        lasts[pe] = all_of(finder.array->ends[pe] - 1);
        counts[pe] = all_of(finder.array->counts[pe]);
    }
#pragma GCC unroll 2
    for (size_t i = 0; i + 4 <= count; i += 4) {
        const void *at = finder.indices + i * size;
        if (plan.own_apart) /* otherwise partition prefetches the indices */
            __builtin_prefetch(element_at(at, 2 * STRIP_LENGTH, size));
        __m256i index =
            size == 4 ? _mm256_cvtepu32_epi64(_mm_loadu_si128(at)) : _mm256_loadu_si256(at);
        __m256i offset = index = _mm256_min_epu32(index, all_of(finder.last)), endpoint = all_of(0);
        if (shape == EVEN_BLOCKS) {
            endpoint = vector_divide(&offset, divisor);
        } else if (shape == CYCLES) {
            endpoint = index;
            offset = vector_divide(&endpoint, divisor);
        }
        for (int pe = 0; pe < n_bounds; pe++) {
            __m256i is_past = _mm256_cmpgt_epi64(index, lasts[pe]); /* all ones, or -1 */
            endpoint -= is_past;
            offset -= is_past & counts[pe];
        }
        if (divided)
            endpoint = _mm256_mul_epu32(endpoint, all_of(finder.n_contexts)) +
                       vector_divide(&offset, share);
        __m256i is_own = _mm256_cmpeq_epi64(endpoint, all_of(finder.own));
        if (plan.own_apart)
            endpoint += _mm256_cmpgt_epi64(endpoint, all_of(finder.own));
        __m256i base =
            all_of(plan.base) +
            _mm256_sllv_epi64(_mm256_mul_epu32(endpoint, all_of(plan.step)), all_of(plan.shift));
        if (plan.own_apart)
            base = _mm256_blendv_epi8(base, all_of(plan.own_base), is_own);
        _mm256_storeu_si256((__m256i *)(keys + i), base + offset);
    }
}

/* These turn each choice into a constant, so that each loop is compiled alone. */

AVX2 ALWAYS_INLINE void choose_shape_avx2(struct finder finder, size_t count, uint64_t *keys,
                                          size_t size, bool divided)
{
    enum shape shape = shape_of(finder.array);
    if (shape == CYCLES)
        find_keys_avx2(finder, count, keys, size, CYCLES, divided);
    else if (shape == UNEVEN_BLOCKS)
        find_keys_avx2(finder, count, keys, size, UNEVEN_BLOCKS, divided);
    else
        find_keys_avx2(finder, count, keys, size, EVEN_BLOCKS, divided);
}

AVX2 ALWAYS_INLINE void choose_plan_avx2(struct finder finder, size_t count, uint64_t *keys,
                                         size_t size)
{
    if (finder.plan.own_apart) {
        choose_shape_avx2(finder, count, keys, size, finder.n_contexts > 1);
        return;
    }
    finder.plan.base = 0;
    if (finder.n_contexts > 1)
        choose_shape_avx2(finder, count, keys, size, true);
    else
        choose_shape_avx2(finder, count, keys, size, false);
}

/* Returns how many keys it has found. */
AVX2 static size_t find_some_avx2(const struct finder *finder, size_t count, uint64_t *keys,
                                  size_t size)
{
    if (finder->last >> 31 ||
        (shape_of(finder->array) == UNEVEN_BLOCKS && topology()->n_pes > MAX_UNEVEN_PES))
        return 0;
    if (size == 4)
        choose_plan_avx2(*finder, count, keys, 4);
    else
        choose_plan_avx2(*finder, count, keys, 8);
    return count / 4 * 4;
}
#endif

void input_keys(const struct input *input, size_t position, size_t count,
                const struct key_plan *plan, uint64_t *keys)
{
    const struct array *array = &arrays[input->array];
    size_t size = word_size(input->given->index_type), found = 0;
    struct finder finder = {.array = array,
                            .indices = (const char *)input->given->indices + position * size,
                            .plan = *plan,
                            .divisor =
                                array->distribution == PEAL_CYCLIC ? engine.pes : array->block,
                            .share = array->word_share,
                            .last = array->limit - 1,
                            .n_contexts = (unsigned)engine.n_contexts,
                            .own = input->context->endpoint};
#ifdef __x86_64__
    if (engine.has_avx2)
        found = find_some_avx2(&finder, count, keys, size);
#endif
    if (found == count)
        return;
    if (size == 4)
        choose_shape(finder, found, count, keys, 4);
    else
        choose_shape(finder, found, count, keys, 8);
}
