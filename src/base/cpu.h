/* What this CPU offers. */
#ifndef PEAL_BASE_CPU_H
#define PEAL_BASE_CPU_H

enum cpu_vector {
    CPU_SCALAR,
    CPU_SSE2,
    CPU_AVX2,
    CPU_NEON
};

/* The best that the CPU and PEAL_VECTOR allow. Settings must be loaded. */
enum cpu_vector cpu_vector(void);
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
