#include "base/exit.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/signals.h"

/* Stored with release and loaded with acquire, so the function sees the state set up for it. */
static bool (*_Atomic saver)(void);

static void *flush_all(void *unused)
{
    (void)fflush(stdout);
    (void)fflush(NULL);
    return unused;
}

void exit_flush_streams(void)
{
    pthread_t thread;
    if (thread_start_masked(&thread, 0, flush_all, NULL) != 0)
        return;
    for (uint64_t start = clock_now(); clock_now() - start < EXIT_FLUSH_TIMEOUT; usleep(100))
        if (pthread_tryjoin_np(thread, NULL) == 0)
            return;
    pthread_detach(thread);
}

void exit_set_saver(bool (*save)(void))
{
    atomic_store_explicit(&saver, save, memory_order_release);
}

bool exit_save_writes(void)
{
    bool (*save)(void) = atomic_load_explicit(&saver, memory_order_acquire);
    return !save || save();
}
