/* The choice of vector instructions, and the pause for spin loops. */
#ifndef PEAL_BASE_CPU_H
#define PEAL_BASE_CPU_H

#include <stdbool.h>

/* In order of preference, the best last. */
enum cpu_vector {
    CPU_SCALAR,
    CPU_SSE2,
    CPU_AVX2,
    CPU_NEON
};

bool cpu_has(enum cpu_vector vector);

/* The settings must be loaded for these two. If PEAL_VECTOR asks for instructions that the CPU
 * lacks, the first prints a message and returns false, and the second ends the job. */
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
