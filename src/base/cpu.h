/* What this CPU offers. */
#ifndef PEAL_BASE_CPU_H
#define PEAL_BASE_CPU_H

#include <stdbool.h>

/* The better forms come later. */
enum cpu_vector {
    CPU_SCALAR,
    CPU_SSE2,
    CPU_AVX2,
    CPU_NEON
};

bool cpu_has(enum cpu_vector vector);

/* Settings must be loaded for these two. The first returns false, after saying so on standard
 * error, if PEAL_VECTOR forces a form that the CPU lacks; the second ends the job in that case. */
bool cpu_vector_check(void);
enum cpu_vector cpu_vector(void);

/* As PEAL_VECTOR spells it. */
const char *cpu_vector_name(enum cpu_vector vector);

static inline void cpu_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb" ::: "memory");
#endif
}

#endif
