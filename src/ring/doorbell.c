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

/* `set_in` gives a bit for each byte of a cache line. Most lines are clear, so each form tests the
 * whole line before it makes a mask. */
ALWAYS_INLINE size_t scan_lines(const atomic_uchar *bytes, size_t from, size_t count,
                                uint64_t (*set_in)(const void *line))
{
    if (from >= count)
        return count;
    size_t line = from & ~(size_t)(CACHE_LINE - 1);
    uint64_t set = set_in(bytes + line) & UINT64_MAX << (from - line);
    while (LIKELY(!set)) {
        line += CACHE_LINE;
        if (line >= count)
            return count;
        set = set_in(bytes + line);
    }
    return size_min(line + (size_t)__builtin_ctzll(set), count);
}

#if defined(__x86_64__)
static inline uint64_t mask_sse2(__m128i bytes)
{
    return (uint16_t)~_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()));
}

RACY static inline uint64_t set_in_sse2(const void *line)
{
    const __m128i *part = line;
    if (LIKELY(!mask_sse2(part[0] | part[1] | part[2] | part[3])))
        return 0;
    return mask_sse2(part[0]) | mask_sse2(part[1]) << 16 | mask_sse2(part[2]) << 32 |
           mask_sse2(part[3]) << 48;
}

static size_t scan_sse2(const atomic_uchar *bytes, size_t from, size_t count)
{
    return scan_lines(bytes, from, count, set_in_sse2);
}

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline uint64_t mask_avx2(__m256i bytes)
{
    return (uint32_t)~_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()));
}

RACY AVX2 static inline uint64_t set_in_avx2(const void *line)
{
    const __m256i *part = line;
    if (LIKELY(!mask_avx2(part[0] | part[1])))
        return 0;
    return mask_avx2(part[0]) | mask_avx2(part[1]) << 32;
}

AVX2 static size_t scan_avx2(const atomic_uchar *bytes, size_t from, size_t count)
{
    return scan_lines(bytes, from, count, set_in_avx2);
}
#elif defined(__aarch64__)
/* Each byte that is set becomes its own bit among eight, so sums of neighbours pack them. */
static inline uint8x16_t bits_neon(uint8x16_t bytes)
{
    return vtstq_u8(bytes, bytes) & vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
}

RACY static inline uint64_t set_in_neon(const void *line)
{
    const uint8x16_t *part = line;
    if (LIKELY(!vmaxvq_u32(vreinterpretq_u32_u8(part[0] | part[1] | part[2] | part[3]))))
        return 0;
    uint8x16_t fours = vpaddq_u8(vpaddq_u8(bits_neon(part[0]), bits_neon(part[1])),
                                 vpaddq_u8(bits_neon(part[2]), bits_neon(part[3])));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

static size_t scan_neon(const atomic_uchar *bytes, size_t from, size_t count)
{
    return scan_lines(bytes, from, count, set_in_neon);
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
