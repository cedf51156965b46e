/* Replaces ucx.c in a build without UCX. */
#include "ucx/ucx.h"

static bool is_available(void)
{
    return false;
}

static struct ucx_failure open_worker(struct ucx_worker *worker, struct ucx_options options)
{
    (void)worker, (void)options;
    return (struct ucx_failure){.error = "Peal was built without UCX"};
}

const struct ucx_interface ucx = {.is_available = is_available, .open = open_worker};
