/* What GASNet's headers tell a client about its compiler and machine; a part of gasnet_tools.h.
 * Its tests rely on the unprefixed names. */
#ifndef PEAL_GASNET_PLATFORM_H
#define PEAL_GASNET_PLATFORM_H

#ifndef HAVE_PTHREAD_H
#define HAVE_PTHREAD_H 1
#endif
#define PLATFORM_OS_LINUX 1
#define PLATFORM_ARCH_64 1
#define PLATFORM_ARCH_LITTLE_ENDIAN 1
#define PLATFORM_COMPILER_VERSION_STR __VERSION__

#ifdef __clang__
#define PLATFORM_COMPILER_CLANG 1
#define PLATFORM_COMPILER_FAMILYNAME CLANG
#else
#define PLATFORM_COMPILER_GNU 1
#define PLATFORM_COMPILER_FAMILYNAME GNU
#endif

#ifdef __aarch64__
#define PLATFORM_ARCH_AARCH64 1
#define GASNETT_SYSTEM_TUPLE "aarch64-linux-gnu"
#define GASNETT_PAGESHIFT 16 /* the largest that its kernels use */
#define GASNETT_PAGESIZE 65536
#else
#define PLATFORM_ARCH_X86_64 1
#define GASNETT_SYSTEM_TUPLE "x86_64-linux-gnu"
#define GASNETT_PAGESHIFT 12
#define GASNETT_PAGESIZE 4096
#endif
#define GASNETT_CACHE_LINE_BYTES 64

/* clang-format off */
#ifdef __cplusplus
#define GASNETT_EXTERNC extern "C"
#define GASNETT_BEGIN_EXTERNC extern "C" {
#define GASNETT_END_EXTERNC }
#else
#define GASNETT_EXTERNC extern
#define GASNETT_BEGIN_EXTERNC
#define GASNETT_END_EXTERNC
#endif
/* clang-format on */

#define GASNETT_CURRENT_FUNCTION __func__
#define GASNETT_RESTRICT __restrict__
#define GASNETT_MALLOC __attribute__((__malloc__))
#define GASNETT_NORETURN __attribute__((__noreturn__))
#define GASNETT_NORETURNP(name)
#define GASNETT_INLINE(name) static inline __attribute__((__always_inline__))
#define GASNETT_NEVER_INLINE(name, declarator) __attribute__((__noinline__)) declarator
#define GASNETT_FORMAT_PRINTF(name, format_at, first_at, declarator) \
    __attribute__((__format__(__printf__, format_at, first_at))) declarator
#define GASNETT_IDENT(name, text) __attribute__((__used__)) static const char name[] = text
#define GASNETT_PREDICT_TRUE(condition) __builtin_expect(!!(condition), 1)
#define GASNETT_PREDICT_FALSE(condition) __builtin_expect(!!(condition), 0)

#ifndef PRIuSZ
#define PRIuSZ "zu"
#define PRIdSZ "zd"
#define PRIxSZ "zx"
#endif
#ifndef if_pt
#define if_pt(condition) if (GASNETT_PREDICT_TRUE(condition))
#define if_pf(condition) if (GASNETT_PREDICT_FALSE(condition))
#endif
#ifndef _STRINGIFY
#define GEX_IMPL_QUOTE(words) #words
#define _STRINGIFY(words) GEX_IMPL_QUOTE(words) /* NOLINT(bugprone-reserved-identifier) */
#endif

#endif
