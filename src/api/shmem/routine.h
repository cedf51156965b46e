/* How a routine of the standard is defined: once, under both of its names. */
#ifndef PEAL_API_SHMEM_ROUTINE_H
#define PEAL_API_SHMEM_ROUTINE_H

#include <pshmem.h>

#include "api/shmem/context_table.h"

/* Heads the definition of the pshmem_ twin. `name` is a weak alias, which a profiler replaces. */
#define ROUTINE(result, name, ...)                                     \
    result(name)(__VA_ARGS__) __attribute__((weak, alias("p" #name))); \
    result p##name(__VA_ARGS__)

/* Within a ROUTINE: its name as the program spells it, for messages. */
#define CALLER (&__func__[1])

/* Defines a routine of a typed family, named without "shmem_". The body is one statement. */
#define NO_CONTEXT(result, name, parameters, body)   \
    ROUTINE(result, shmem_##name, UNPACK parameters) \
    {                                                \
        body;                                        \
    }
#define UNPACK(...) __VA_ARGS__

/* The same, for one that the specification lets act on a context. It defines both forms.
 * Each has a parameter `pe`, which the body sees as a PE of the job, and the body has `context`. */
#define ON_CONTEXT(result, name, parameters, body)                        \
    ON_DEFAULT_CONTEXT(result, name, parameters, body)                    \
    ROUTINE(result, shmem_ctx_##name, shmem_ctx_t ctx, UNPACK parameters) \
    {                                                                     \
        struct context *context = context_require(CALLER, ctx);           \
        pe = context_pe(CALLER, context, pe);                             \
        body;                                                             \
    }

#define ON_DEFAULT_CONTEXT(result, name, parameters, body)                  \
    ROUTINE(result, shmem_##name, UNPACK parameters)                        \
    {                                                                       \
        __attribute__((unused)) struct context *context = &default_context; \
        body;                                                               \
    }

/* The type in which a word of 4 or 8 bytes goes to the layers below. */
ALWAYS_INLINE peal_type unsigned_type(size_t size)
{
    return size == sizeof(uint32_t) ? PEAL_UINT32 : PEAL_UINT64;
}

#endif
