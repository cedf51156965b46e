/* The forms of scan: the library's, and SSE4.2's string compare, which lost to them. */
#include "cases.h"
#include "job.h"
#include "pace.h"

#if defined(__x86_64__)
#include <immintrin.h>

/* Asks for the first of 16 bytes that lies in the range from 1 to 255. */
__attribute__((target("sse4.2"), no_sanitize("thread"))) static size_t
scan_strings(const atomic_uchar *bytes, size_t from, size_t count)
{
    const __m128i range = _mm_cvtsi32_si128(0xff01);
    for (; from < count; from += 16) {
        __m128i block = _mm_loadu_si128((const void *)(bytes + from));
        int first = _mm_cmpestri(range, 2, block, 16, _SIDD_UBYTE_OPS | _SIDD_CMP_RANGES);
        if (first < 16)
            return size_min(from + (size_t)first, count);
    }
    return count;
}
#endif

static size_t scan_words(const atomic_uint *words, size_t from, size_t count)
{
    while (from < count && !atomic_load_explicit(&words[from], memory_order_relaxed))
        from++;
    return from;
}

const struct form *scan_forms(void)
{
    static struct form forms[5];
    struct form *next = forms;
    *next++ = (struct form){"scalar", doorbell_scan_for(CPU_SCALAR), scan_words};
#if defined(__x86_64__)
    *next++ = (struct form){"sse2", doorbell_scan_for(CPU_SSE2), NULL};
    if (__builtin_cpu_supports("sse4.2"))
        *next++ = (struct form){"sse42", scan_strings, NULL};
    if (__builtin_cpu_supports("avx2"))
        *next = (struct form){"avx2", doorbell_scan_for(CPU_AVX2), NULL};
#elif defined(__aarch64__)
    *next = (struct form){"neon", doorbell_scan_for(CPU_NEON), NULL};
#endif
    return forms;
}

/* Only the last flag is set, so each scan reads them all. */
static struct bench_sample time_scans(doorbell_scan *scan, size_t count)
{
    static _Alignas(CACHE_LINE) atomic_uchar flags[MAX_CLIENTS + CACHE_LINE];
    uint64_t scans = 0, wrong = 0, start = bench_nanoseconds(), took;
    flags[count - 1] = 1;
    do {
        for (uint64_t end = scans + scans / 16 + 1; scans < end; scans++)
            wrong += scan(flags, 0, count) != count - 1;
        took = bench_nanoseconds() - start;
    } while (took < bench_round_milliseconds * 1000000 / 4);
    flags[count - 1] = 0;
    return (struct bench_sample){(double)took / (double)scans, wrong};
}

static struct bench_sample sample_form(void *argument)
{
    const struct mailbox_case *present = argument;
    return time_scans(present->form->bytes, present->clients);
}

static struct bench_sample sample_scalar(void *argument)
{
    return time_scans(scan_forms()->bytes, ((const struct mailbox_case *)argument)->clients);
}

void measure_scan(const struct mailbox_case *present)
{
    bench_measure(&(struct bench_measurement){present->name, "ns", NULL, sample_form, sample_scalar,
                                              (void *)present});
}
