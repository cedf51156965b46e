#include "base/cpu.h"

#include "base/settings.h"

enum cpu_vector cpu_vector(void)
{
    if (setting_is(SETTING_VECTOR, "none"))
        return CPU_SCALAR;
#if defined(__x86_64__)
    bool best = setting_is(SETTING_VECTOR, "auto");
    return best && __builtin_cpu_supports("avx2") ? CPU_AVX2 : CPU_SSE2;
#elif defined(__aarch64__)
    return CPU_NEON;
#else
    return CPU_SCALAR;
#endif
}

const char *cpu_vector_name(enum cpu_vector vector)
{
    static const char *const names[] = {"none", "SSE2", "AVX2", "NEON"};
    return names[vector];
}
