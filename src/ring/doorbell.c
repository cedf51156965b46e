#include "ring/doorbell.h"

#include <stdint.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* A vector load races with the senders' stores by design: a byte it misses is seen next time,
 * and the ring's header, not the byte, orders the data. */
#define RACY __attribute__((no_sanitize("thread")))

static size_t scan_scalar(const atomic_uchar *bytes, size_t from, size_t count)
{
    while (from < count && !atomic_load_explicit(&bytes[from], memory_order_relaxed))
        from++;
    return size_min(from, count);
}

/* `set_in` gives `bits` mask bits for each of the `width` bytes at an aligned address. */
ALWAYS_INLINE size_t scan_blocks(const atomic_uchar *bytes, size_t from, size_t count, size_t width,
                                 size_t bits, uint64_t (*set_in)(const void *block))
{
    for (; from < count; from = (from | (width - 1)) + 1) {
        uint64_t set = set_in(bytes + (from & ~(width - 1))) >> (from & (width - 1)) * bits;
        if (set)
            return size_min(from + (size_t)__builtin_ctzll(set) / bits, count);
    }
    return count;
}

#if defined(__x86_64__)
RACY static inline uint64_t set_in_sse2(const void *block)
{
    return (uint16_t)~_mm_movemask_epi8(_mm_cmpeq_epi8(*(const __m128i *)block, (__m128i){0}));
}

static size_t scan_sse2(const atomic_uchar *bytes, size_t from, size_t count)
{
    return scan_blocks(bytes, from, count, 16, 1, set_in_sse2);
}

RACY __attribute__((target("avx2"))) static inline uint64_t set_in_avx2(const void *block)
{
    __m256i clear = _mm256_cmpeq_epi8(*(const __m256i *)block, (__m256i){0});
    return (uint32_t)~_mm256_movemask_epi8(clear);
}

__attribute__((target("avx2"))) static size_t scan_avx2(const atomic_uchar *bytes, size_t from,
                                                        size_t count)
{
    return scan_blocks(bytes, from, count, 32, 1, set_in_avx2);
}
#elif defined(__aarch64__)
RACY static inline uint64_t set_in_neon(const void *block)
{
    uint8x16_t value = *(const uint8x16_t *)block;
    uint8x8_t nibbles = vshrn_n_u16(vreinterpretq_u16_u8(vtstq_u8(value, value)), 4);
    return vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
}

static size_t scan_neon(const atomic_uchar *bytes, size_t from, size_t count)
{
    return scan_blocks(bytes, from, count, 16, 4, set_in_neon);
}
#endif

doorbell_scan *doorbell_scan_for(enum cpu_vector vector)
{
    switch (vector) {
#if defined(__x86_64__)
    case CPU_SSE2:
        return scan_sse2;
    case CPU_AVX2:
        return scan_avx2;
#elif defined(__aarch64__)
    case CPU_NEON:
        return scan_neon;
#endif
    default:
        return scan_scalar;
    }
}
