/* What each kind of launcher provides. The operations mean what they do in launch.h. */
#ifndef PEAL_LAUNCH_BACKEND_H
#define PEAL_LAUNCH_BACKEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct launch_backend {
    bool (*present)(void);

    /* Called one at a time, with checked arguments. `open` returns the launcher's name, and
     * `get` NULL for what was never put. Gets may come between a fence's start and its end. */
    const char *(*open)(int *pe, int *n_pes);
    void (*put)(const char *name, const void *value, size_t size);
    void *(*get)(int pe, const char *name, size_t *size);
    void (*fence_start)(void);
    bool (*fence_ended)(void); /* does not block */
    void (*close)(void);

    /* Called at any time between open and close, even during the calls above. */
    void (*fence_sleep)(uint64_t ns);  /* may return early */
    void (*set_running)(bool running); /* may be NULL */
    bool (*alive)(void);
    void (*abort)(int status);
};

extern const struct launch_backend launch_pmi1, launch_pmix;

#endif
