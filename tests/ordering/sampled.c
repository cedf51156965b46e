/* When another thread's polling loop is sampled, the next write leaves the short path. It must not
 * overtake what a batch session holds. The test makes the sampler's call itself, since a real poll
 * drains the session first and leaves only a moment for this. */
#include <shmem.h>
#include <stdio.h>

#include "memory/symmetric.h"

static long word;

static bool holds(long expected, const char *otherwise)
{
    if (__atomic_load_n(&word, __ATOMIC_RELAXED) == expected)
        return true;
    (void)fprintf(stderr, "%s\n", otherwise);
    return false;
}

int main(void)
{
    shmem_init();
    int me = shmem_my_pe();
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    shmem_long_atomic_set(&word, 1, me);
    if (!holds(0, "the session did not hold the first write"))
        return 1;
    symmetric_count_writes();
    shmem_long_atomic_set(&word, 2, me);
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    shmem_quiet();
    if (!holds(2, "the second write overtook the first"))
        return 1;
    shmem_finalize();
    return 0;
}
