#include "base/cpu.h"

#include "base/log.h"
#include "base/settings.h"

#define LACKING "PEAL_VECTOR=%s is invalid: this CPU lacks those instructions"

static const char *const names[] = {"scalar", "sse2", "avx2", "neon"};

bool cpu_has(enum cpu_vector vector)
{
#if defined(__x86_64__)
    return vector == CPU_AVX2 ? __builtin_cpu_supports("avx2") != 0 : vector != CPU_NEON;
#elif defined(__aarch64__)
    return vector == CPU_SCALAR || vector == CPU_NEON;
#else
    return vector == CPU_SCALAR;
#endif
}

static enum cpu_vector wanted(void)
{
    enum cpu_vector best = CPU_SCALAR;
    for (enum cpu_vector form = CPU_SCALAR; form < COUNT_OF(names); form++) {
        if (setting_is(SETTING_VECTOR, names[form]))
            return form;
        if (cpu_has(form))
            best = form;
    }
    return best;
}

bool cpu_vector_check(void)
{
    if (cpu_has(wanted()))
        return true;
    log_line(LACKING, names[wanted()]);
    return false;
}

enum cpu_vector cpu_vector(void)
{
    if (!cpu_has(wanted()))
        log_fatal(LACKING, names[wanted()]);
    return wanted();
}

const char *cpu_vector_name(enum cpu_vector vector)
{
    return names[vector];
}
